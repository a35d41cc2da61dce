//! Estimates how likely the GNN vote is to be wrong on a case, from how it did on the validation cases.

use serde::{Deserialize, Serialize};

use super::training::MIN_PROBABILITY;
use super::vote_weights::VoteWeights;
use crate::stats::choice::{self, Observation, Outcome};

const RIDGE: f64 = 1.0;
/// Lower bounds on the weights. With them a likelier vote, a wider margin or more agreement never raises the risk,
/// however few the validation cases are.
const MIN_WEIGHTS: [f64; 4] = [f64::NEG_INFINITY, -0.9, 0.0, 0.0];
/// Positions in [`VoteStrength::outcomes`].
const RIGHT: usize = 0;
const WRONG: usize = 1;

/// Keeps a probability away from 0 and 1, so that its log-odds are finite.
pub fn clamp_probability(probability: f64) -> f64 {
    probability.clamp(MIN_PROBABILITY, 1.0 - MIN_PROBABILITY)
}

/// The regression's inputs for one case.
pub(super) struct VoteStrength {
    pub probability: f64,
    pub runner_up_probability: f64,
    /// The share of the agents that answer otherwise.
    pub dissent: f64,
}

impl VoteStrength {
    fn outcomes(&self) -> Vec<Outcome> {
        let first = clamp_probability(self.probability);
        let second = clamp_probability(self.runner_up_probability);
        let log_odds = (first / (1.0 - first)).ln();
        let margin = (first / second).ln();
        let right = Outcome { log_prior: first.ln(), features: vec![1.0, log_odds, margin, -self.dissent] };
        let wrong = Outcome { log_prior: (1.0 - first).ln(), features: vec![0.0; MIN_WEIGHTS.len()] };
        vec![right, wrong]
    }

    /// The probability that the vote is wrong. Without a calibration, that is 1 less the vote's own probability.
    pub fn risk(&self, calibration: Option<&Calibration>) -> f64 {
        let weights = calibration.map_or(&[][..], |calibration| &calibration.weights);
        choice::probabilities(&self.outcomes(), weights)[WRONG]
    }
}

/// A logistic regression that corrects the vote's own log-odds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Calibration {
    /// The weights of a constant, the vote's log-odds, its log-odds against the runner-up, and minus the share of
    /// agents that disagree.
    weights: Vec<f64>,
    /// Those of the vote that was calibrated. `None` where that is the agents' plain mean.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub vote_weights: Option<VoteWeights>,
}

impl Calibration {
    /// Fits the regression to votes, each paired with whether it was right.
    pub(super) fn fit(votes: impl Iterator<Item = (VoteStrength, bool)>) -> Self {
        let mut observations = Vec::new();
        for (strength, is_right) in votes {
            let truth = if is_right { RIGHT } else { WRONG };
            observations.push(Observation { outcomes: strength.outcomes(), truth });
        }
        Self { weights: choice::fit(&observations, &MIN_WEIGHTS, RIDGE), vote_weights: None }
    }
}
