//! Picks the reader that a problem needs.

use std::collections::BTreeSet;

use super::printed::Printed;
use super::prose::Prose;
use super::value::{Read, Unreadable};
use super::{count, length, matrix, mentions, neighbours, printed_graph, yes_no};
use crate::graph::NodeNumber;
use crate::modqa::encoding::Encoding;
use crate::modqa::problem::Problem;
use crate::modqa::question::Question;

/// The graphs that the response writes out in the problem's own notation, in order.
pub fn printed_graphs(problem: &Problem, text: &str) -> Vec<Printed> {
    let prose = Prose::about_graphs(problem, text);
    if problem.encoding == Encoding::AdjacencyMatrix {
        return matrix::read_all(&prose);
    }
    let in_words = printed_graph::read_all(&prose);
    if in_words.is_empty() { matrix::read_all(&prose) } else { in_words }
}

/// The answer to any question but `print_graph`. `nodes` are the final graph's, which "all other nodes" refers to.
pub fn stated_answer(problem: &Problem, nodes: &[NodeNumber], text: &str) -> Result<Read, Unreadable> {
    let prose = Prose::new(problem, text);
    let question = problem.question.map_numbers(|number| Some(prose.names.key(number))).ok_or(Unreadable::NoAnswer)?;
    match question {
        Question::NodeCount
        | Question::EdgeCount
        | Question::NodeDegree { .. }
        | Question::InDegree { .. }
        | Question::OutDegree { .. }
        | Question::ComponentCount
        | Question::BridgeCount => count::read(&prose, question),
        Question::EdgeWeight { u, v } | Question::ShortestPath { u, v } => length::read(&prose, &[u, v]),
        Question::ConnectedNodes { node } => {
            let keys: Vec<u32> = nodes.iter().map(|&number| prose.names.key(number)).collect();
            neighbours::read(&prose, node, &keys)
        }
        Question::EdgeExistence { .. } | Question::Cycle => yes_no::read(&prose, question),
        Question::PrintGraph => Err(Unreadable::NoAnswer),
    }
}

/// Every node that the text mentions.
pub fn mentioned_nodes(problem: &Problem, text: &str) -> BTreeSet<NodeNumber> {
    let prose = Prose::new(problem, text);
    let mut nodes = BTreeSet::new();
    for sentence in prose.sentences() {
        for list in mentions::node_lists(&sentence) {
            nodes.extend(mentions::resolve(&list.members, &prose.names).0);
        }
    }
    nodes
}
