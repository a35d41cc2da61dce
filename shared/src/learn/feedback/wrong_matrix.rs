//! What a matrix shows as a whole: its shape and its size.

use super::finding::{Finding, Mistake, short_list};
use crate::graph::{Matrix, NodeId};
use crate::modqa::{Problem, Trace};
use crate::wording::counted;

/// A mistake that concerns the whole matrix. Without one, the matrix is square and of the right size.
pub(super) fn whole_matrix_finding(problem: &Problem, trace: &Trace, rows: &Matrix, who: &str) -> Option<Finding> {
    let height = counted(rows.len(), "row");
    if let Some(row) = rows.iter().position(|row| row.len() != rows.len()) {
        let width = counted(rows[row].len(), "cell");
        let sentence = format!("The matrix has {height}, but row {row} has {width}. Each node has a row and a column.");
        return Some(Finding::new(Mistake::NotSquare, sentence));
    }
    if *rows == trace.start.matrix() {
        return Some(Finding::unchanged(who));
    }
    if let Some(nodes) = emptied_nodes(trace, rows) {
        let noun = if problem.has_names() {
            ""
        } else if nodes.len() == 1 {
            "node "
        } else {
            "nodes "
        };
        let nodes = short_list(nodes.into_iter().map(|id| problem.label(id)).collect())?;
        let sentence = format!(
            "The matrix still has a row and a column for {noun}{nodes}. A row of 0s is a node with no edges. \
             A removed node has no row or column at all."
        );
        return Some(Finding::new(Mistake::EmptyRow, sentence));
    }
    let size = trace.end.graph().node_count();
    let sentence = format!("The matrix has {height}, but the graph ends with {}.", counted(size, "node"));
    (rows.len() != size).then(|| Finding::new(Mistake::WrongNodes, sentence))
}

/// The ids of the removed nodes, if the matrix is the true one with a row and a column of 0s in the place of each.
fn emptied_nodes(trace: &Trace, rows: &Matrix) -> Option<Vec<u32>> {
    let end = trace.end.graph();
    let ids = 0..end.ids_issued();
    let removed: Vec<u32> = ids.clone().filter(|&id| !end.has_node(NodeId(id))).collect();
    if removed.is_empty() || rows.len() != ids.len() {
        return None;
    }
    let true_row = |u| ids.clone().map(move |v| end.weight(NodeId(u), NodeId(v)).unwrap_or_default());
    (0..).zip(rows).all(|(u, row)| true_row(u).eq(row.iter().copied())).then_some(removed)
}
