//! Prompts. The matrix forms follow Figures 33, 35 and 37 of the paper.

use std::fmt::Write;

use serde::{Deserialize, Serialize};

use super::encoding::Encoding;
use super::problem::{Problem, Question};
use crate::graph::{Edit, NumberedGraph};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[derive(strum::Display, strum::IntoStaticStr, strum::VariantArray)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Prompting {
    ZeroShot,
    #[serde(rename = "cot_1")]
    #[strum(serialize = "cot_1")]
    Cot1,
    #[serde(rename = "cot_2")]
    #[strum(serialize = "cot_2")]
    Cot2,
    #[serde(rename = "cot_3")]
    #[strum(serialize = "cot_3")]
    Cot3,
    /// Modify-and-print: the model is told to write the graph out after each operation.
    Map,
}

impl Prompting {
    pub(super) fn example_count(self) -> usize {
        match self {
            Self::ZeroShot | Self::Map => 0,
            Self::Cot1 => 1,
            Self::Cot2 => 2,
            Self::Cot3 => 3,
        }
    }

    /// What follows the question.
    pub(super) fn ending(self, encoding: Encoding) -> &'static str {
        match (self, encoding) {
            (Self::Map, Encoding::AdjacencyMatrix) => {
                " For each operation, write out the entire resulting adjacency matrix.\n\nA:"
            }
            (Self::Map, _) => " For each operation, write out the entire resulting graph.\n\nA:",
            _ => "\n\nA:",
        }
    }
}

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

    /// One sentence for each operation, as the prompt has it.
    pub fn operation_sentences(&self, start: &NumberedGraph) -> Vec<String> {
        let labels = self.labels();
        let renumbers = self.encoding == Encoding::AdjacencyMatrix;
        let mut next_number = start.next_number();
        let sentence = |(done, &edit): (usize, &Edit)| {
            let graph =
                if done == 0 { "the graph".to_owned() } else { format!("the resulting graph of operation {done}") };
            let within = if done == 0 { String::new() } else { [" in ", &graph].concat() };
            match edit {
                Edit::AddEdge { u, v } => {
                    format!("Add an edge between {} and {}{within}.", labels.in_prose(u), labels.in_prose(v))
                }
                Edit::RemoveEdge { u, v } => {
                    format!("Remove the edge between {} and {}{within}.", labels.in_prose(u), labels.in_prose(v))
                }
                Edit::AddNode => {
                    let added = labels.bare(next_number);
                    next_number += 1;
                    format!("Add a node {added} to {graph}.")
                }
                Edit::RemoveNode { node } if renumbers => {
                    next_number = next_number.saturating_sub(1);
                    format!("Remove node {node} from {graph} and renumber the nodes accordingly.")
                }
                Edit::RemoveNode { node } => format!("Remove {} from {graph}.", labels.in_prose(node)),
            }
        };
        self.operations.iter().enumerate().map(sentence).collect()
    }

    pub fn question_text(&self) -> String {
        let node = |number| self.labels().in_prose(number);
        let graph = if self.operations.is_empty() { "this graph" } else { "the final resulting graph" };
        match self.question {
            Question::NodeCount => format!("How many nodes are in {graph}?"),
            Question::EdgeCount => format!("How many edges are in {graph}?"),
            Question::NodeDegree { node: asked } => format!("What is the degree of {} in {graph}?", node(asked)),
            Question::ConnectedNodes { node: asked } => {
                format!("List all the nodes connected to {} in {graph}.", node(asked))
            }
            Question::PrintGraph if self.operations.is_empty() => format!("What is the {}?", self.printed_noun()),
            Question::PrintGraph => format!("What is the final resulting {}?", self.printed_noun()),
            Question::EdgeExistence { u, v } => format!("Is {} connected to {} in {graph}?", node(u), node(v)),
            Question::Cycle => format!("Is there a cycle in {graph}?"),
        }
    }

    pub(super) fn printed_noun(&self) -> &'static str {
        if self.encoding == Encoding::AdjacencyMatrix { "adjacency matrix" } else { "graph" }
    }

    /// The graph as this problem's encoding writes it.
    pub fn write_graph(&self, state: &NumberedGraph) -> String {
        self.encoding.write(state, self.labels())
    }
}
