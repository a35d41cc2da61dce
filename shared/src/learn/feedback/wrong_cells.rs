//! Findings for a matrix of the right size, cell by cell.

use std::collections::BTreeSet;

use super::finding::{Finding, MOST_NAMED, Mistake, short_list};
use crate::graph::{Edit, Matrix};
use crate::modqa::{Problem, Trace, WrongCell};

/// A row and a column.
type Cell = (usize, usize);

pub(super) fn explain_cells(
    problem: &Problem,
    trace: &Trace,
    rows: &Matrix,
    wrong_cells: &[WrongCell],
    who: &str,
) -> Vec<Finding> {
    let named = named_cells(problem, trace);
    let wrong: BTreeSet<Cell> = wrong_cells.iter().map(|cell| (cell.row, cell.column)).collect();
    let ids = trace.end.graph().nodes();
    let is_added = |row: usize| !trace.start.graph().has_node(ids[row]);
    let mut findings = Vec::new();
    let mut unexplained = Vec::new();
    for &WrongCell { row, column, expected, .. } in wrong_cells {
        // A mistake in both of an edge's cells is told once.
        if row > column && wrong.contains(&(column, row)) {
            continue;
        }
        let is_named = named.contains(&(row, column));
        if !is_named && let Some((wanted_row, wanted_column)) = intended_cell((row, column), &named, &wrong) {
            let who = who.to_lowercase();
            let sentence =
                format!("({row}, {column}) is next to the cell {who} wanted, ({wanted_row}, {wanted_column}).");
            findings.push(Finding::new(Mistake::NextCell, sentence));
        } else if is_named && rows[column][row] == expected {
            let sentence = format!("{who} changed ({column}, {row}) but not ({row}, {column}). An edge has two cells.");
            findings.push(Finding::new(Mistake::OneSided, sentence));
        } else if !is_named && (is_added(row) || is_added(column)) {
            let sentence = format!("({row}, {column}) should be 0. An added node starts with no edges.");
            findings.push(Finding::new(Mistake::ConnectedNewNode, sentence));
        } else {
            unexplained.push(format!("({row}, {column}) should be {expected}"));
        }
    }
    findings.dedup_by_key(|finding| finding.mistake);
    findings.truncate(MOST_NAMED);
    if let Some(cells) = short_list(unexplained) {
        findings.push(Finding::new(Mistake::WrongEdges, format!("{cells}.")));
    }
    findings
}

/// The cells of the final matrix that edge operations name.
fn named_cells(problem: &Problem, trace: &Trace) -> BTreeSet<Cell> {
    let mut state = trace.start.clone();
    let ids = trace.end.graph().nodes();
    let mut cells = BTreeSet::new();
    for &edit in &problem.operations {
        let final_row = |number| ids.binary_search(&state.id(number).ok()?).ok();
        if let Edit::AddEdge { u, v, .. } | Edit::RemoveEdge { u, v } = edit
            && let Some(u) = final_row(u)
            && let Some(v) = final_row(v)
        {
            cells.extend([(u, v), (v, u)]);
        }
        let _ = state.apply(edit);
    }
    cells
}

/// The named cell beside a stray one that was probably meant: best one that is wrong too, and then the nearest.
fn intended_cell((row, column): Cell, named: &BTreeSet<Cell>, wrong: &BTreeSet<Cell>) -> Option<Cell> {
    let is_beside = |other: &Cell| other.0.abs_diff(row).max(other.1.abs_diff(column)) == 1;
    let distance = |other: &Cell| other.0.abs_diff(row) + other.1.abs_diff(column);
    named.iter().copied().filter(is_beside).min_by_key(|other| (!wrong.contains(other), distance(other)))
}
