//! How well an analysis knows its own mistakes: whether the riskiest cases hold the errors, and whether the
//! confidence is calibrated.

use serde::{Deserialize, Serialize};

use crate::dataset::AnswerKey;
use crate::gmagent::gnn::riskiest_first;
use crate::gmagent::state::AnalysisState;
use crate::stats::Share;

const BINS: usize = 10;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Diagnostics {
    /// The share of the GNN vote's errors among the riskiest 0%, 1%, … 100% of the test cases. Empty without errors.
    pub errors_reached: Vec<f64>,
    /// The test cases in up to ten groups of equal size, by their confidence.
    pub reliability: Vec<Bin>,
    /// The mean gap between a group's confidence and its share of right answers.
    pub calibration_error: Option<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Bin {
    pub confidence: f64,
    pub right: Share,
}

impl Diagnostics {
    pub(super) fn of(state: &AnalysisState, key: &AnswerKey) -> Self {
        let reliability = reliability(state, key);
        let gap = |bin: &Bin| (bin.confidence * bin.right.trials as f64 - bin.right.hits as f64).abs();
        let summed_gaps: f64 = reliability.iter().map(gap).sum();
        let case_count = key.answers.len();
        let calibration_error = (case_count > 0).then(|| summed_gaps / case_count as f64);
        Self { errors_reached: errors_reached(state, key), reliability, calibration_error }
    }
}

fn errors_reached(state: &AnalysisState, key: &AnswerKey) -> Vec<f64> {
    let ranked = riskiest_first(key.answers.keys().copied(), |case| state.gnns.risk(case));
    let is_error = |&rank: &usize| state.gnns.vote(ranked[rank]).answer != key.answers[&ranked[rank]];
    let error_ranks: Vec<usize> = (0..ranked.len()).filter(is_error).collect();
    if error_ranks.is_empty() {
        return Vec::new();
    }
    let share_reached = |budget_percent: usize| {
        let debated = budget_percent * ranked.len() / 100;
        error_ranks.partition_point(|&rank| rank < debated) as f64 / error_ranks.len() as f64
    };
    (0..=100).map(share_reached).collect()
}

fn reliability(state: &AnalysisState, key: &AnswerKey) -> Vec<Bin> {
    let mut results: Vec<(f64, bool)> = Vec::new();
    for (&case, truth) in &key.answers {
        let opinion = state.prediction(case).opinion;
        results.push((opinion.confidence, opinion.answer == *truth));
    }
    results.sort_by(|a, b| a.0.total_cmp(&b.0));
    let bin_size = results.len().div_ceil(BINS).max(1);
    results.chunks(bin_size).map(Bin::of).collect()
}

impl Bin {
    /// From each case's confidence, and whether it is right.
    fn of(results: &[(f64, bool)]) -> Self {
        let mut summed_confidence = 0.0;
        let mut right = Share::default();
        for &(confidence, is_right) in results {
            summed_confidence += confidence;
            right.record(is_right);
        }
        Self { confidence: summed_confidence / results.len() as f64, right }
    }
}
