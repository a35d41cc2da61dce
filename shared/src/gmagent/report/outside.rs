//! How many cases each outside agent answers, and whether it seems to have been trained on the known labels.

use serde::{Deserialize, Serialize};

use super::scores::{GNN_VOTE, Scores};
use crate::dataset::{CaseId, Dataset};
use crate::gmagent::gnn::TrainedAgent;
use crate::gmagent::state::AnalysisState;
use crate::stats::Share;
use crate::wording::{counted, percent, thousands};

/// An agent is suspect if it is right this often on this many nodes, and makes this much fewer errors than any GNN.
const SUSPECT_ACCURACY: f64 = 0.97;
const MIN_SUSPECT_NODES: u64 = 15;
const SUSPECT_LEAD: f64 = 0.05;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct OutsideRecord {
    pub name: String,
    /// On how many of the nodes to be predicted it has an opinion.
    pub answered: Share,
    /// How often its opinion is right on the labelled nodes that the vote is fitted on.
    pub right_in_validation: Share,
    pub seems_trained_on_the_labels: bool,
}

impl OutsideRecord {
    /// One for each outside agent. They depend on no test label.
    pub fn all(state: &AnalysisState, dataset: &Dataset) -> Vec<Self> {
        let (outside, gnns): (Vec<_>, Vec<_>) = state.gnns.agents.iter().partition(|it| it.agent.is_outside());
        let record = |trained: &TrainedAgent| {
            let mut answered = Share::default();
            for case in state.question.open_cases() {
                answered.record(!trained.abstains_on(case));
            }
            let is_judged = |case: &CaseId| state.question.is_for_validation(*case) && !trained.abstains_on(*case);
            let judged: Vec<CaseId> = state.question.cases().filter(is_judged).collect();
            let right = right_on(&judged, trained, state, dataset);
            let gnn_accuracies = gnns.iter().filter_map(|gnn| right_on(&judged, gnn, state, dataset).value());
            let threshold = gnn_accuracies.map(|accuracy| accuracy + SUSPECT_LEAD).fold(SUSPECT_ACCURACY, f64::max);
            Self {
                name: trained.agent.to_string(),
                answered,
                right_in_validation: right,
                seems_trained_on_the_labels: right.trials >= MIN_SUSPECT_NODES && right.value() >= Some(threshold),
            }
        };
        outside.into_iter().map(record).collect()
    }

    pub fn warning(&self) -> Option<String> {
        let accuracy = self.right_in_validation.value().filter(|_| self.seems_trained_on_the_labels)?;
        Some(format!(
            "Warning: {} is right on {} of the {} that the vote is fitted on, well above every GNN. If it was trained \
             on those labels, the vote trusts it too much and the confidences are too high. For labelled nodes, give \
             predictions that were made without their labels, as by cross-validation.",
            self.name,
            percent(accuracy),
            counted(self.right_in_validation.trials as usize, "labelled node"),
        ))
    }

    /// What a reader of the report's `scores` should know of this agent.
    pub(super) fn findings(&self, scores: &Scores) -> [Option<String>; 3] {
        let is_scored = scores.contains_key(&self.name);
        let is_left_out = !is_scored && scores.contains_key(GNN_VOTE);
        [self.warning(), is_left_out.then(|| self.no_score_sentence()), self.abstention_sentence(is_scored)]
    }

    fn no_score_sentence(&self) -> String {
        let name = &self.name;
        if self.right_in_validation.trials > 0 {
            return format!("{name} has no score, since it has no opinion on any scored node.");
        }
        format!(
            "{name} has no score, and the vote cannot learn how far to trust it without its opinions on labelled nodes."
        )
    }

    fn abstention_sentence(&self, is_scored: bool) -> Option<String> {
        let Share { hits, trials } = self.answered;
        let effect = if is_scored { " Its own scores count those as missed." } else { "" };
        (hits < trials).then(|| {
            format!(
                "{} has no opinion on {} of the {} to be predicted.{effect}",
                self.name,
                thousands(trials - hits),
                counted(trials as usize, "node")
            )
        })
    }
}

fn right_on(cases: &[CaseId], trained: &TrainedAgent, state: &AnalysisState, dataset: &Dataset) -> Share {
    let mut right = Share::default();
    for &case in cases {
        let Some(node) = dataset.nodes.get(case.index()) else { continue };
        let answer = state.gnns.opinion_of(trained, case).answer;
        if let Some(corrected) = state.question.correction(case) {
            right.record(answer == corrected.answer);
            continue;
        }
        let is_given = |&class: &usize| node.labels.iter().any(|label| label == state.question.class_name(class));
        right.record(answer.classes().len() == node.labels.len() && answer.classes().iter().all(is_given));
    }
    right
}
