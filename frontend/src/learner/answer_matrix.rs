//! Lets the learner click an answer into a matrix. The matrix is read from the answer's text, which a click rewrites.

use graphmoot_core::graph::{Matrix, Weight};
use graphmoot_core::learn::{Diff, FrameNode, MAX_CHANGES, MAX_NODES};
use graphmoot_core::modqa::write_matrix;
use leptos::prelude::*;

use super::answer::Answer;
use crate::board::{Cell, Cells, Grid, GridEdits};
use crate::components::{Binding, Select, button, checkbox, hint};

const MAX_SIDE: usize = MAX_NODES as usize + MAX_CHANGES;

fn rows_of(answer: Answer) -> Matrix {
    let verdict = answer.verdict.read();
    let Some(rows) = verdict.as_ref().and_then(|verdict| verdict.read.as_ref()?.value.as_matrix()) else {
        return Matrix::new();
    };
    rows.iter().take(MAX_SIDE).map(|row| row.iter().copied().take(MAX_SIDE).collect()).collect()
}

fn set_rows(answer: Answer, rows: &Matrix) {
    if !rows.is_empty() {
        answer.typed.set(Some(write_matrix(rows)));
    }
}

fn cell_mut<T>(rows: &mut [Vec<T>], row: usize, column: usize) -> Option<&mut T> {
    rows.get_mut(row)?.get_mut(column)
}

fn flip(answer: Answer, [row, column]: [usize; 2], flips_both: bool) {
    let mut rows = rows_of(answer);
    let value = Weight::from(u32::from(cell_mut(&mut rows, row, column).is_some_and(|cell| cell.is_zero())));
    if let Some(cell) = cell_mut(&mut rows, row, column) {
        *cell = value;
    }
    if flips_both && let Some(mirrored) = cell_mut(&mut rows, column, row) {
        *mirrored = value;
    }
    set_rows(answer, &rows);
}

fn add_row_and_column(answer: Answer) {
    let mut rows = rows_of(answer);
    for row in &mut rows {
        row.push(Weight::ZERO);
    }
    rows.push(vec![Weight::ZERO; rows.len() + 1]);
    set_rows(answer, &rows);
}

fn delete_row_and_column(answer: Answer, index: usize) {
    let mut rows = rows_of(answer);
    for row in &mut rows {
        if index < row.len() {
            row.remove(index);
        }
    }
    if index < rows.len() {
        rows.remove(index);
    }
    set_rows(answer, &rows);
}

fn cells_of(answer: Answer) -> Cells {
    let plain_row =
        |row: &Vec<Weight>| row.iter().map(|value| Cell { value: value.to_f64() as u32, class: "" }).collect();
    let mut rows: Vec<Vec<Cell>> = rows_of(answer).iter().map(plain_row).collect();
    let true_size = answer.problem.read_value().solve().map_or(0, |trace| trace.end.graph().node_count());
    // In a matrix of the wrong size, cells are not worth comparing.
    if let Some(verdict) = answer.checked_verdict()
        && rows.len() == true_size
    {
        for wrong in verdict.wrong_cells {
            if let Some(cell) = cell_mut(&mut rows, wrong.row, wrong.column) {
                cell.class = "wrong";
            }
        }
    }
    let heading = |index: u32| FrameNode { key: index, label: index.to_string(), was: None, diff: Diff::Kept };
    let side = rows.iter().map(Vec::len).fold(rows.len(), usize::max);
    Cells { headings: (0..side as u32).map(heading).collect(), rows, is_odd_step: false }
}

pub fn matrix_editor(answer: Answer) -> AnyView {
    let flips_both = RwSignal::new(false);
    let pointed_at = RwSignal::new(None);
    let edits = GridEdits {
        on_flip: Callback::new(move |cell| flip(answer, cell, flips_both.get())),
        on_delete: Callback::new(move |row| delete_row_and_column(answer, row)),
    };
    let grid = Grid {
        name: "Your matrix",
        cells: Memo::new(move |_| cells_of(answer)),
        highlighted: Signal::derive(move || pointed_at.get().filter(|_| flips_both.get())),
        on_point: Callback::new(move |cell| pointed_at.set(cell)),
        edits: Some(edits),
    };
    let mirror_option = checkbox("Flip both of an edge's cells", flips_both.into());
    view! { <div class="pane">{hint("Click cells to flip them")} {grid.view()} {mirror_option}</div> }.into_any()
}

pub fn matrix_tools(answer: Answer) -> AnyView {
    let size = Memo::new(move |_| rows_of(answer).len());
    let chosen = RwSignal::new(0);
    let row = Binding::new(move || chosen.get().min(size.get().saturating_sub(1)), move |row| chosen.set(row));
    let options = Memo::new(move |_| (0..size.get()).map(|row| (row, row.to_string())).collect::<Vec<_>>());
    view! {
        <div class="row fields tight">
            <Select label="Row" value=row options />
            {button("Delete row and column", move || delete_row_and_column(answer, row.get()))}
            {button("Add row and column", move || add_row_and_column(answer))}
        </div>
    }
    .into_any()
}
