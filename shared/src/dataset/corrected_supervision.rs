//! Training on a user's corrections.

use super::answer::Answer;
use super::corrections::Corrections;
use super::error::SupervisionError;
use super::labelled_graph::{Dataset, Split};
use super::question::{CaseId, CorrectedNode};
use super::splitting::LabelUse;
use super::supervision::Supervision;

impl Supervision {
    /// The same split of `dataset`, but that the corrected nodes are trained on, with their new labels.
    pub fn corrected(
        self,
        dataset: &Dataset,
        corrections: &Corrections,
        label_use: LabelUse,
        seed: u64,
    ) -> Result<Self, SupervisionError> {
        let splits = self.question.splits;
        let mut dataset = dataset.clone();
        let mut corrected_cases = Vec::new();
        for (case, node) in (0..).map(CaseId).zip(&mut dataset.nodes) {
            node.split = Some(splits[case.index()]);
            if let Some(labels) = corrections.get(&node.id) {
                node.labels = labels.iter().cloned().collect();
                node.split = Some(Split::Train);
                corrected_cases.push(case);
            }
        }
        let mut supervision = Self::of_nodes(&dataset, label_use, seed)?;
        let question = &mut supervision.question;
        // A first label on a node of some type would otherwise open, or close, whole types to prediction.
        for (split, &before) in question.splits.iter_mut().zip(&splits) {
            if matches!(split, Split::Unlabelled | Split::Context) {
                *split = before;
            }
        }
        let class_of = |label: &String| question.classes.iter().position(|class| class == label);
        let answer_of = |case: CaseId| Answer::of(dataset.nodes[case.index()].labels.iter().filter_map(class_of));
        let held_out = self.for_refitting.iter().map(|&(case, _)| (case, answer_of(case)));
        let is_still_held_out = |(case, answer): &(CaseId, Answer)| {
            question.splits[case.index()] != Split::Train && !answer.classes().is_empty()
        };
        supervision.for_refitting = held_out.filter(is_still_held_out).collect();
        let corrected_node = |case| CorrectedNode { case, answer: answer_of(case), split_before: splits[case.index()] };
        question.corrected = corrected_cases.into_iter().map(corrected_node).collect();
        Ok(supervision)
    }
}
