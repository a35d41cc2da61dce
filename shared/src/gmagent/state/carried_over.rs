//! An analysis's state on another graph, for which its agents have predicted without training.

use super::events::ModelLabel;
use super::fold::{AnalysisState, Teaching};
use crate::dataset::{CaseId, Question, Split};
use crate::gmagent::gnn::{GnnOutputs, TrainedAgent};

impl AnalysisState {
    /// The same vote on another `question`, which `agents` have predicted, and `taught` too if the panel taught them.
    /// `unchanged` has this analysis's case for each case that is as it was, and those keep the panel's answers.
    pub fn carried_over(
        &self,
        question: Question,
        agents: Vec<TrainedAgent>,
        taught: Option<Vec<TrainedAgent>>,
        unchanged: &[Option<CaseId>],
    ) -> Self {
        let voting_as = |before: &GnnOutputs, agents| {
            let mut gnns = GnnOutputs::for_question(&question);
            gnns.agents = agents;
            gnns.calibration.clone_from(&before.calibration);
            gnns
        };
        let mut state = Self {
            gnns: voting_as(&self.gnns, agents),
            taught: taught.map(|agents| Teaching { labels: Vec::new(), gnns: voting_as(self.final_gnns(), agents) }),
            routing: self.routing.clone(),
            check: self.check.clone(),
            screening: self.screening,
            ..Self::default()
        };
        let is_open = |split: Split| matches!(split, Split::Test | Split::Unlabelled);
        for case in question.open_cases() {
            let Some(before) = unchanged[case.index()].filter(|&before| is_open(self.split(before))) else { continue };
            state.debates.extend(self.debates.get(&before).map(|debate| (case, debate.clone())));
            state
                .inherited
                .extend(self.inherited.get(&before).map(|label| (case, ModelLabel { case, ..label.clone() })));
        }
        Self { question, ..state }
    }
}
