//! Worked examples for chain-of-thought prompts.

use super::{Answer, Encoding, Problem, Question, Trace};
use crate::graph::Edit;
use crate::wording::{counted, listed};

impl Problem {
    /// The problem with its reasoned answer, ready to stand before another prompt.
    pub(super) fn worked_example(&self, trace: &Trace) -> String {
        let request = match self.question {
            Question::PrintGraph if !self.operations.is_empty() => {
                format!(" Write out the entire final resulting {}.", self.printed_noun())
            }
            _ => String::new(),
        };
        let graph = self.encoding.introduce(&trace.start, self.labels());
        format!("{graph}{}{request}\n\nA: {}\n\n", self.task_text(&trace.start), self.worked_answer(trace))
    }

    /// A right answer in the style of the worked examples.
    pub fn worked_answer(&self, trace: &Trace) -> String {
        let opening = match self.operations.as_slice() {
            [] => "The".to_owned(),
            _ => format!("After {}, the resulting", listed(&self.steps_taken(trace))),
        };
        let shown =
            format!("{opening} {} is as defined below:\n\n{}", self.printed_noun(), self.write_graph(&trace.end));
        match self.conclusion(trace) {
            Some(conclusion) => format!("{shown}\n\n{conclusion}"),
            None => shown,
        }
    }

    fn steps_taken(&self, trace: &Trace) -> Vec<String> {
        let node = |number| self.labels().in_prose(number);
        let is_matrix = self.encoding == Encoding::AdjacencyMatrix;
        let mut state = trace.start.clone();
        let mut follows_edge_edit = false;
        let step = |&edit: &Edit| {
            let verb = if follows_edge_edit { "" } else { "changing " };
            follows_edge_edit = matches!(edit, Edit::AddEdge { .. } | Edit::RemoveEdge { .. });
            let added = state.next_number();
            let _ = state.apply(edit);
            match (edit, is_matrix) {
                (Edit::AddEdge { u, v }, true) => format!("{verb}both entries [{u}, {v}] and [{v}, {u}] from 0 to 1"),
                (Edit::RemoveEdge { u, v }, true) => {
                    format!("{verb}both entries [{u}, {v}] and [{v}, {u}] from 1 to 0")
                }
                (Edit::AddNode, true) => format!("appending a row and a column of zeros for node {added}"),
                (Edit::RemoveNode { node }, true) => format!("deleting row {node} and column {node}"),
                (Edit::AddEdge { u, v }, false) => format!("adding an edge between {} and {}", node(u), node(v)),
                (Edit::RemoveEdge { u, v }, false) => format!("removing the edge between {} and {}", node(u), node(v)),
                (Edit::AddNode, false) => format!("adding {} with no edges", node(added)),
                (Edit::RemoveNode { node: gone }, false) => format!("removing {} with its edges", node(gone)),
            }
        };
        self.operations.iter().map(step).collect()
    }

    /// The sentence that answers the question, unless the answer is the graph itself.
    pub(crate) fn conclusion(&self, trace: &Trace) -> Option<String> {
        let labels = self.labels();
        let neighbours_of = |asked| {
            let neighbours = labels.all(trace.end.neighbours(asked).unwrap_or_default());
            match neighbours.len() {
                0 => format!("{} is not connected to any other node", labels.in_prose(asked)),
                _ => format!("{} is connected to {}", labels.in_prose(asked), listed(&neighbours)),
            }
        };
        let graph = trace.end.graph();
        let yes_no = if trace.answer == Answer::YesNo(true) { "yes" } else { "no" };
        let nodes = counted(graph.node_count(), "node");
        let edges = counted(graph.edge_count(), "edge");
        Some(match self.question {
            Question::PrintGraph => return None,
            Question::NodeCount => format!("So the graph has {nodes}."),
            Question::EdgeCount => format!("Counting each edge once, the graph has {edges}."),
            Question::ConnectedNodes { node } => format!("So {}.", neighbours_of(node)),
            Question::NodeDegree { node } => {
                format!("Here {}, so its degree is {}.", neighbours_of(node), trace.end.neighbours(node).ok()?.len())
            }
            Question::EdgeExistence { u, .. } => format!("Here {}, so the answer is {yes_no}.", neighbours_of(u)),
            Question::Cycle => format!(
                "A graph with {nodes} in {} has a cycle if it has more than {}. This one has {edges}, so the answer is \
                 {yes_no}.",
                counted(graph.component_count(), "component"),
                counted(graph.node_count() - graph.component_count(), "edge"),
            ),
        })
    }
}

impl Problem {
    /// Briefly, for a page. A long list is cut short.
    pub fn answer_in_words(&self, answer: &Answer) -> String {
        const MAX_LISTED: usize = 60;
        match answer {
            Answer::YesNo(is_yes) => if *is_yes { "yes" } else { "no" }.to_owned(),
            Answer::Count(count) => count.to_string(),
            Answer::Nodes(nodes) if nodes.is_empty() => "none".to_owned(),
            Answer::Nodes(nodes) => {
                let shown = nodes.iter().take(MAX_LISTED).map(|&node| self.label(node));
                shown.chain((nodes.len() > MAX_LISTED).then(|| "…".to_owned())).collect::<Vec<_>>().join(", ")
            }
            Answer::Graph { nodes, edges } => {
                format!("{} and {}", counted(nodes.len(), "node"), counted(edges.len(), "edge"))
            }
        }
    }
}
