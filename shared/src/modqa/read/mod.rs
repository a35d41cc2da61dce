//! Finds the answer in a model's response. Nothing here sees the true answer, and every pass is linear in the text.

mod count;
mod edge_statements;
mod further_problem;
mod latest;
mod matrix;
mod matrix_rows;
mod mentions;
mod neighbours;
mod printed_graph;
mod prose;
mod yes_no;

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::{Answer, Encoding, Problem, Question};
use crate::graph::{Matrix, NodeNumber};
pub(super) use further_problem::before_further_problem;
use prose::Prose;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(untagged)]
pub enum ReadValue {
    // First, since serde would take a matrix of two rows for a graph's two fields.
    Matrix(Vec<Vec<u32>>),
    Answer(Answer),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Read {
    /// `[start, end)` in UTF-8 bytes of the response.
    pub span: [usize; 2],
    pub value: ReadValue,
    /// Names in the answer that belong to no node.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unknown_names: Vec<String>,
}

impl Read {
    fn of(span: [usize; 2], answer: Answer) -> Self {
        Self { span, value: ReadValue::Answer(answer), unknown_names: Vec::new() }
    }
}

/// A graph that a response writes out, as its answer or on the way there.
pub(super) struct Printed {
    pub read: Read,
    /// Whether a graph in words lists its nodes, and not only its edges.
    pub lists_nodes: bool,
    pub is_abbreviated: bool,
    pub lead_in: LeadIn,
}

/// What the words before a printed graph say that it is.
#[derive(Clone, Copy, Default)]
pub(super) struct LeadIn {
    pub step: Option<usize>,
    pub is_input: bool,
    is_final: bool,
    is_aside: bool,
}

impl LeadIn {
    fn of(text: &str) -> Self {
        let line = text.lines().rev().find(|line| line.chars().any(char::is_alphanumeric) && !is_markup(line));
        let sentence = line.and_then(|line| line.trim_end_matches(['.', ' ']).rsplit(". ").next()).unwrap_or("");
        let words = || sentence.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
        let has = |list: &str| words().any(|word| prose::is_one_of(word, list));
        let is_final = has("final finally answer");
        let is_result = is_final
            || has("result resulting after updated modified corrected same unchanged becomes gives get now applying");
        let step = words().zip(words().skip(1)).find(|(noun, _)| prose::is_one_of(noun, "operation step op"));
        Self {
            step: step.and_then(|(_, number)| number.parse().ok()),
            // "Corresponds" is from the prompt's own opening, which small models repeat after their answer.
            is_input: !is_result
                && has("original originally initial initially input given start started starting before corresponds"),
            is_final,
            is_aside: !is_result && has("changes changed removed added differences difference intermediate"),
        }
    }
}

fn is_markup(line: &str) -> bool {
    line.trim_start().starts_with(['`', '\\', '$'])
}

/// The graphs that the response writes out in the problem's own notation, in order.
pub(super) fn printed_graphs(problem: &Problem, text: &str) -> Vec<Printed> {
    if problem.encoding == Encoding::AdjacencyMatrix {
        return matrix::read_all(text);
    }
    let in_words = printed_graph::read_all(&Prose::new(problem, text));
    if in_words.is_empty() { matrix::read_all(text) } else { in_words }
}

/// The last printed graph, passing over any that the response itself calls the input, an aside or an earlier step.
pub(super) fn final_graph(printed: &[Printed], step_count: usize) -> Option<&Printed> {
    let has_final = printed.iter().any(|graph| graph.lead_in.is_final);
    let is_answer = |graph: &&Printed| {
        let LeadIn { step, is_input, is_final, is_aside } = graph.lead_in;
        is_final || !(is_input || is_aside || has_final && step.is_some_and(|step| step < step_count))
    };
    printed.iter().rev().find(is_answer).or(printed.last()).filter(|graph| !graph.is_abbreviated)
}

/// The answer to any question but `print_graph`.
pub(super) fn stated_answer(problem: &Problem, text: &str) -> Option<Read> {
    let prose = Prose::new(problem, text);
    match problem.question {
        Question::NodeCount | Question::EdgeCount | Question::NodeDegree { .. } => {
            count::read(&prose, problem.question)
        }
        Question::ConnectedNodes { node } => neighbours::read(&prose, node),
        Question::EdgeExistence { .. } | Question::Cycle => yes_no::read(&prose, problem.question),
        Question::PrintGraph => None,
    }
}

/// Every node that the text mentions.
pub(super) fn mentioned_nodes(problem: &Problem, text: &str) -> BTreeSet<NodeNumber> {
    let prose = Prose::new(problem, text);
    let lists = prose.sentences().flat_map(|sentence| mentions::node_lists(&sentence));
    lists.flat_map(|list| list.numbers().collect::<Vec<_>>()).collect()
}

impl ReadValue {
    pub fn as_matrix(&self) -> Option<&Matrix> {
        match self {
            Self::Matrix(rows) => Some(rows),
            Self::Answer(_) => None,
        }
    }
}
