//! Sets two analyses' predictions side by side, case by case. Cases are matched by their ids, and answers by name.

use std::collections::BTreeSet;

use super::graph_match::GraphMatch;
use crate::dataset::{AnswerKey, CaseId, Dataset, Split, Target};
use crate::gmagent::state::AnalysisState;
use crate::graph::NodeId;
use crate::stats::paired_difference;
use crate::wording::{counted, listed};

#[derive(Clone, Copy)]
pub struct ComparedAnalysis<'a> {
    pub dataset: &'a Dataset,
    pub state: &'a AnalysisState,
    pub key: &'a AnswerKey,
}

impl<'a> ComparedAnalysis<'a> {
    pub fn final_answer(self, case: CaseId) -> String {
        self.state.question.phrase(&self.state.prediction(case).opinion.answer)
    }

    fn predicted_names(self, case: CaseId) -> BTreeSet<&'a str> {
        let answer = self.state.prediction(case).opinion.answer;
        answer.classes().iter().map(|&class| self.state.question.class_name(class)).collect()
    }

    fn true_names(self, case: CaseId) -> Option<BTreeSet<&'a str>> {
        self.key.names(case).map(BTreeSet::from_iter)
    }

    fn predicts_links(self) -> bool {
        self.state.question.target == Target::Link
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NotComparable {
    #[error("One analysis labels nodes and the other predicts links, so their cases cannot be compared.")]
    Tasks,
    #[error("The two are of different graphs: most of their ids or edges differ. Their cases cannot be compared.")]
    Graphs,
    #[error("The two give different labels to the same ids, so their cases cannot be compared.")]
    Labels,
    #[error("This analysis learnt from every node's label, so it has no predictions to compare.")]
    NoPredictions,
}

#[derive(Debug, Default, PartialEq)]
pub struct Comparison {
    /// The cases that both are to predict and predict differently, each with its id in the first and in the second.
    pub differing: Vec<(CaseId, CaseId)>,
    /// The test cases that both have, with the same true answer.
    pub shared_tests: usize,
    pub only_first_right: usize,
    pub only_second_right: usize,
    has_unshared_tests: bool,
    graph_differences: Vec<(usize, &'static str)>,
}

/// The second analysis's case about the same node or pair, if it is to predict that case.
fn counterpart(case: CaseId, first: &AnalysisState, second: &AnalysisState, graphs: &GraphMatch) -> Option<CaseId> {
    let other = match first.question.pairs.get(case.index()) {
        Some(&ends) => CaseId(second.question.pairs.binary_search(&graphs.pair(ends)?).ok()? as u32),
        None => CaseId(graphs.node(NodeId(case.0))?.0),
    };
    matches!(second.split(other), Split::Test | Split::Unlabelled).then_some(other)
}

impl Comparison {
    pub fn of(first: ComparedAnalysis, second: ComparedAnalysis) -> Result<Self, NotComparable> {
        let graphs = GraphMatch::of(first.dataset, second.dataset);
        if !graphs.shares_most_nodes_and_edges() {
            return Err(NotComparable::Graphs);
        } else if first.predicts_links() != second.predicts_links() {
            return Err(NotComparable::Tasks);
        } else if !first.predicts_links() && !graphs.shares_most_labels() {
            return Err(NotComparable::Labels);
        } else if first.state.question.open_cases().next().is_none() {
            return Err(NotComparable::NoPredictions);
        }
        let mut comparison = Self { graph_differences: graphs.differences(), ..Self::default() };
        for case in first.state.question.open_cases() {
            let Some(other) = counterpart(case, first.state, second.state, &graphs) else { continue };
            let first_answer = first.predicted_names(case);
            let second_answer = second.predicted_names(other);
            if first_answer != second_answer {
                comparison.differing.push((case, other));
            }
            if let Some(truth) = first.true_names(case)
                && second.true_names(other).as_ref() == Some(&truth)
            {
                comparison.record_test(first_answer == truth, second_answer == truth);
            }
        }
        comparison.has_unshared_tests = comparison.shared_tests < first.key.answers.len().max(second.key.answers.len());
        Ok(comparison)
    }

    fn record_test(&mut self, is_first_right: bool, is_second_right: bool) {
        self.shared_tests += 1;
        if is_first_right && !is_second_right {
            self.only_first_right += 1;
        } else if is_second_right && !is_first_right {
            self.only_second_right += 1;
        }
    }

    /// How the two graphs differ, if they do, and which analysis is ahead. The first is called "this analysis".
    pub fn sentences(&self) -> Vec<String> {
        let differences: Vec<String> =
            self.graph_differences.iter().map(|&(count, noun)| counted(count, noun)).collect();
        let mut sentences = Vec::new();
        if !differences.is_empty() {
            sentences.push(format!("They are of two versions of one graph, which differ in {}.", listed(&differences)));
        }
        sentences.push(self.lead_sentence());
        sentences
    }

    fn lead_sentence(&self) -> String {
        let wins = self.only_first_right.max(self.only_second_right);
        let losses = self.only_first_right.min(self.only_second_right);
        let Some(lead) = paired_difference(wins, losses, self.shared_tests) else {
            return "They have no test case in common, so their scores cannot be paired.".to_owned();
        };
        let tests = counted(self.shared_tests, "test case");
        let scope =
            if self.has_unshared_tests { format!("the {tests} that they share") } else { format!("their {tests}") };
        let standing = match self.only_first_right.cmp(&self.only_second_right) {
            std::cmp::Ordering::Greater => "this analysis is ahead by",
            std::cmp::Ordering::Less => "the other analysis is ahead by",
            std::cmp::Ordering::Equal => "the two are level, at",
        };
        format!("On {scope}, {standing} {}.", lead.in_words())
    }
}
