//! Picks the reader that a problem needs.

use std::collections::BTreeSet;

use super::printed::Printed;
use super::prose::Prose;
use super::value::{Read, Unreadable};
use super::{count, matrix, mentions, neighbours, printed_graph, yes_no};
use crate::graph::NodeNumber;
use crate::modqa::encoding::Encoding;
use crate::modqa::problem::Problem;
use crate::modqa::question::Question;

/// The graphs that the response writes out in the problem's own notation, in order.
pub fn printed_graphs(problem: &Problem, text: &str) -> Vec<Printed> {
    if problem.encoding == Encoding::AdjacencyMatrix {
        return matrix::read_all(text);
    }
    let in_words = printed_graph::read_all(&Prose::new(problem, text));
    if in_words.is_empty() { matrix::read_all(text) } else { in_words }
}

/// The answer to any question but `print_graph`. `nodes` are the final graph's, which "all other nodes" refers to.
pub fn stated_answer(problem: &Problem, nodes: &[NodeNumber], text: &str) -> Result<Read, Unreadable> {
    let prose = Prose::new(problem, text);
    match problem.question {
        Question::NodeCount
        | Question::EdgeCount
        | Question::NodeDegree { .. }
        | Question::InDegree { .. }
        | Question::OutDegree { .. }
        | Question::EdgeWeight { .. }
        | Question::ComponentCount
        | Question::BridgeCount
        | Question::ShortestPath { .. } => count::read(&prose, problem.question),
        Question::ConnectedNodes { node } => neighbours::read(&prose, node, nodes),
        Question::EdgeExistence { .. } | Question::Cycle => yes_no::read(&prose, problem.question),
        Question::PrintGraph => Err(Unreadable::NoAnswer),
    }
}

/// Every node that the text mentions.
pub fn mentioned_nodes(problem: &Problem, text: &str) -> BTreeSet<NodeNumber> {
    let mut nodes = BTreeSet::new();
    for sentence in Prose::new(problem, text).sentences() {
        for list in mentions::node_lists(&sentence) {
            nodes.extend(list.numbers());
        }
    }
    nodes
}
