//! An adjacency matrix with its indices.

use graphmoot_core::graph::Matrix;
use leptos::prelude::*;

/// A model may write far more than any page should draw.
const MAX_SIDE: usize = 40;

#[component]
pub fn MatrixTable(
    rows: Matrix,
    caption: &'static str,
    /// Row, column, and the class and title of the cell there.
    #[prop(optional)]
    marks: Vec<(usize, usize, &'static str, String)>,
    /// For paper, where a part is no use.
    #[prop(optional)]
    is_whole: bool,
) -> impl IntoView {
    let width = rows.iter().map(Vec::len).max().unwrap_or(0);
    let side = if is_whole { usize::MAX } else { MAX_SIDE };
    let cell = |row: usize, column: usize, value: u32| {
        let mark = marks.iter().find(|mark| (mark.0, mark.1) == (row, column));
        let class = format!("{} {}", if value == 0 { "" } else { "one" }, mark.map_or("", |mark| mark.2));
        view! { <td class=class title=mark.map(|mark| mark.3.clone())>{value}</td> }
    };
    let heading = |index: usize, scope: &'static str| view! { <th scope=scope>{index}</th> };
    let line = |(row, cells): (usize, &Vec<u32>)| {
        let cells = cells.iter().take(side).enumerate().map(|(column, &value)| cell(row, column, value));
        view! { <tr>{heading(row, "row")} {cells.collect_view()}</tr> }
    };
    let cut = if rows.len().max(width) > side {
        format!(" (the first {side} of {} × {width})", rows.len())
    } else {
        String::new()
    };
    view! {
        <div class="scrolls" tabindex="0">
            <table class="matrix">
                <caption>{caption} {cut}</caption>
                <thead><tr><td class="corner"></td> {(0..width.min(side)).map(|column| heading(column, "col")).collect_view()}</tr></thead>
                <tbody>{rows.iter().take(side).enumerate().map(line).collect_view()}</tbody>
            </table>
        </div>
    }
    .into_any()
}
