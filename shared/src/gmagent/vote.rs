//! The entropy of a round's answers, and the vote.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    strum::Display,
    strum::IntoStaticStr,
    strum::VariantArray,
)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum VoteRule {
    /// The paper's Eq. 8, read as a sum over the agents who chose the answer.
    FrequencyTimesConfidence,
    Confidence,
    Plurality,
}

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

fn by_class(ballots: &[Ballot]) -> BTreeMap<usize, (u32, u32)> {
    let mut classes: BTreeMap<usize, (u32, u32)> = BTreeMap::new();
    for ballot in ballots {
        let (votes, summed_confidence) = classes.entry(ballot.class).or_default();
        *votes += 1;
        *summed_confidence += u32::from(ballot.confidence);
    }
    classes
}

/// The paper's Eq. 7, in natural logarithms: 0 where all agree.
pub fn entropy(ballots: &[Ballot]) -> f64 {
    let shares = by_class(ballots).into_values().map(|(votes, _)| f64::from(votes) / ballots.len() as f64);
    shares.map(|share| share * (1.0 / share).ln()).sum()
}

/// The answers with the winner first. A tie goes to the higher of `gnn_probabilities`.
pub fn tally(ballots: &[Ballot], rule: VoteRule, gnn_probabilities: &[f64]) -> Vec<Tally> {
    let row = |(class, (votes, summed_confidence)): (usize, (u32, u32))| {
        // Whole numbers over one divisor, so that equal scores are equal exactly.
        let score = match rule {
            VoteRule::FrequencyTimesConfidence => f64::from(votes * summed_confidence) / ballots.len() as f64,
            VoteRule::Confidence => f64::from(summed_confidence),
            VoteRule::Plurality => f64::from(votes),
        };
        Tally { class, votes, summed_confidence, score }
    };
    let mut rows: Vec<Tally> = by_class(ballots).into_iter().map(row).collect();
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
