//! Counting ballots: their entropy, and the winner.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::gmagent::settings::VoteRule;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ballot {
    pub class: usize,
    /// From 1 to 5.
    pub confidence: u8,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Tally {
    pub class: usize,
    pub votes: u32,
    pub summed_confidence: u32,
    pub score: f64,
}

impl Tally {
    /// The two classes of a vote on one of several labels.
    pub(in crate::gmagent) const AGAINST: usize = 0;
    pub(in crate::gmagent) const FOR: usize = 1;
}

/// A row for each class that has a ballot, with no score yet.
fn count_by_class(ballots: &[Ballot]) -> Vec<Tally> {
    let mut rows = BTreeMap::new();
    for &Ballot { class, confidence } in ballots {
        let row = rows.entry(class).or_insert(Tally { class, votes: 0, summed_confidence: 0, score: 0.0 });
        row.votes += 1;
        row.summed_confidence += u32::from(confidence);
    }
    rows.into_values().collect()
}

/// How much the ballots disagree: the paper's Eq. 7, in nats. It is 0 if all agree.
pub fn entropy(ballots: &[Ballot]) -> f64 {
    let shares = count_by_class(ballots).into_iter().map(|row| f64::from(row.votes) / ballots.len() as f64);
    shares.map(|share| share * (1.0 / share).ln()).sum()
}

/// Scores each class that has a ballot, and puts the winner first. A tie goes to the higher of `gnn_probabilities`.
///
/// ```
/// use graphmoot_core::gmagent::{Ballot, VoteRule, tally};
///
/// // One confident voter is for class 0, and two doubtful ones are for class 1.
/// let ballots = [(0, 5), (1, 2), (1, 2)].map(|(class, confidence)| Ballot { class, confidence });
/// assert_eq!(tally(&ballots, VoteRule::Confidence, &[])[0].class, 0);
/// assert_eq!(tally(&ballots, VoteRule::Plurality, &[])[0].class, 1);
/// ```
pub fn tally(ballots: &[Ballot], rule: VoteRule, gnn_probabilities: &[f64]) -> Vec<Tally> {
    let mut rows = count_by_class(ballots);
    for row in &mut rows {
        // Each score is an integer over a common divisor, so that rounding cannot break a tie.
        row.score = match rule {
            VoteRule::FrequencyTimesConfidence => f64::from(row.votes * row.summed_confidence) / ballots.len() as f64,
            VoteRule::Confidence => f64::from(row.summed_confidence),
            VoteRule::Plurality => f64::from(row.votes),
        };
    }
    let probability = |row: &Tally| gnn_probabilities.get(row.class).copied().unwrap_or(0.0);
    rows.sort_by(|a, b| b.score.total_cmp(&a.score).then(probability(b).total_cmp(&probability(a))));
    rows
}

#[cfg(test)]
mod tests {
    use strum::VariantArray;

    use super::*;

    fn ballots(cast: &[(usize, u8)]) -> Vec<Ballot> {
        cast.iter().map(|&(class, confidence)| Ballot { class, confidence }).collect()
    }

    #[test]
    fn entropy_is_lower_the_more_agree() {
        assert_eq!(entropy(&ballots(&[(1, 5), (1, 1)])), 0.0);
        assert!((entropy(&ballots(&[(0, 5), (1, 5), (2, 1)])) - 3.0_f64.ln()).abs() < 1e-12);
    }

    #[test]
    fn the_three_rules_can_give_three_winners() {
        let cast = ballots(&[(0, 5), (0, 5), (1, 3), (1, 3), (1, 3), (2, 1), (2, 1), (2, 1), (2, 1)]);
        let winners: Vec<usize> = VoteRule::VARIANTS.iter().map(|&rule| tally(&cast, rule, &[])[0].class).collect();
        assert_eq!(winners, [1, 0, 2]);
        assert_eq!(tally(&cast, VoteRule::FrequencyTimesConfidence, &[])[0].score, 3.0);
    }

    #[test]
    fn a_tie_goes_to_the_higher_gnn_probability() {
        assert_eq!(tally(&ballots(&[(0, 5), (1, 5)]), VoteRule::Confidence, &[0.4, 0.6])[0].class, 1);
    }
}
