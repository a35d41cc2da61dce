//! A graph as text: the adjacency matrix, and the nine encodings of Fatemi et al. (2023).

use std::fmt::Write;

use serde::{Deserialize, Serialize};

use super::labels::{FIRST_NAMES, GAME_OF_THRONES, Labels, POLITICIANS, SOUTH_PARK};
use crate::graph::{Matrix, NodeNumber, NumberedGraph, Numbering};
use crate::wording::listed;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[derive(strum::Display, strum::IntoStaticStr, strum::VariantArray)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Encoding {
    AdjacencyMatrix,
    Incident,
    Coauthorship,
    AdjacencyList,
    Friendship,
    Expert,
    SocialNetwork,
    Politician,
    Got,
    SouthPark,
}

const MATRIX_PREAMBLE: &str = "The following matrix represents the adjacency matrix of an undirected graph, where the \
    first row corresponds to node 0, the second row corresponds to node 1, and so on:";
const PAIRS_PREAMBLE: &str =
    "In an undirected graph, (i,j) means that node i and node j are connected with an undirected edge.";
const EXPERT_OPENING: &str = "You are a graph analyst";
const DESCRIPTION_OPENING: &str = "G describes a";

impl Encoding {
    pub fn numbering(self) -> Numbering {
        if self == Self::AdjacencyMatrix { Numbering::Contiguous } else { Numbering::Stable }
    }

    /// What nodes are called where a problem gives no names of its own.
    pub(super) fn labels(self) -> Labels<'static> {
        match self {
            Self::AdjacencyMatrix | Self::AdjacencyList | Self::Incident => Labels::Numbers,
            Self::Expert => Labels::Letters,
            Self::Coauthorship | Self::Friendship | Self::SocialNetwork => Labels::Cycle(FIRST_NAMES),
            Self::Politician => Labels::Cycle(POLITICIANS),
            Self::Got => Labels::Cycle(GAME_OF_THRONES),
            Self::SouthPark => Labels::Cycle(SOUTH_PARK),
        }
    }

    pub fn has_names(self) -> bool {
        !matches!(self.labels(), Labels::Numbers)
    }

    /// A node's number, or its name in the encoding's own list.
    pub fn label(self, number: NodeNumber) -> String {
        self.labels().bare(number).to_string()
    }

    /// The graph under the encoding's own labels.
    pub fn write_graph(self, state: &NumberedGraph) -> String {
        self.write(state, self.labels())
    }

    /// The words that every problem in this encoding starts with.
    pub(super) fn opening_words(self) -> &'static str {
        match self {
            Self::AdjacencyMatrix => MATRIX_PREAMBLE,
            Self::AdjacencyList => PAIRS_PREAMBLE,
            Self::Expert => EXPERT_OPENING,
            _ => DESCRIPTION_OPENING,
        }
    }

    /// How a prompt opens: the graph, after any sentence that explains the notation.
    pub(super) fn introduce(self, state: &NumberedGraph, labels: Labels) -> String {
        let graph = self.write(state, labels);
        match self {
            Self::AdjacencyMatrix => format!("{MATRIX_PREAMBLE}\n\n{graph}"),
            Self::AdjacencyList => format!("{PAIRS_PREAMBLE} {graph}"),
            _ => graph,
        }
    }

    pub(super) fn write(self, state: &NumberedGraph, labels: Labels) -> String {
        let nodes = || listed(&labels.all(state.numbers()));
        let among = |kind: &str| format!("{DESCRIPTION_OPENING} {kind} among {}.", nodes());
        let among_numbers = || format!("{DESCRIPTION_OPENING} graph among nodes {}.", nodes());
        let edge_lines = |joint: &str, ending: &str| {
            let mut lines = String::new();
            for [u, v] in state.edges() {
                let _ = write!(lines, "\n{}{joint}{}{ending}", labels.bare(u), labels.bare(v));
            }
            lines
        };
        let (header, lead_in, edges) = match self {
            Self::AdjacencyMatrix => return write_matrix(&state.matrix()),
            Self::AdjacencyList => (among_numbers(), "The edges in G are:", pairs(state)),
            Self::Incident => (among_numbers(), "In this graph:", incident_lines(state)),
            Self::Coauthorship => (
                among("coauthorship graph"),
                "In this coauthorship graph:",
                edge_lines(" and ", " wrote a paper together."),
            ),
            Self::Friendship | Self::Got | Self::SouthPark => {
                (among("friendship graph"), "We have the following edges in G:", edge_lines(" and ", " are friends."))
            }
            Self::SocialNetwork | Self::Politician => (
                among("social network graph"),
                "We have the following edges in G:",
                edge_lines(" and ", " are connected."),
            ),
            Self::Expert => (
                format!("{EXPERT_OPENING} and you have been given a graph G among {}.", nodes()),
                "G has the following undirected edges:",
                edge_lines(" -> ", ""),
            ),
        };
        if edges.is_empty() {
            format!("{header}\nThe graph has no edges.")
        } else {
            format!("{header}\n{lead_in}{edges}")
        }
    }
}

/// As numpy prints it.
pub fn write_matrix(rows: &Matrix) -> String {
    let mut text = String::from("[");
    for (index, row) in rows.iter().enumerate() {
        text.push_str(if index == 0 { "[" } else { "\n [" });
        text.extend(row.iter().map(|&cell| if cell == 0 { "0 " } else { "1 " }));
        text.pop();
        text.push(']');
    }
    text + "]"
}

fn pairs(state: &NumberedGraph) -> String {
    let pairs: String = state.edges().iter().map(|[u, v]| format!(" ({u}, {v})")).collect();
    if pairs.is_empty() { pairs } else { pairs + "." }
}

fn incident_lines(state: &NumberedGraph) -> String {
    let mut lines = String::new();
    for node in state.numbers() {
        let neighbours = state.neighbours(node).unwrap_or_default();
        let Some((first, rest)) = neighbours.split_first() else { continue };
        let noun = if rest.is_empty() { "node" } else { "nodes" };
        let _ = write!(lines, "\nNode {node} is connected to {noun} {first}");
        for neighbour in rest {
            let _ = write!(lines, ", {neighbour}");
        }
        lines.push('.');
    }
    lines
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use strum::VariantArray;

    use super::*;

    #[test]
    fn names_are_unique_and_never_run_out() {
        for &encoding in Encoding::VARIANTS {
            let names = encoding.labels().all(0..3000);
            assert_eq!(names.iter().collect::<BTreeSet<_>>().len(), 3000, "{encoding}");
        }
        assert_eq!(Labels::Letters.all([25, 26, 702]), ["Z", "AA", "AAA"]);
    }
}
