//! How a prompt opens: the graph, with the sentences that explain its notation.

use super::encoding::Encoding;
use super::graph_text::{DESCRIPTION_OPENING, EXPERT_OPENING};
use super::labels::Labels;
use crate::graph::{GraphKind, NumberedGraph};
use crate::wording::listed;

const MATRIX_OPENING: &str = "The following matrix represents the adjacency matrix of";
const LISTS_OPENING: &str = "The following adjacency list describes";

impl Encoding {
    /// The words that every problem in this encoding, about such a graph, starts with.
    pub(super) fn opening_words(self, kind: GraphKind) -> String {
        match self {
            Self::AdjacencyMatrix => format!("{MATRIX_OPENING} {}, where the ", kind.in_words()),
            Self::NeighbourLists => LISTS_OPENING.to_owned(),
            Self::Expert => EXPERT_OPENING.to_owned(),
            _ => self.legend(kind).unwrap_or_else(|| DESCRIPTION_OPENING.to_owned()),
        }
    }

    pub(super) fn introduce(self, state: &NumberedGraph, labels: Labels) -> String {
        let graph = self.write(state, labels);
        let kind = state.kind();
        match self {
            Self::AdjacencyMatrix => {
                format!("{}{}{}:\n\n{graph}", self.opening_words(kind), row_order(state, labels), cell_meaning(kind))
            }
            Self::NeighbourLists => format!("{LISTS_OPENING} {}. {}:\n\n{graph}", kind.in_words(), line_meaning(kind)),
            _ => match self.legend(kind) {
                Some(legend) => format!("{legend} {graph}"),
                None => graph,
            },
        }
    }

    /// The sentence that explains an edge's notation, where that is not obvious.
    fn legend(self, kind: GraphKind) -> Option<String> {
        let meaning = match (self, kind.directed, kind.weighted) {
            (Self::AdjacencyList, false, false) => {
                "(i,j) means that node i and node j are connected with an undirected edge"
            }
            (Self::AdjacencyList, false, true) => {
                "(i,j,w) means that node i and node j are connected with an edge of weight w"
            }
            (Self::AdjacencyList, true, false) => "(i,j) means that there is an edge from node i to node j",
            (Self::AdjacencyList, true, true) => {
                "(i,j,w) means that there is an edge of weight w from node i to node j"
            }
            (Self::Expert, ..) | (_, false, _) => return None,
            (_, true, _) => &format!("\"X{}Y\" means that there is an edge from X to Y", self.edge_words(true)?[0]),
        };
        Some(format!("In {}, {meaning}.", kind.in_words()))
    }
}

/// Follows "the".
pub(super) fn row_order(state: &NumberedGraph, labels: Labels) -> String {
    if labels.are_numbers() {
        return "first row corresponds to node 0, the second row corresponds to node 1, and so on".to_owned();
    }
    format!("rows and the columns correspond, in order, to {}", listed(&labels.all(state.numbers())))
}

fn cell_meaning(kind: GraphKind) -> &'static str {
    match (kind.directed, kind.weighted) {
        (false, false) => "",
        (false, true) => {
            ". Each entry is the weight of the edge between its row's node and its column's node, or 0 if there is no such edge"
        }
        (true, false) => ". An entry is 1 if there is an edge from its row's node to its column's node, and 0 if not",
        (true, true) => {
            ". Each entry is the weight of the edge from its row's node to its column's node, or 0 if there is no such edge"
        }
    }
}

fn line_meaning(kind: GraphKind) -> String {
    let others = if kind.directed { "the nodes that it has an edge to" } else { "its neighbours" };
    let weights = if kind.weighted { ", each with the weight of that edge in parentheses" } else { "" };
    format!("Each line gives a node and, after the colon, {others}{weights}")
}
