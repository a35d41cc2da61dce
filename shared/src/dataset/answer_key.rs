//! The true answers of the cases that an analysis is scored on. Only reports and pages read them.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::answer::{Answer, Target};
use super::labelled_graph::{Dataset, Split};
use super::question::{CaseId, Question};
use crate::graph::ordered;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct AnswerKey {
    /// Of the test cases.
    pub answers: BTreeMap<CaseId, Answer>,
    /// Of the training nodes, if the run cross-validates them.
    pub cross_validated: BTreeMap<CaseId, Answer>,
    /// The labels that no training node has.
    pub untrained_classes: Vec<String>,
    /// The question's classes, then any label that only test nodes have.
    classes: Vec<String>,
}

impl AnswerKey {
    pub fn of(dataset: &Dataset, question: &Question) -> Self {
        match question.target {
            Target::Link => Self::of_links(dataset, question),
            Target::OneLabel | Target::SeveralLabels => Self::of_nodes(dataset, question),
        }
    }

    fn of_links(dataset: &Dataset, question: &Question) -> Self {
        let pairs = dataset.edges.iter().map(|&ends| (ends, true)).chain(dataset.links.test_pairs.iter().copied());
        let links: HashMap<_, _> = pairs.map(|(ends, is_link)| (ordered(ends), is_link)).collect();
        let is_link = |case: CaseId| question.pairs.get(case.index()).and_then(|ends| links.get(ends)) == Some(&true);
        let answers = cases_in(question, Split::Test).map(|case| (case, Answer::for_link(is_link(case)))).collect();
        Self { answers, classes: question.classes.clone(), ..Self::default() }
    }

    fn of_nodes(dataset: &Dataset, question: &Question) -> Self {
        let mut classes = question.classes.clone();
        let mut positions: HashMap<&String, usize> = question.classes.iter().zip(0..).collect();
        let mut position = |label| {
            *positions.entry(label).or_insert_with(|| {
                classes.push(label.clone());
                classes.len() - 1
            })
        };
        let mut answer_of = |case: CaseId| match question.correction(case) {
            Some(corrected) => Some(corrected.answer.clone()),
            None => Some(Answer::of(dataset.nodes.get(case.index())?.labels.iter().map(&mut position))),
        };
        let mut answers_in = |split| -> BTreeMap<CaseId, Answer> {
            cases_in(question, split).filter_map(|case| Some((case, answer_of(case)?))).collect()
        };
        let answers = answers_in(Split::Test);
        let training = answers_in(Split::Train);
        let trained: HashSet<usize> = training.values().flat_map(Answer::classes).copied().collect();
        let cross_validated = if question.is_cross_validated { training } else { BTreeMap::new() };
        let untrained = (0..classes.len()).filter(|class| !trained.contains(class));
        Self {
            answers,
            cross_validated,
            untrained_classes: untrained.map(|class| classes[class].clone()).collect(),
            classes,
        }
    }

    /// The test cases, or where there are none the cross-validated nodes.
    pub fn scored(&self) -> &BTreeMap<CaseId, Answer> {
        if self.answers.is_empty() { &self.cross_validated } else { &self.answers }
    }

    /// The names of a test case's true classes.
    pub fn names(&self, case: CaseId) -> Option<Vec<&str>> {
        Some(self.answers.get(&case)?.classes().iter().map(|&class| self.classes[class].as_str()).collect())
    }

    pub fn words(&self, case: CaseId) -> Option<String> {
        Some(self.names(case)?.join(", "))
    }
}

fn cases_in(question: &Question, split: Split) -> impl Iterator<Item = CaseId> {
    question.cases().filter(move |case| question.splits[case.index()] == split)
}
