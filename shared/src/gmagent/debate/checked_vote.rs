//! The checked vote. It starts from the GNNs' probabilities, and each expert raises the odds of its own answer by as
//! much as the trial showed that it can be trusted.

use serde::Serialize;

use super::transcript::ExpertVote;
use crate::dataset::{Answer, CaseId};
use crate::gmagent::gnn::{GnnOutputs, MIN_PROBABILITY, clamp_probability};
use crate::stats::choice::{self, Observation, Outcome};

/// This share of the risk is spread evenly over the other answers. GNNs are overconfident, so without smoothing even
/// an expert who guesses would seem to help.
const SMOOTHING: f64 = 0.25;
/// An answer with this confidence counts with exactly its expert's trust.
const NEUTRAL_CONFIDENCE: f64 = 3.0;

/// One answer's row in the checked vote.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct WeightedAnswer {
    pub answer: Answer,
    /// Its probability by the GNNs alone.
    pub prior: f64,
    /// What the experts who chose it multiply its odds by.
    pub factor: f64,
    pub probability: f64,
}

/// The vote on one case, before the experts' trust is applied.
pub struct CheckedVote {
    /// The GNN vote, then each other answer that an expert gave.
    answers: Vec<Answer>,
    /// One for each of `answers`, then one for all other answers together.
    outcomes: Vec<Outcome>,
}

impl CheckedVote {
    pub fn new(gnns: &GnnOutputs, case: CaseId, votes: &[Option<ExpertVote>]) -> Self {
        let combined = gnns.vote_probabilities(case);
        let mut answers = vec![gnns.target.answer(&combined)];
        for vote in votes.iter().flatten() {
            if !answers.contains(&vote.answer) {
                answers.push(vote.answer.clone());
            }
        }
        let probabilities: Vec<f64> = answers.iter().map(|answer| gnns.target.probability(answer, &combined)).collect();
        let priors = priors(&probabilities, combined.len(), clamp_probability(gnns.risk(case)));
        let mut outcomes = Vec::new();
        for (index, prior) in priors.into_iter().enumerate() {
            let support = |vote: &Option<ExpertVote>| match vote {
                Some(vote) if answers.get(index) == Some(&vote.answer) => {
                    f64::from(vote.confidence) / NEUTRAL_CONFIDENCE
                }
                _ => 0.0,
            };
            outcomes.push(Outcome { log_prior: prior.ln(), features: votes.iter().map(support).collect() });
        }
        Self { answers, outcomes }
    }

    /// The vote as an example to fit the trust on.
    pub fn observation(self, truth: &Answer) -> Observation {
        let any_other = self.answers.len();
        let truth = self.answers.iter().position(|answer| answer == truth).unwrap_or(any_other);
        Observation { outcomes: self.outcomes, truth }
    }
}

/// The prior of each outcome of a [`CheckedVote`], from the GNNs' probabilities of its answers. The GNN vote gets
/// `1 - risk`, and the other outcomes share `risk`.
fn priors(probabilities: &[f64], class_count: usize, risk: f64) -> Vec<f64> {
    let named_rivals = probabilities.len() - 1;
    let all_rivals = (class_count - 1).max(named_rivals) as f64;
    let rival_shares: Vec<f64> = probabilities[1..].iter().map(|share| share.max(MIN_PROBABILITY)).collect();
    let unnamed_share = (1.0 - probabilities.iter().sum::<f64>()).max(MIN_PROBABILITY);
    let total = rival_shares.iter().sum::<f64>() + unnamed_share;
    let smoothed = |share: f64, even_share: f64| risk * (share / total * (1.0 - SMOOTHING) + even_share * SMOOTHING);

    let mut priors = vec![1.0 - risk];
    for share in rival_shares {
        // A high risk alone must not put another answer ahead of the GNN vote.
        priors.push(smoothed(share, 1.0 / all_rivals).min(1.0 - risk));
    }
    priors.push(smoothed(unnamed_share, 1.0 - named_rivals as f64 / all_rivals));
    priors
}

/// The answers with the winner first. There is always one, the GNN vote, and it wins a tie.
pub fn checked_vote(
    gnns: &GnnOutputs,
    case: CaseId,
    votes: &[Option<ExpertVote>],
    trust: &[f64],
) -> Vec<WeightedAnswer> {
    let CheckedVote { answers, outcomes } = CheckedVote::new(gnns, case, votes);
    let priors = choice::probabilities(&outcomes, &[]);
    let probabilities = choice::probabilities(&outcomes, trust);
    let row = |(index, answer): (usize, Answer)| WeightedAnswer {
        answer,
        prior: priors[index],
        factor: outcomes[index].support(trust).exp(),
        probability: probabilities[index],
    };
    let mut rows: Vec<WeightedAnswer> = answers.into_iter().enumerate().map(row).collect();
    rows.sort_by(|a, b| b.probability.total_cmp(&a.probability));
    rows
}
