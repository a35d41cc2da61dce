//! Answers in words: worked ones for chain-of-thought prompts, and short ones.

use super::encoding::Encoding;
use super::problem::{Answer, Problem, Question, Trace};
use crate::graph::{Edit, NodeNumber};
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
        let opening = if self.operations.is_empty() {
            "The".to_owned()
        } else {
            format!("After {}, the resulting", listed(&self.steps_taken(trace)))
        };
        let shown =
            format!("{opening} {} is as defined below:\n\n{}", self.printed_noun(), self.write_graph(&trace.end));
        match self.conclusion(trace) {
            Some(conclusion) => format!("{shown}\n\n{conclusion}"),
            None => shown,
        }
    }

    fn steps_taken(&self, trace: &Trace) -> Vec<String> {
        let mut state = trace.start.clone();
        let mut follows_edge_edit = false;
        let mut steps = Vec::new();
        for &edit in &self.operations {
            steps.push(if self.encoding == Encoding::AdjacencyMatrix {
                step_on_matrix(edit, state.next_number(), follows_edge_edit)
            } else {
                self.step_in_words(edit, state.next_number())
            });
            follows_edge_edit = matches!(edit, Edit::AddEdge { .. } | Edit::RemoveEdge { .. });
            // The problem has been solved, so no edit can fail.
            let _ = state.apply(edit);
        }
        steps
    }

    fn step_in_words(&self, edit: Edit, next_number: NodeNumber) -> String {
        let name = |number| self.labels().in_prose(number);
        match edit {
            Edit::AddEdge { u, v } => format!("adding an edge between {} and {}", name(u), name(v)),
            Edit::RemoveEdge { u, v } => format!("removing the edge between {} and {}", name(u), name(v)),
            Edit::AddNode => format!("adding {} with no edges", name(next_number)),
            Edit::RemoveNode { node } => format!("removing {} with its edges", name(node)),
        }
    }

    /// A right answer without its steps.
    pub(crate) fn short_answer(&self, trace: &Trace) -> String {
        self.conclusion(trace).unwrap_or_else(|| self.write_graph(&trace.end))
    }

    /// The sentence that answers the question, unless the answer is the graph itself.
    pub(crate) fn conclusion(&self, trace: &Trace) -> Option<String> {
        let labels = self.labels();
        let neighbours_of = |asked| {
            let neighbours = labels.all(trace.end.neighbours(asked).unwrap_or_default());
            if neighbours.is_empty() {
                format!("{} is not connected to any other node", labels.in_prose(asked))
            } else {
                format!("{} is connected to {}", labels.in_prose(asked), listed(&neighbours))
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

    /// Briefly, for a page. A long list is cut short.
    pub fn answer_in_words(&self, answer: &Answer) -> String {
        const MAX_LISTED: usize = 60;
        match answer {
            Answer::YesNo(true) => "yes".to_owned(),
            Answer::YesNo(false) => "no".to_owned(),
            Answer::Count(count) => count.to_string(),
            Answer::Nodes(nodes) if nodes.is_empty() => "none".to_owned(),
            Answer::Nodes(nodes) => {
                let mut shown = self.labels().all(nodes.iter().copied().take(MAX_LISTED));
                if nodes.len() > MAX_LISTED {
                    shown.push("…".to_owned());
                }
                shown.join(", ")
            }
            Answer::Graph { nodes, edges } => {
                format!("{} and {}", counted(nodes.len(), "node"), counted(edges.len(), "edge"))
            }
        }
    }
}

fn step_on_matrix(edit: Edit, next_number: NodeNumber, follows_edge_edit: bool) -> String {
    // A run of edge edits shares one verb.
    let verb = if follows_edge_edit { "" } else { "changing " };
    match edit {
        Edit::AddEdge { u, v } => format!("{verb}both entries [{u}, {v}] and [{v}, {u}] from 0 to 1"),
        Edit::RemoveEdge { u, v } => format!("{verb}both entries [{u}, {v}] and [{v}, {u}] from 1 to 0"),
        Edit::AddNode => format!("appending a row and a column of zeros for node {next_number}"),
        Edit::RemoveNode { node } => format!("deleting row {node} and column {node}"),
    }
}
