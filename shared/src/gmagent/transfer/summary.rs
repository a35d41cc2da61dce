//! What predicting a new graph came to, in a few sentences.

use super::new_graph::NewGraph;
use super::original::Original;
use crate::dataset::{AnswerKey, CaseId, Target};
use crate::gmagent::state::AnalysisState;
use crate::stats::Share;
use crate::wording::{counted, percent, thousands};

impl NewGraph {
    /// `state` has the predictions of this graph.
    pub fn summary(&self, state: &AnalysisState, original: &Original) -> Vec<String> {
        let known = self.originals.iter().flatten().count();
        let mut sentences = vec![format!(
            "The graph has {} of the run's {}, and {}.",
            thousands(known as u64),
            counted(original.dataset.nodes.len(), "node"),
            counted(self.originals.len() - known, "new node")
        )];
        sentences.push(self.what_was_predicted());
        sentences.extend(self.test_sentence(state));
        sentences
    }

    fn what_was_predicted(&self) -> String {
        let question = &self.question;
        let has_label = |case: &CaseId| self.user_labels.label(question, &self.dataset, *case).is_some();
        let predicted = question.open_cases().filter(|case| !has_label(case)).count();
        let labelled = question.cases().filter(has_label).count();
        let sentence = format!("Predicted {}", counted(predicted, question.target.case_noun()));
        match (question.target, predicted, labelled) {
            (Target::Link, 0, 0) => "The data has no pairs.csv, so no pair was asked about.".to_owned(),
            (_, _, 0) => format!("{sentence}."),
            (Target::Link, ..) => format!("{sentence}. Pairs that are edges already: {}.", thousands(labelled as u64)),
            (_, 0, _) => "Every node keeps its label. To have them predicted, add --label-column \"\".".to_owned(),
            _ => format!("{sentence}, and kept the labels of {}.", thousands(labelled as u64)),
        }
    }

    fn test_sentence(&self, state: &AnalysisState) -> Option<String> {
        let mut right = Share::default();
        for (&case, truth) in &AnswerKey::of(&self.dataset, &self.question).answers {
            right.record(state.prediction(case).opinion.answer == *truth);
        }
        let cases = counted(right.trials as usize, &format!("test {}", self.question.target.case_noun()));
        Some(format!("The models are right on {} of {cases}.", percent(right.value()?)))
    }
}
