//! The scores of each GNN agent, of their vote and of the final answers, with intervals.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::pairs::link_probability;
use crate::dataset::{Answer, CaseId, Target};
use crate::gmagent::gnn::{Opinion, TrainedAgent};
use crate::gmagent::state::{AnalysisState, DecidedBy, Prediction};
use crate::stats::{Estimate, Metric, Share, auc_estimate, f1_estimates};

pub const GNN_VOTE: &str = "gnn_vote";
pub const FINAL: &str = "final";
pub const SINGLE_LLM: &str = "single_llm";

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

/// A source of predictions that is scored.
#[derive(Clone, Copy)]
pub(super) enum Method<'a> {
    Agent(&'a TrainedAgent),
    GnnVote,
    Final,
    SingleLlm,
}

impl<'a> Method<'a> {
    /// The methods that every analysis has.
    pub fn all(state: &'a AnalysisState) -> impl Iterator<Item = Self> {
        state.gnns.agents.iter().map(Self::Agent).chain([Self::GnnVote, Self::Final])
    }

    fn name(self) -> String {
        match self {
            Self::Agent(trained) => trained.agent.to_string(),
            Self::GnnVote => GNN_VOTE.to_owned(),
            Self::Final => FINAL.to_owned(),
            Self::SingleLlm => SINGLE_LLM.to_owned(),
        }
    }

    pub fn opinion(self, state: &AnalysisState, case: CaseId) -> Opinion {
        match self {
            Self::Agent(trained) => state.gnns.opinion_of(trained, case),
            Self::GnnVote => state.gnns.vote(case),
            Self::Final => match state.prediction(case) {
                Prediction { opinion, decided_by: DecidedBy::Panel } => opinion,
                // AUC ranks by the vote's probability, so that without debates this scores as the vote does.
                _ => state.deciding_gnns(case).vote(case),
            },
            Self::SingleLlm => {
                let prediction = state.prediction(case);
                // The baseline gets no help from the GNN vote, so an abstention counts as wrong.
                let abstention = Opinion { answer: Answer::default(), confidence: 0.5 };
                if prediction.decided_by == DecidedBy::Panel { prediction.opinion } else { abstention }
            }
        }
    }

    /// An outside agent with no opinion on any of the `cases` has no score, and not one of 0.
    pub fn is_scored_on(self, cases: &BTreeMap<CaseId, Answer>) -> bool {
        match self {
            Self::Agent(trained) if trained.agent.is_outside() => cases.keys().any(|&case| !trained.abstains_on(case)),
            _ => true,
        }
    }

    /// Scores the method on `cases` and adds the result, unless there is nothing to score.
    pub fn add_scores(
        self,
        state: &AnalysisState,
        cases: &BTreeMap<CaseId, Answer>,
        scores: &mut Scores,
        intervals: &mut Intervals,
    ) {
        let predicted: Vec<_> = cases.iter().map(|(&case, truth)| (truth, self.opinion(state, case))).collect();
        let estimates = estimates(state.question.target, &predicted);
        if !estimates.is_empty() {
            scores.insert(self.name(), values_of(&estimates));
            intervals.insert(self.name(), estimates);
        }
    }
}

/// Each of the target's metrics, from every case's true answer and prediction.
pub(super) fn estimates(target: Target, cases: &[(&Answer, Opinion)]) -> BTreeMap<Metric, Estimate> {
    let values = match target {
        Target::Link => link_estimates(cases),
        Target::OneLabel | Target::SeveralLabels => {
            let labels: Vec<_> =
                cases.iter().map(|(truth, opinion)| (truth.classes(), opinion.answer.classes())).collect();
            f1_estimates(&labels).map_or([None; 2], |both| both.map(Some))
        }
    };
    target.metrics().into_iter().zip(values).filter_map(|(metric, value)| Some((metric, value?))).collect()
}

/// AUC and accuracy.
fn link_estimates(cases: &[(&Answer, Opinion)]) -> [Option<Estimate>; 2] {
    let mut scored = Vec::new();
    let mut right = Share::default();
    for (truth, opinion) in cases {
        scored.push((link_probability(opinion), truth.is_link()));
        right.record(**truth == opinion.answer);
    }
    [auc_estimate(&scored), right.wilson()]
}

pub(super) fn values_of(estimates: &BTreeMap<Metric, Estimate>) -> BTreeMap<Metric, f64> {
    estimates.iter().map(|(&metric, estimate)| (metric, estimate.value)).collect()
}
