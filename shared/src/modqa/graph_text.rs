//! Writes a graph in an encoding. A plain graph without given names comes out exactly as in the paper.

use std::fmt::{self, Display, Write};

use super::encoding::Encoding;
use super::labels::Labels;
use crate::graph::{GraphKind, Matrix, NodeNumber, NumberedGraph, Weight};
use crate::wording::listed;

pub(super) const EXPERT_OPENING: &str = "You are a graph analyst";
pub(super) const DESCRIPTION_OPENING: &str = "G describes a";

impl Encoding {
    /// The graph under the encoding's own labels.
    pub fn write_graph(self, state: &NumberedGraph) -> String {
        self.write(state, self.labels())
    }

    /// The graph with `names[i]` for the node that has the number i, or else under the encoding's own labels.
    pub fn write_named_graph(self, state: &NumberedGraph, names: Option<&[String]>) -> String {
        self.write(state, names.map_or(self.labels(), |names| Labels::Given { names, row_edits: &[] }))
    }

    /// The words between an edge's ends and after them, in an encoding that has a line for each edge.
    pub fn edge_words(self, directed: bool) -> Option<[&'static str; 2]> {
        Some(match (self, directed) {
            (Self::AdjacencyMatrix | Self::AdjacencyList | Self::Incident | Self::NeighbourLists, _) => return None,
            (Self::Expert, _) => [" -> ", ""],
            (Self::Coauthorship, false) => [" and ", " wrote a paper together"],
            (Self::Coauthorship, true) => [" cites ", ""],
            (Self::Friendship | Self::Got | Self::SouthPark, false) => [" and ", " are friends"],
            (Self::Friendship | Self::Got | Self::SouthPark, true) => [" likes ", ""],
            (Self::SocialNetwork | Self::Politician, false) => [" and ", " are connected"],
            (Self::SocialNetwork | Self::Politician, true) => [" follows ", ""],
        })
    }

    pub(super) fn write(self, state: &NumberedGraph, labels: Labels) -> String {
        let writer = Writer { state, labels };
        let directed = state.kind().directed;
        let (header, lead_in) = match self {
            Self::AdjacencyMatrix => return write_matrix(&state.matrix()),
            Self::NeighbourLists => return writer.neighbour_lists(),
            Self::AdjacencyList => (writer.header("graph"), "The edges in G are:"),
            Self::Incident => (writer.header("graph"), "In this graph:"),
            Self::Coauthorship if directed => (writer.header("citation graph"), "In this citation graph:"),
            Self::Coauthorship => (writer.header("coauthorship graph"), "In this coauthorship graph:"),
            Self::Friendship | Self::Got | Self::SouthPark => {
                (writer.header("friendship graph"), "We have the following edges in G:")
            }
            Self::SocialNetwork | Self::Politician => {
                (writer.header("social network graph"), "We have the following edges in G:")
            }
            Self::Expert if directed => (writer.expert_header(), "G has the following directed edges:"),
            Self::Expert => (writer.expert_header(), "G has the following undirected edges:"),
        };
        let edges = match self.edge_words(directed) {
            Some(words) => writer.edge_lines(words, if self == Self::Expert { "" } else { "." }),
            None if self == Self::Incident => writer.incident_lines(),
            None => writer.pairs(),
        };
        if edges.is_empty() {
            format!("{header}\nThe graph has no edges.")
        } else {
            format!("{header}\n{lead_in}{edges}")
        }
    }
}

/// As numpy prints it, with the columns aligned.
pub fn write_matrix(rows: &Matrix) -> String {
    let is_binary = |cell: &Weight| *cell == Weight::ZERO || *cell == Weight::ONE;
    let width = rows.iter().flatten().filter(|cell| !is_binary(cell)).map(|cell| cell.to_string().len()).max();
    let mut text = String::from("[");
    for (index, row) in rows.iter().enumerate() {
        text.push_str(if index == 0 { "[" } else { "\n [" });
        match width {
            Some(width) => text.extend(row.iter().map(|cell| format!("{cell:>width$} "))),
            None => text.extend(row.iter().map(|cell| if cell.is_zero() { "0 " } else { "1 " })),
        }
        text.pop();
        text.push(']');
    }
    text + "]"
}

