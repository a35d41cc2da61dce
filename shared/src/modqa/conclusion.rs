//! The sentence that ends a worked answer.

use super::problem::{Problem, Trace};
use super::question::{Answer, Question};
use super::task_text::ends_in_words;
use crate::graph::{NoPath, NodeNumber, NumberedGraph};
use crate::wording::{counted, listed};

impl Problem {
    /// The sentence that answers the question, unless the answer is the graph itself.
    pub(crate) fn conclusion(&self, trace: &Trace) -> Option<String> {
        let labels = self.final_labels();
        let graph = trace.end.graph();
        let directed = graph.kind().directed;
        let answer = self.answer_in_words(&trace.answer);
        let nodes = counted(graph.node_count(), "node");
        let edges = counted(graph.edge_count(), "edge");
        let neighbours_of = |node| self.neighbours_in_words(trace, node);
        let incoming = |node| Some(counted(trace.end.in_degree(node).ok()?, "incoming edge"));
        let outgoing = |node| Some(counted(trace.end.out_degree(node).ok()?, "outgoing edge"));
        Some(match self.question {
            Question::PrintGraph => return None,
            Question::NodeCount => format!("So the graph has {nodes}."),
            Question::EdgeCount => format!("Counting each edge once, the graph has {edges}."),
            Question::ConnectedNodes { node } => format!("So {}.", neighbours_of(node)),
            Question::NodeDegree { node } if directed => {
                let asked = labels.in_prose(node);
                format!("Here {asked} has {} and {}, so its degree is {answer}.", incoming(node)?, outgoing(node)?)
            }
            Question::NodeDegree { node } => format!("Here {}, so its degree is {answer}.", neighbours_of(node)),
            Question::InDegree { node } => {
                format!("Here {} has {}, so its in-degree is {answer}.", labels.in_prose(node), incoming(node)?)
            }
            Question::OutDegree { node } => format!("Here {}, so its out-degree is {answer}.", neighbours_of(node)),
            Question::EdgeExistence { u, .. } => format!("Here {}, so the answer is {answer}.", neighbours_of(u)),
            Question::Cycle if directed && trace.answer == Answer::YesNo(true) => {
                "Following the edges in their directions can lead back to the start, so the answer is yes.".to_owned()
            }
            Question::Cycle if directed => {
                "Following the edges in their directions never leads back to the start, so the answer is no.".to_owned()
            }
            Question::Cycle => format!(
                "A graph with {nodes} in {} has a cycle if it has more than {}. This one has {edges}, so the answer is \
                 {answer}.",
                counted(graph.component_count(), "component"),
                counted(graph.node_count() - graph.component_count(), "edge"),
            ),
            Question::EdgeWeight { u, v } => {
                let ends = ends_in_words(graph.kind(), labels, [u, v]);
                match trace.end.weight(u, v) {
                    Some(weight) => format!("So the weight of the edge {ends} is {weight}."),
                    None => format!("There is no edge {ends}, so the answer is 0."),
                }
            }
            Question::ComponentCount => {
                format!("So the graph has {}.", counted(graph.component_count(), "connected component"))
            }
            Question::BridgeCount => format!("So the graph has {}.", counted(graph.bridges().len(), "bridge")),
            Question::ShortestPath { u, v } => self.path_in_words(&trace.end, [u, v])?,
        })
    }

    fn path_in_words(&self, end: &NumberedGraph, [u, v]: [NodeNumber; 2]) -> Option<String> {
        let ends = ends_in_words(end.kind(), self.final_labels(), [u, v]);
        Some(match end.graph().shortest_path(end.id(u).ok()?, end.id(v).ok()?) {
            Ok(path) => {
                let nodes = self.final_labels().all(path.nodes.iter().filter_map(|&id| end.number(id)));
                format!("A shortest path {ends} is {}, so the length is {}.", nodes.join(" -> "), path.length)
            }
            Err(NoPath::Unreachable) => format!("So there is no path {ends}."),
            Err(NoPath::NegativeCycle) => {
                format!("Repeating edges makes a path {ends} ever shorter, so there is no shortest path.")
            }
        })
    }

    fn neighbours_in_words(&self, trace: &Trace, node: NodeNumber) -> String {
        let labels = self.final_labels();
        let neighbours = labels.all(trace.end.neighbours(node).unwrap_or_default());
        let node = labels.in_prose(node);
        match (neighbours.len(), self.kind().directed) {
            (0, false) => format!("{node} is not connected to any other node"),
            (_, false) => format!("{node} is connected to {}", listed(&neighbours)),
            (0, true) => format!("{node} has no outgoing edges"),
            (1, true) => format!("{node} has an edge to {}", listed(&neighbours)),
            (_, true) => format!("{node} has edges to {}", listed(&neighbours)),
        }
    }
}
