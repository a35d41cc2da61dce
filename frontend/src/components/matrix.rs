//! An adjacency matrix with its indices.

use std::fmt::Write;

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
    /// For paper, where a part is no use.
    #[prop(optional)]
    is_whole: bool,
) -> impl IntoView {
    let width = rows.iter().map(Vec::len).max().unwrap_or(0);
    let side = if is_whole { usize::MAX } else { MAX_SIDE };
    let (wrong_cells, mark) = marks.unwrap_or_default();
    // One string is far quicker than an element for each cell. Only numbers and our own constants go into it.
    let mut html = format!("<caption>{caption}");
    if rows.len().max(width) > side {
        let _ = write!(html, " (the first {side} of {} × {width})", rows.len());
    }
    html += "</caption><thead><tr><td class=corner>";
    (0..width.min(side)).for_each(|column| _ = write!(html, "<th scope=col>{column}"));
    html += "<tbody>";
    for (row, cells) in rows.iter().take(side).enumerate() {
        let _ = write!(html, "<tr><th scope=row>{row}");
        let wrong_here: Vec<&WrongCell> = wrong_cells.iter().filter(|cell| cell.row == row).take(side).collect();
        for (column, value) in cells.iter().take(side).enumerate() {
            let one = if *value == 0 { "" } else { "one" };
            let _ = match wrong_here.iter().find(|cell| cell.column == column) {
                Some(WrongCell { read, expected, .. }) => {
                    write!(
                        html,
                        "<td class='{one} {mark}' title='({row}, {column}) is {read}, and should be {expected}'>{value}"
                    )
                }
                None if one.is_empty() => write!(html, "<td>0"),
                None => write!(html, "<td class=one>{value}"),
            };
        }
    }
    view! {
        <div class="scrolls" tabindex="0">
            <table class="matrix" inner_html=html />
        </div>
    }
}
