//! The scores of each GNN agent, of their vote and of the final answers, with intervals.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{AnalysisState, DecidedBy, Opinion};
use crate::dataset::{Answer, CaseId, Target};
use crate::stats::{Estimate, Metric, Share, auc_estimate, f1_estimates};

pub(super) const GNN_VOTE: &str = "gnn_vote";
pub(super) const FINAL: &str = "final";
pub(super) const SINGLE_LLM: &str = "single_llm";

/// By method, then by metric.
pub(super) type Scores = BTreeMap<String, BTreeMap<Metric, f64>>;
/// The same with 95% intervals.
pub(super) type Intervals = BTreeMap<String, BTreeMap<Metric, Estimate>>;

/// The cases that a report's scores come from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum ScoredOn {
    #[default]
    Test,
    /// The training nodes, each predicted without its own label, where there are no test nodes.
    CrossValidation,
}

/// From each case's true answer and the opinion on it.
pub(super) fn estimates(target: Target, cases: &[(&Answer, Opinion)]) -> BTreeMap<Metric, Estimate> {
    let values = match target {
        Target::Link => link_estimates(cases),
        Target::OneLabel | Target::SeveralLabels => {
            let labels = cases.iter().map(|(truth, opinion)| (truth.classes(), opinion.answer.classes()));
            f1_estimates(&labels.collect::<Vec<_>>()).map_or([None; 2], |both| both.map(Some))
        }
    };
    target.metrics().into_iter().zip(values).filter_map(|(metric, value)| Some((metric, value?))).collect()
}

fn link_estimates(cases: &[(&Answer, Opinion)]) -> [Option<Estimate>; 2] {
    let mut ranked = Vec::new();
    let mut right = Share::default();
    for (truth, Opinion { answer, confidence }) in cases {
        ranked.push((if answer.is_link() { *confidence } else { 1.0 - confidence }, truth.is_link()));
        right.record(*truth == answer);
    }
    [auc_estimate(&ranked), right.wilson()]
}

pub(super) fn values_of(estimates: &BTreeMap<Metric, Estimate>) -> BTreeMap<Metric, f64> {
    estimates.iter().map(|(&metric, estimate)| (metric, estimate.value)).collect()
}

impl AnalysisState {
    /// Of the agent at position `method`; after the agents come their vote, the final answer and the single LLM.
    pub(super) fn add_scores(
        &self,
        method: usize,
        cases: &BTreeMap<CaseId, Answer>,
        scores: &mut Scores,
        intervals: &mut Intervals,
    ) {
        let mut add = |name: String, predict: &dyn Fn(CaseId) -> Opinion| {
            let judged: Vec<_> = cases.iter().map(|(&case, truth)| (truth, predict(case))).collect();
            let found = estimates(self.question.target, &judged);
            if !found.is_empty() {
                scores.insert(name.clone(), values_of(&found));
                intervals.insert(name, found);
            }
        };
        match (self.gnns.agents.get(method), method.saturating_sub(self.gnns.agents.len())) {
            (Some(trained), _) => add(trained.agent.to_string(), &|case| self.gnns.opinion_of(trained, case)),
            (None, 0) => add(GNN_VOTE.to_owned(), &|case| self.gnns.vote(case)),
            (None, 1) => add(FINAL.to_owned(), &|case| self.prediction(case).opinion),
            // Where it abstains it has no GNN vote to fall back on.
            (None, _) => add(SINGLE_LLM.to_owned(), &|case| match self.prediction(case) {
                prediction if prediction.decided_by == DecidedBy::Panel => prediction.opinion,
                _ => Opinion { answer: Answer::default(), confidence: 0.5 },
            }),
        }
    }
}
