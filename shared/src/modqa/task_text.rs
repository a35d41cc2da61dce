//! A problem's operations and its question, in a prompt's words. Each states the conventions that decide its answer.

use std::fmt::{self, Display, Write};

use super::encoding::Encoding;
use super::labels::Labels;
use super::problem::Problem;
use super::question::Question;
use crate::graph::{Edit, GraphKind, NodeNumber, NumberedGraph, Numbering, Weight};

const NEGATIVE_CYCLES: &str =
    " A path may use an edge more than once. If that can make it shorter without limit, answer \"no shortest path\".";

impl Problem {
    /// The operations and the question, which follow the graph in a prompt.
    pub(super) fn task_text(&self, start: &NumberedGraph) -> String {
        let mut text = String::new();
        if !self.operations.is_empty() {
            text.push_str("\n\nPerform the following operations on the graph:\n");
        }
        for (step, sentence) in (1..).zip(self.operation_sentences(start)) {
            let _ = write!(text, "\n{step}: {sentence}");
        }
        let _ = write!(text, "\n\nQ: {}", self.question_text());
        text
    }

    /// The words for each operation, as the prompt has them.
    pub fn operation_sentences(&self, start: &NumberedGraph) -> Vec<String> {
        let mut next_number = start.next_number();
        let sentence = |(done, &edit): (usize, &Edit)| {
            let sentence = self.operation_sentence(done, edit, next_number);
            next_number += u32::from(edit.adds_node());
            if edit.removed_node().is_some() && self.encoding.numbering() == Numbering::Contiguous {
                next_number = next_number.saturating_sub(1);
            }
            sentence
        };
        self.operations.iter().enumerate().map(sentence).collect()
    }

    /// `done` operations come before it, and `next_number` is what a node that it adds is given.
    fn operation_sentence(&self, done: usize, edit: Edit, next_number: NodeNumber) -> String {
        let labels = self.labels_after(done);
        let kind = self.kind();
        let node = |number| labels.in_prose(number);
        let ends = |u, v| ends_in_words(kind, labels, [u, v]);
        let if_weighted = |words: &'static str| if kind.weighted { words } else { "" };
        let graph = if done == 0 { "the graph".to_owned() } else { format!("the resulting graph of operation {done}") };
        let within = if done == 0 { String::new() } else { [" in ", &graph].concat() };
        let (after_removal, after_addition) = match (self.encoding, self.has_names()) {
            (Encoding::AdjacencyMatrix, false) => (" and renumber the nodes accordingly", ""),
            (Encoding::AdjacencyMatrix, true) => {
                (" and delete its row and column", " The new node takes the last row and column.")
            }
            _ => ("", ""),
        };
        match edit {
            Edit::AddEdge { u, v, weight } if kind.weighted => {
                format!("Add an edge of weight {} {}{within}.", weight.unwrap_or(Weight::ONE), ends(u, v))
            }
            Edit::AddEdge { u, v, .. } => format!("Add an edge {}{within}.", ends(u, v)),
            Edit::RemoveEdge { u, v } => format!("Remove the edge {}{within}.", ends(u, v)),
            Edit::AddNode => format!("Add a node {} to {graph}.{after_addition}", labels.bare(next_number)),
            Edit::RemoveNode { node: removed } => format!("Remove {} from {graph}{after_removal}.", node(removed)),
            Edit::ContractEdge { u, v } => format!(
                "Contract the edge {}{within}: move the other edges of {removed} to {}, then remove \
                 {removed}{after_removal}. Leave no edge from a node to itself, and where two edges {}, keep {}.",
                ends(u, v),
                node(u),
                if kind.directed { "join the same nodes in the same direction" } else { "join the same nodes" },
                if kind.weighted { "only the one with the lower weight" } else { "only one" },
                removed = node(v),
            ),
            Edit::SubdivideEdge { u, v } => format!(
                "Subdivide the edge {}{within}: add a new node {}, and replace that edge with an edge {} and an \
                 edge {}{}.{after_addition}",
                ends(u, v),
                labels.bare(next_number),
                ends(u, next_number),
                ends(next_number, v),
                if_weighted(", each with the old edge's weight"),
            ),
            Edit::ReverseEdge { u, v } => format!(
                "Reverse the edge {}{within}, so that it goes {}{}.",
                ends(u, v),
                ends(v, u),
                if_weighted(" with the same weight"),
            ),
            Edit::SetWeight { u, v, weight } => {
                let opening = if done == 0 { "Replace".to_owned() } else { format!("In {graph}, replace") };
                format!("{opening} the weight of the edge {} with {weight}.", ends(u, v))
            }
        }
    }

