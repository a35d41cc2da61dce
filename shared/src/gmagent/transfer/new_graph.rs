//! A graph that an analysis was not trained on, and what that analysis asks about it.

use std::collections::BTreeMap;

use super::labels::{copy_labels, kept_corrections, match_to_classes, splits};
use super::original::Original;
use super::same_nodes::SameNodes;
use crate::dataset::{Answer, CaseId, CorrectedNode, Corrections, Dataset, Question, Split, Target};
use crate::gmagent::report::UserLabels;
use crate::graph::{NodeId, ordered};
use crate::wording::{counted, thousands};

/// Its nodes are in the order of its own files.
pub struct NewGraph {
    pub dataset: Dataset,
    pub question: Question,
    pub user_labels: UserLabels,
    /// By node: its position in the original graph.
    pub originals: Vec<Option<NodeId>>,
    /// What was assumed or left out.
    pub notes: Vec<String>,
}

impl NewGraph {
    /// With `keeps_labels`, for data that has no column of labels, a node keeps its labels from the original graph.
    pub fn of(mut dataset: Dataset, original: &Original, keeps_labels: bool) -> Self {
        let SameNodes { originals, ids_by_chance } = SameNodes::of(&dataset, original.dataset);
        let mut notes = Vec::new();
        if ids_by_chance > 0 {
            notes.push(format!(
                "Took this for a different graph: the run's also has {} of its ids, but for nodes with other contents. \
                 So no node keeps what the run knew of it.",
                thousands(ids_by_chance as u64)
            ));
        }
        let mut corrections = Corrections::default();
        let question = if original.question.target == Target::Link {
            question_on_pairs(&dataset, original.question)
        } else {
            if keeps_labels {
                notes.extend(copy_labels(&mut dataset, original.dataset, &originals));
            }
            notes.extend(match_to_classes(&mut dataset, original));
            let (kept, note) = kept_corrections(&dataset, original, &originals);
            corrections = kept;
            notes.extend(note);
            notes.extend(
                (!corrections.is_empty()).then(|| format!("Kept {}.", counted(corrections.len(), "correction"))),
            );
            question_on_nodes(&dataset, original.question, splits(&dataset, original, &originals), &corrections)
        };
        let mut user_labels = UserLabels::of(&question, original.settings);
        user_labels.corrections = corrections;
        Self { dataset, question, user_labels, originals, notes }
    }

    /// The node's known answer, as far as the classes can express it.
    pub(super) fn answer(&self, case: CaseId) -> Option<Answer> {
        let answer = match self.question.correction(case) {
            Some(corrected) => corrected.answer.clone(),
            None => answer_of(&self.question, &self.dataset.nodes[case.index()].labels),
        };
        let count = answer.classes().len();
        (count == 1 || count > 1 && self.question.target == Target::SeveralLabels).then_some(answer)
    }

    /// The original's case for each of these cases whose nodes have the texts that they had. What a model has said of
    /// such a case still holds.
    pub fn unchanged_cases(&self, original: &Original) -> Vec<Option<CaseId>> {
        let unchanged_node = |node: NodeId| {
            let has_same_text =
                |it: &NodeId| original.dataset.nodes[it.index()].text == self.dataset.nodes[node.index()].text;
            self.originals[node.index()].filter(has_same_text)
        };
        let unchanged_case = |case: CaseId| {
            let Some(&[u, v]) = self.question.pairs.get(case.index()) else {
                return Some(CaseId(unchanged_node(NodeId(case.0))?.0));
            };
            let ends = ordered([unchanged_node(u)?, unchanged_node(v)?]);
            Some(CaseId(original.question.pairs.binary_search(&ends).ok()? as u32))
        };
        self.question.cases().map(unchanged_case).collect()
    }
}

fn answer_of<'a>(question: &Question, labels: impl IntoIterator<Item = &'a String>) -> Answer {
    Answer::of(labels.into_iter().filter_map(|label| question.classes.iter().position(|class| class == label)))
}

fn question_on_nodes(
    dataset: &Dataset,
    original: &Question,
    splits: Vec<Split>,
    corrections: &Corrections,
) -> Question {
    let mut question = Question { splits, corrected: Vec::new(), ..original.clone() };
    for (case, node) in question.cases().zip(&dataset.nodes) {
        let Some(labels) = corrections.get(&node.id) else { continue };
        let split_before = std::mem::replace(&mut question.splits[case.index()], Split::Train);
        question.corrected.push(CorrectedNode { case, answer: answer_of(original, labels), split_before });
    }
    question
}

/// Only the pairs that the data asks about: no link is held out.
fn question_on_pairs(dataset: &Dataset, original: &Question) -> Question {
    let asked = dataset.links.candidates.iter().map(|&ends| (ordered(ends), Split::Unlabelled));
    let tested = dataset.links.test_pairs.iter().map(|&(ends, _)| (ordered(ends), Split::Test));
    let cases: BTreeMap<[NodeId; 2], Split> = asked.chain(tested).collect();
    let (pairs, splits) = cases.into_iter().unzip();
    let question = Question { pairs, splits, ..original.clone() };
    Question { given_links: question.asked_edges(dataset), ..question }
}
