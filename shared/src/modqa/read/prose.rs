//! A response as sentences.

use super::names::Names;
use super::outline::Outline;
use super::scanner::Scanner;
use super::sentence::{Sentence, Task};
use crate::modqa::encoding::Encoding;
use crate::modqa::problem::Problem;
use crate::modqa::question::QuestionKind;

pub(super) struct Prose<'a> {
    pub text: &'a str,
    pub names: Names,
    pub task: Task,
}

impl<'a> Prose<'a> {
    pub fn new(problem: &Problem, text: &'a str) -> Self {
        let has_adjacency_list = problem.encoding == Encoding::NeighbourLists;
        let task = Task { graph: problem.kind(), question: problem.question.kind(), has_adjacency_list };
        Self { text, names: Names::of(problem), task }
    }

    /// For reading the graphs that a response prints, whatever the question is.
    pub fn about_graphs(problem: &Problem, text: &'a str) -> Self {
        let mut prose = Self::new(problem, text);
        prose.task.question = QuestionKind::PrintGraph;
        prose
    }

    pub fn sentences(&self) -> impl Iterator<Item = Sentence<'a>> {
        let mut scanner = Scanner::new(self.text, &self.names, self.task);
        Outline::of(std::iter::from_fn(move || scanner.next_sentence()))
    }
}