    pub fn question_text(&self) -> String {
        let labels = self.final_labels();
        let kind = self.kind();
        let node = |number| labels.in_prose(number);
        let ends = |u, v| ends_in_words(kind, labels, [u, v]);
        let graph = if self.operations.is_empty() { "this graph" } else { "the final resulting graph" };
        let asked = match self.question {
            Question::NodeCount => format!("How many nodes are in {graph}?"),
            Question::EdgeCount => format!("How many edges are in {graph}?"),
            Question::NodeDegree { node: asked } => format!("What is the degree of {} in {graph}?", node(asked)),
            Question::InDegree { node: asked } => format!("What is the in-degree of {} in {graph}?", node(asked)),
            Question::OutDegree { node: asked } => format!("What is the out-degree of {} in {graph}?", node(asked)),
            Question::ConnectedNodes { node: asked } if kind.directed => {
                format!("List all the nodes that {} has an edge to in {graph}.", node(asked))
            }
            Question::ConnectedNodes { node: asked } => {
                format!("List all the nodes connected to {} in {graph}.", node(asked))
            }
            Question::PrintGraph if self.operations.is_empty() => format!("What is the {}?", self.printed_noun()),
            Question::PrintGraph => format!("What is the final resulting {}?", self.printed_noun()),
            Question::EdgeExistence { u, v } if kind.directed => format!("Is there an edge {} in {graph}?", ends(u, v)),
            Question::EdgeExistence { u, v } => format!("Is {} connected to {} in {graph}?", node(u), node(v)),
            Question::Cycle => format!("Is there a cycle in {graph}?"),
            Question::EdgeWeight { u, v } => format!("What is the weight of the edge {} in {graph}?", ends(u, v)),
            Question::ComponentCount => format!("How many connected components are in {graph}?"),
            Question::BridgeCount => format!("How many bridges are in {graph}?"),
            Question::ShortestPath { u, v } => {
                format!("What is the length of the shortest path {} in {graph}?", ends(u, v))
            }
        };
        if matches!(self.question, Question::ShortestPath { .. }) && self.has_negative_weights() {
            return asked + convention(self.question, kind) + NEGATIVE_CYCLES;
        }
        asked + convention(self.question, kind)
    }

    /// Whether the graph or an operation has one.
    pub(super) fn has_negative_weights(&self) -> bool {
        let of_edits = self.operations.iter().filter_map(|edit| match *edit {
            Edit::AddEdge { weight, .. } => weight,
            Edit::SetWeight { weight, .. } => Some(weight),
            _ => None,
        });
        self.graph.weights.iter().flatten().copied().chain(of_edits).any(|weight| weight < Weight::ZERO)
    }

    pub(super) fn printed_noun(&self) -> &'static str {
        match self.encoding {
            Encoding::AdjacencyMatrix => "adjacency matrix",
            Encoding::NeighbourLists => "adjacency list",
            _ => "graph",
        }
    }

    /// The graph as this problem's encoding writes it.
    pub fn write_graph(&self, state: &NumberedGraph) -> String {
        self.encoding.write(state, self.labels())
    }
}

/// "between node 1 and node 2", or "from Anna to Ben".
pub(super) fn ends_in_words(kind: GraphKind, labels: Labels, [u, v]: [NodeNumber; 2]) -> impl Display {
    let [first, second] = if kind.directed { ["from", "to"] } else { ["between", "and"] };
    fmt::from_fn(move |out| write!(out, "{first} {} {second} {}", labels.in_prose(u), labels.in_prose(v)))
}

/// What follows a question on which textbooks differ.
fn convention(question: Question, kind: GraphKind) -> &'static str {
    match question {
        Question::EdgeCount if kind.directed => " Two edges in opposite directions count as two.",
        Question::NodeDegree { .. } if kind.directed => " Count both its incoming and its outgoing edges.",
        Question::NodeDegree { .. } if kind.weighted => " Count its edges, whatever their weights.",
        Question::InDegree { .. } | Question::OutDegree { .. } if !kind.directed => {
            " Count each undirected edge as going both ways."
        }
        Question::InDegree { .. } | Question::OutDegree { .. } if kind.weighted => {
            " Count edges, whatever their weights."
        }
        Question::Cycle if kind.directed => {
            " A cycle must follow the directions of its edges, and two edges in opposite directions make one."
        }
        Question::EdgeWeight { .. } if kind.weighted => " Answer 0 if there is no such edge.",
        Question::EdgeWeight { .. } => " Every edge has the weight 1. Answer 0 if there is no such edge.",
        Question::ComponentCount if kind.directed => " Ignore the directions of the edges.",
        Question::BridgeCount if kind.directed => {
            " A bridge is an edge whose removal would increase the number of connected components, where directions are ignored."
        }
        Question::BridgeCount => {
            " A bridge is an edge whose removal would increase the number of connected components."
        }
        Question::ShortestPath { .. } if kind.weighted => {
            " A path's length is the sum of its edges' weights. Answer \"no path\" if there is none."
        }
        Question::ShortestPath { .. } => {
            " A path's length is its number of edges. Answer \"no path\" if there is none."
        }
        _ => "",
    }
}
