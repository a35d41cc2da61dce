//! What a link analysis is tested on, in plain words.

use serde::{Deserialize, Serialize};

use crate::dataset::{AnswerKey, Dataset, Target};
use crate::gmagent::state::AnalysisState;
use crate::stats::Share;
use crate::wording::{counted, percent};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct LinkTest {
    pub hidden_edges: usize,
    pub unlinked_pairs: usize,
    /// Whether the data names the test's pairs. Otherwise the seed draws them.
    pub is_from_the_data: bool,
    /// How often the final answer is right.
    pub right: Share,
}

impl LinkTest {
    /// `None` where nodes are classified, or no pair is tested.
    pub(super) fn of(state: &AnalysisState, dataset: &Dataset, key: &AnswerKey) -> Option<Self> {
        if state.question.target != Target::Link || key.answers.is_empty() {
            return None;
        }
        let mut right = Share::default();
        for (&case, truth) in &key.answers {
            right.record(state.prediction(case).opinion.answer == *truth);
        }
        let hidden_edges = key.answers.values().filter(|truth| truth.is_link()).count();
        let unlinked_pairs = key.answers.len() - hidden_edges;
        Some(Self { hidden_edges, unlinked_pairs, is_from_the_data: !dataset.links.test_pairs.is_empty(), right })
    }

    pub fn sentences(&self) -> Vec<String> {
        let (edges, others) = (counted(self.hidden_edges, "real edge"), counted(self.unlinked_pairs, "unlinked pair"));
        let origin = if self.is_from_the_data { ", as the data lists them" } else { "" };
        let usual_answer = if self.hidden_edges > self.unlinked_pairs { "linked" } else { "not linked" };
        let usual_share = self.hidden_edges.max(self.unlinked_pairs) as f64 / self.right.trials as f64;
        vec![
            format!("To test the models, Graphmoot hid {edges} from them and mixed those with {others}{origin}."),
            format!(
                "The models guessed which were which, and were right on {}. Always saying “{usual_answer}” would be \
                 right on {}.",
                percent(self.right.value().unwrap_or(0.0)),
                percent(usual_share)
            ),
            "AUC is how often a hidden edge is ranked above an unlinked pair, and chance gives 50%.".to_owned(),
        ]
    }
}
