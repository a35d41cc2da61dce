//! A small picture of a whole large matrix, with a frame round the part that the table shows.

use std::fmt::Write;
use std::ops::Range;

use leptos::prelude::*;
use web_sys::MouseEvent;

use super::cells::{CellMark, Cells, WINDOW_SIZE};
use crate::browser::current_target;

/// A path with a unit square for each cell that is not 0.
fn ones_path(cells: &Cells) -> String {
    let mut path = String::new();
    for (row, row_cells) in cells.rows.iter().enumerate() {
        for (column, cell) in row_cells.iter().enumerate() {
            if !cell.value.is_zero() {
                let _ = write!(path, "M{column} {row}h1v1h-1z");
            }
        }
    }
    path
}

/// A path with a dot for each cell that is marked as wrong, so that one outside the window can be found.
fn wrong_path(cells: &Cells) -> String {
    let mut path = String::new();
    for (row, row_cells) in cells.rows.iter().enumerate() {
        for (column, _) in row_cells.iter().enumerate().filter(|(_, cell)| cell.mark == Some(CellMark::Wrong)) {
            let _ = write!(path, "M{column}.5 {row}.5h0");
        }
    }
    path
}

pub fn minimap(
    cells: Memo<Cells>,
    highlighted: Signal<Option<[usize; 2]>>,
    windows: Memo<[Range<usize>; 2]>,
    on_click: impl Fn([usize; 2]) + 'static,
) -> AnyView {
    let size = Memo::new(move |_| cells.read().headings.len());
    let dots = move || {
        let [row, column] = highlighted.get()?;
        let mirrored = if cells.read().is_mirrored { format!("M{row}.5 {column}.5h0") } else { String::new() };
        Some(format!("M{column}.5 {row}.5h0{mirrored}"))
    };
    let frame = move || {
        let [rows, columns] = windows.get();
        format!("M{} {}h{WINDOW_SIZE}v{WINDOW_SIZE}h-{WINDOW_SIZE}z", columns.start, rows.start)
    };
    let click = move |event: MouseEvent| {
        let Some(map) = current_target(&event) else { return };
        let bounds = map.get_bounding_client_rect();
        let index_at = |pixels: f64| ((pixels / bounds.width() * size.get() as f64) as usize).min(size.get() - 1);
        let row = index_at(f64::from(event.client_y()) - bounds.top());
        let column = index_at(f64::from(event.client_x()) - bounds.left());
        on_click([row, column]);
    };
    view! {
        <svg
            class="matrix-map"
            viewBox=move || format!("0 0 {0} {0}", size.get())
            role="img"
            aria-label="The whole matrix. Click a part to see it in the table."
            on:click=click
        >
            <path d=move || ones_path(&cells.read()) />
            <path class="lit wrong" d=move || wrong_path(&cells.read()) />
            <path class="window" d=frame />
            <path class="lit" d=dots />
        </svg>
    }
    .into_any()
}
