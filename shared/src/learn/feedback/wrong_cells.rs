//! What a matrix of the right size shows, cell by cell.

use std::collections::BTreeSet;

use super::finding::{Finding, Mistake, short_list};
use crate::graph::{Matrix, NodeId, Weight};
use crate::modqa::{Problem, Trace, WrongCell};

/// A row and a column.
type Cell = [usize; 2];

struct Comparison<'a> {
    trace: &'a Trace,
    rows: &'a Matrix,
    ids: Vec<NodeId>,
    labels: Vec<String>,
    wrong: BTreeSet<Cell>,
    /// The cells that the operations name, or that end with a new value.
    changed: BTreeSet<Cell>,
    who: &'a str,
}

/// Each kind of mistake is explained at its first cell, and all other wrong cells are listed.
pub(super) fn cell_findings(
    problem: &Problem,
    trace: &Trace,
    rows: &Matrix,
    wrong_cells: &[WrongCell],
    who: &str,
) -> Vec<Finding> {
    let comparison = Comparison {
        trace,
        rows,
        ids: trace.end.graph().nodes(),
        labels: problem.row_labels(&trace.end),
        wrong: wrong_cells.iter().map(|cell| [cell.row, cell.column]).collect(),
        changed: changed_cells(problem, trace),
        who,
    };
    let mut findings: Vec<Finding> = Vec::new();
    let mut listed = Vec::new();
    for cell in wrong_cells {
        // A mistake in both of an edge's cells is told once.
        if !problem.kind().directed && cell.row > cell.column && comparison.wrong.contains(&[cell.column, cell.row]) {
            continue;
        }
        match comparison.explain(cell) {
            Some(finding) if findings.iter().all(|other| other.mistake != finding.mistake) => findings.push(finding),
            _ => listed.push(cell),
        }
    }
    findings.sort_by_key(|finding| finding.mistake);
    let has_only_wrong_weights =
        problem.kind().weighted && listed.iter().all(|cell| !cell.read.is_zero() && !cell.expected.is_zero());
    let mistake = if has_only_wrong_weights { Mistake::WrongWeights } else { Mistake::WrongEdges };
    if let Some(cells) = short_list(listed.into_iter().map(|cell| comparison.correction(cell)).collect()) {
        findings.push(Finding::new(mistake, format!("Cell {cells}.")));
    }
    findings
}

impl Comparison<'_> {
    fn name(&self, [row, column]: Cell) -> String {
        format!("({}, {})", self.labels[row], self.labels[column])
    }

    fn correction(&self, cell: &WrongCell) -> String {
        format!("{} should be {}", self.name([cell.row, cell.column]), cell.expected)
    }

    fn explain(&self, wrong: &WrongCell) -> Option<Finding> {
        let &WrongCell { row, column, read, expected } = wrong;
        let start = self.trace.start.graph();
        let kind = start.kind();
        let at_start = start.weight(self.ids[row], self.ids[column]).unwrap_or_default();
        if !kind.directed && read == at_start && self.rows[column][row] == expected {
            let [done, missed] = [[column, row], [row, column]].map(|cell| self.name(cell));
            let sentence = format!("{} changed {done} but not {missed}. An edge has two cells.", self.who);
            return Some(Finding::new(Mistake::OneSided, sentence));
        }
        let is_stray = !self.changed.contains(&[row, column]);
        let is_of_new_node = !start.has_node(self.ids[row]) || !start.has_node(self.ids[column]);
        let (mistake, reason) = if row == column {
            (Mistake::Loop, "No node has an edge to itself.".to_owned())
        } else if !kind.weighted && !read.is_zero() && read != Weight::ONE {
            (Mistake::NotZeroOrOne, "In a graph without weights, every cell is 0 or 1.".to_owned())
        } else if is_stray && let Some(neighbour) = self.changed_neighbour([row, column]) {
            (Mistake::NextCell, format!("It is next to {}, which the operations change.", self.name(neighbour)))
        } else if is_stray && is_of_new_node {
            (Mistake::ConnectedNewNode, "A new node has only the edges that the operations give it.".to_owned())
        } else {
            return None;
        };
        Some(Finding::new(mistake, format!("Cell {}. {reason}", self.correction(wrong))))
    }

    /// A changed cell among the eight around this one: best one that is wrong too, and then the nearest.
    fn changed_neighbour(&self, [row, column]: Cell) -> Option<Cell> {
        let around = |index: usize| index.saturating_sub(1)..=index + 1;
        let cells = around(row).flat_map(|row| around(column).map(move |column| [row, column]));
        let distance = |other: &Cell| other[0].abs_diff(row) + other[1].abs_diff(column);
        cells.filter(|cell| self.changed.contains(cell)).min_by_key(|cell| (!self.wrong.contains(cell), distance(cell)))
    }
}

fn changed_cells(problem: &Problem, trace: &Trace) -> BTreeSet<Cell> {
    let [start, end] = [trace.start.graph(), trace.end.graph()];
    let mut edges = [start.edges(), end.edges()].concat();
    edges.retain(|&[u, v]| start.weight(u, v) != end.weight(u, v));
    let mut state = trace.start.clone();
    for &edit in &problem.operations {
        if let Some([Ok(u), Ok(v)]) = edit.edge().map(|ends| ends.map(|end| state.id(end))) {
            edges.push([u, v]);
        }
        // The problem has been solved, so no edit can fail.
        let _ = state.apply(edit);
    }
    let ids = end.nodes();
    let mut cells = BTreeSet::new();
    for ends in edges {
        let [Ok(row), Ok(column)] = ends.map(|id| ids.binary_search(&id)) else { continue };
        cells.insert([row, column]);
        if !end.kind().directed {
            cells.insert([column, row]);
        }
    }
    cells
}
