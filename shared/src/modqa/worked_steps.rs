//! What a worked answer says that it did at each step.

use super::encoding::Encoding;
use super::labels::Labels;
use super::problem::{Problem, Trace};
use super::task_text::ends_in_words;
use crate::graph::{Edit, NodeNumber, NumberedGraph, Weight};

impl Problem {
    pub(super) fn steps_taken(&self, trace: &Trace) -> Vec<String> {
        let goes_by_cells = self.encoding == Encoding::AdjacencyMatrix && !self.has_names();
        let mut state = trace.start.clone();
        let mut follows_cell_edit = false;
        let mut steps = Vec::new();
        for (done, &edit) in self.operations.iter().enumerate() {
            steps.push(if goes_by_cells {
                step_on_matrix(edit, &state, follows_cell_edit)
            } else {
                step_in_words(edit, &state, self.labels_after(done))
            });
            follows_cell_edit = matches!(edit, Edit::AddEdge { .. } | Edit::RemoveEdge { .. } | Edit::SetWeight { .. });
            // The problem has been solved, so no edit can fail.
            let _ = state.apply(edit);
        }
        steps
    }
}

fn step_in_words(edit: Edit, before: &NumberedGraph, labels: Labels) -> String {
    let name = |number| labels.in_prose(number);
    let ends = |u, v| ends_in_words(before.kind(), labels, [u, v]);
    match edit {
        Edit::AddEdge { u, v, weight } if before.kind().weighted => {
            format!("adding an edge of weight {} {}", weight.unwrap_or(Weight::ONE), ends(u, v))
        }
        Edit::AddEdge { u, v, .. } => format!("adding an edge {}", ends(u, v)),
        Edit::RemoveEdge { u, v } => format!("removing the edge {}", ends(u, v)),
        Edit::AddNode => format!("adding {} with no edges", name(before.next_number())),
        Edit::RemoveNode { node } => format!("removing {} with its edges", name(node)),
        Edit::ContractEdge { u, v } => format!("merging {} into {}", name(v), name(u)),
        Edit::SubdivideEdge { u, v } => {
            format!("adding {} in the middle of the edge {}", name(before.next_number()), ends(u, v))
        }
        Edit::ReverseEdge { u, v } => format!("reversing the edge {}", ends(u, v)),
        Edit::SetWeight { u, v, weight } => format!("replacing the weight of the edge {} with {weight}", ends(u, v)),
    }
}

fn step_on_matrix(edit: Edit, before: &NumberedGraph, follows_cell_edit: bool) -> String {
    // A run of such edits shares one verb.
    let verb = if follows_cell_edit { "" } else { "changing " };
    let entries = |u: NodeNumber, v: NodeNumber| {
        if before.kind().directed {
            format!("entry [{u}, {v}]")
        } else {
            format!("both entries [{u}, {v}] and [{v}, {u}]")
        }
    };
    let change = |u, v, new: Weight| {
        format!("{verb}{} from {} to {new}", entries(u, v), before.weight(u, v).unwrap_or_default())
    };
    let added = before.next_number();
    match edit {
        Edit::AddEdge { u, v, weight } => change(u, v, weight.unwrap_or(Weight::ONE)),
        Edit::RemoveEdge { u, v } => change(u, v, Weight::ZERO),
        Edit::SetWeight { u, v, weight } => change(u, v, weight),
        Edit::AddNode => format!("appending a row and a column of zeros for node {added}"),
        Edit::RemoveNode { node } => format!("deleting row {node} and column {node}"),
        Edit::ContractEdge { u, v } => {
            format!("merging row and column {v} into row and column {u} and then deleting them")
        }
        Edit::SubdivideEdge { u, v } => format!(
            "appending a row and a column for node {added} and moving the {} in {} to {} and to {}",
            before.weight(u, v).unwrap_or_default(),
            entries(u, v),
            entries(u, added),
            entries(added, v),
        ),
        Edit::ReverseEdge { u, v } => format!("swapping entries [{u}, {v}] and [{v}, {u}]"),
    }
}
