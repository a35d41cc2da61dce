//! The matrix that a learner is working on. It is read from the answer's text, which each change rewrites.

use graphmoot_core::graph::{Matrix, Weight};
use graphmoot_core::learn::{MAX_CHANGES, MAX_NODES};
use graphmoot_core::modqa::write_matrix;
use leptos::prelude::*;

use super::answer::Answer;

const MAX_SIDE: usize = MAX_NODES as usize + MAX_CHANGES;

#[derive(Clone, Copy)]
pub struct MatrixDraft {
    pub answer: Answer,
    pub rows: Memo<Matrix>,
    /// The text has no headings, so the rows' names are kept here while the learner deletes and adds rows.
    names: RwSignal<Vec<String>>,
}

impl MatrixDraft {
    pub fn new(answer: Answer) -> Self {
        let rows = Memo::new(move |_| {
            let verdict = answer.verdict.read();
            let rows = verdict.as_ref().and_then(|verdict| verdict.read.as_ref()?.value.as_matrix());
            let cut = |row: &Vec<Weight>| row.iter().copied().take(MAX_SIDE).collect();
            rows.into_iter().flatten().take(MAX_SIDE).map(cut).collect()
        });
        Self { answer, rows, names: RwSignal::new(Vec::new()) }
    }

    /// For rows and columns alike. A matrix that was typed gets the names of the first or the final graph, if it has
    /// the size of either.
    pub fn headings(self) -> Vec<String> {
        let rows = self.rows.read();
        let side = rows.iter().map(Vec::len).fold(rows.len(), usize::max);
        let problem = self.answer.problem.read_value();
        let mut candidates = Vec::new();
        if let Some(trace) = self.answer.trace.read_value().as_ref().filter(|_| problem.has_names()) {
            if self.answer.typed.get().is_some() {
                candidates = vec![self.names.get(), problem.row_labels(&trace.end)];
            }
            candidates.push(problem.row_labels(&trace.start));
        }
        let names = candidates.into_iter().find(|names| names.len() == side);
        names.unwrap_or_else(|| (0..side).map(|row| row.to_string()).collect())
    }

    pub fn cell(self, [row, column]: [usize; 2]) -> Option<Weight> {
        self.rows.read().get(row)?.get(column).copied()
    }

    pub fn set_cells(self, cells: &[[usize; 2]], value: Weight) {
        let mut rows = self.rows.get();
        for &[row, column] in cells {
            if let Some(cell) = rows.get_mut(row).and_then(|cells| cells.get_mut(column)) {
                *cell = value;
            }
        }
        self.write(&rows, self.headings());
    }

    pub fn add_row_and_column(self) {
        let mut rows = self.rows.get();
        for row in &mut rows {
            row.push(Weight::ZERO);
        }
        rows.push(vec![Weight::ZERO; rows.len() + 1]);
        let mut headings = self.headings();
        headings.push(self.next_name(&headings));
        self.write(&rows, headings);
    }

    pub fn delete_row_and_column(self, index: usize) {
        let mut rows = self.rows.get();
        for row in &mut rows {
            remove_if_there(row, index);
        }
        remove_if_there(&mut rows, index);
        let mut headings = self.headings();
        remove_if_there(&mut headings, index);
        self.write(&rows, headings);
    }

    /// The first node that the operations add after those that have their rows already.
    fn next_name(self, headings: &[String]) -> String {
        let problem = self.answer.problem.read_value();
        let added = (problem.graph.nodes..problem.nodes_ever()).map(|node| problem.label(node));
        added.rev().take_while(|name| !headings.contains(name)).last().unwrap_or_else(|| "?".to_owned())
    }

    fn write(self, rows: &Matrix, headings: Vec<String>) {
        if !rows.is_empty() {
            self.names.set(headings);
            self.answer.typed.set(Some(write_matrix(rows)));
        }
    }
}

fn remove_if_there<T>(values: &mut Vec<T>, index: usize) {
    if index < values.len() {
        values.remove(index);
    }
}
