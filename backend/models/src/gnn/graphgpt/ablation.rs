//! Whether the language model uses the graph tokens: its scores with another node's, and its graph matching.

use graphmoot_core::dataset::{Answer, CaseId};
use graphmoot_core::gmagent::GraphGptRecord;
use tch::Tensor;

use crate::error::ModelError;
use crate::gnn::objective::Objective;

#[derive(Default)]
pub(super) struct Ablation {
    /// The nodes that were predicted with another node's graph tokens.
    pub shuffled_nodes: Vec<usize>,
    /// For each tested pair, it is above 0 if the model prefers the right order.
    pub matching_margins: Vec<f32>,
}

/// The rows of `logits`, which has one for each case, that belong to `cases`.
pub(super) fn rows_of(logits: &Tensor, cases: &[(CaseId, Answer)]) -> Tensor {
    let rows: Vec<i64> = cases.iter().map(|(case, _)| case.0.into()).collect();
    logits.index_select(0, &Tensor::from_slice(&rows))
}

impl Ablation {
    /// `logits` are those with each node's own graph tokens, and those with shuffled ones.
    pub fn record(
        &self,
        objective: &Objective,
        validation: &[(CaseId, Answer)],
        logits: [&Tensor; 2],
        model_revision: &str,
    ) -> Result<GraphGptRecord, ModelError> {
        let mut ablated = validation.to_vec();
        ablated.retain(|(case, _)| self.shuffled_nodes.contains(&case.index()));
        let [own, shuffled] = logits.map(|logits| objective.score(&rows_of(logits, &ablated), &ablated));
        // A model that ignored the graph tokens would tie on every pair, so a tie counts half.
        let credit = |&margin: &f32| if margin == 0.0 { 0.5 } else { f64::from(margin > 0.0) };
        let matched: f64 = self.matching_margins.iter().map(credit).sum();
        let matching_pairs = self.matching_margins.len();
        Ok(GraphGptRecord {
            model_revision: model_revision.to_owned(),
            matching_pairs,
            matching_accuracy: (matching_pairs > 0).then(|| matched / matching_pairs as f64),
            ablated_nodes: ablated.len(),
            score_with_own_tokens: own?,
            score_with_shuffled_tokens: shuffled?,
        })
    }
}
