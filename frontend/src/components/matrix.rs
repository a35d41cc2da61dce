//! An adjacency matrix with its indices.

use graphmoot_core::graph::Matrix;
use graphmoot_core::modqa::WrongCell;
use leptos::prelude::*;

/// A model may write far more than any page should draw.
const MAX_SIDE: usize = 40;

#[component]
pub fn MatrixTable(
    rows: Matrix,
    caption: &'static str,
    /// The cells that a response has wrong, and the class that marks them.
    #[prop(optional)]
    marks: Option<(Vec<WrongCell>, &'static str)>,
    /// Shows all of a large matrix, as a printout must.
    #[prop(optional)]
    is_whole: bool,
) -> impl IntoView {
    let width = rows.iter().map(Vec::len).max().unwrap_or(0);
    let side = if is_whole { usize::MAX } else { MAX_SIDE };
    let (wrong_cells, wrong_class) = marks.unwrap_or_default();
    // One string is far quicker than an element for each cell. Only numbers and our own constants go into it.
    let mut html = format!("<caption>{caption}");
    if rows.len().max(width) > side {
        html += &format!(" (the first {side} of {} × {width})", rows.len());
    }
    html += "</caption><thead><tr><td class=corner>";
    for column in 0..width.min(side) {
        html += &format!("<th scope=col>{column}");
    }
    html += "<tbody>";
    for (row, values) in rows.iter().take(side).enumerate() {
        html += &format!("<tr><th scope=row>{row}");
        let wrong_in_row: Vec<&WrongCell> = wrong_cells.iter().filter(|cell| cell.row == row).take(side).collect();
        for (column, &value) in values.iter().take(side).enumerate() {
            match wrong_in_row.iter().find(|cell| cell.column == column) {
                Some(wrong) => html += &wrong_cell_html(value, wrong, wrong_class),
                None if value == 0 => html += "<td>0",
                None => html += &format!("<td class=one>{value}"),
            }
        }
    }
    view! {
        <div class="scrolls" tabindex="0">
            <table class="matrix" inner_html=html />
        </div>
    }
}

fn wrong_cell_html(value: u32, wrong: &WrongCell, class: &str) -> String {
    let WrongCell { row, column, read, expected } = wrong;
    let one = if value == 0 { "" } else { "one" };
    format!("<td class='{one} {class}' title='({row}, {column}) is {read}, and should be {expected}'>{value}")
}