struct Writer<'a> {
    state: &'a NumberedGraph,
    labels: Labels<'a>,
}

impl Writer<'_> {
    fn nodes(&self) -> String {
        listed(&self.labels.all(self.state.numbers()))
    }

    fn adjectives(&self) -> String {
        let GraphKind { directed, weighted } = self.state.kind();
        [if weighted { "weighted " } else { "" }, if directed { "directed " } else { "" }].concat()
    }

    fn header(&self, noun: &str) -> String {
        let nodes_word = if self.labels.are_numbers() { "nodes " } else { "" };
        format!("{DESCRIPTION_OPENING} {}{noun} among {nodes_word}{}.", self.adjectives(), self.nodes())
    }

    fn expert_header(&self) -> String {
        format!("{EXPERT_OPENING} and you have been given a {}graph G among {}.", self.adjectives(), self.nodes())
    }

    /// The edge's weight between those two texts, or nothing in an unweighted graph.
    fn weight(&self, [u, v]: [NodeNumber; 2], [before, after]: [&'static str; 2]) -> impl Display {
        let weight = if self.state.kind().weighted { self.state.weight(u, v) } else { None };
        fmt::from_fn(move |out| weight.map_or(Ok(()), |weight| write!(out, "{before}{weight}{after}")))
    }

    fn edge_lines(&self, [joint, ending]: [&str; 2], stop: &str) -> String {
        let mut lines = String::new();
        for [u, v] in self.state.edges() {
            let weight = self.weight([u, v], [" (weight ", ")"]);
            let _ = write!(lines, "\n{}{joint}{}{ending}{weight}{stop}", self.labels.bare(u), self.labels.bare(v));
        }
        lines
    }

    fn pairs(&self) -> String {
        let mut pairs = String::new();
        for [u, v] in self.state.edges() {
            let _ =
                write!(pairs, " ({}, {}{})", self.labels.bare(u), self.labels.bare(v), self.weight([u, v], [", ", ""]));
        }
        if pairs.is_empty() { pairs } else { pairs + "." }
    }

    fn incident_lines(&self) -> String {
        let mut lines = String::new();
        for node in self.state.numbers() {
            let neighbours = self.state.neighbours(node).unwrap_or_default();
            let (verb, noun) = match (neighbours.len(), self.state.kind().directed) {
                (0, _) => continue,
                (1, false) => ("is connected to", "node"),
                (_, false) => ("is connected to", "nodes"),
                (1, true) => ("has an edge to", "node"),
                (_, true) => ("has edges to", "nodes"),
            };
            let _ = if self.labels.are_numbers() {
                write!(lines, "\nNode {node} {verb} {noun}")
            } else {
                write!(lines, "\n{} {verb}", self.labels.bare(node))
            };
            self.write_neighbours(&mut lines, node, &neighbours, ", ", [" (weight ", ")"]);
            lines.push('.');
        }
        lines
    }

    fn neighbour_lists(&self) -> String {
        // A name may have a space in it.
        let separator = if self.labels.are_numbers() { " " } else { ", " };
        let line = |node: NodeNumber| {
            let mut line = format!("{}:", self.labels.bare(node));
            let neighbours = self.state.neighbours(node).unwrap_or_default();
            self.write_neighbours(&mut line, node, &neighbours, separator, [" (", ")"]);
            line
        };
        self.state.numbers().into_iter().map(line).collect::<Vec<_>>().join("\n")
    }

    fn write_neighbours(
        &self,
        text: &mut String,
        node: NodeNumber,
        neighbours: &[NodeNumber],
        separator: &str,
        around_weight: [&'static str; 2],
    ) {
        for (index, &other) in neighbours.iter().enumerate() {
            let before = if index == 0 { " " } else { separator };
            let _ = write!(text, "{before}{}{}", self.labels.bare(other), self.weight([node, other], around_weight));
        }
    }
}
