//! An adjacency matrix with its indices.

use graphmoot_core::graph::Matrix;
use leptos::prelude::*;

/// A model may write far more than any page should draw.
const MAX_SIDE: usize = 40;

#[component]
pub fn MatrixTable(
    rows: Matrix,
    caption: &'static str,
    /// For rows and columns alike; past its end they are numbered.
    #[prop(optional)]
    labels: Vec<String>,
    /// Row, column, and the class and title of the cell there.
    #[prop(optional)]
    marks: Vec<(usize, usize, &'static str, String)>,
    /// Makes the cells off the diagonal buttons.
    #[prop(optional)]
    on_cell: Option<Callback<(usize, usize)>>,
) -> impl IntoView {
    let width = rows.iter().map(Vec::len).max().unwrap_or(0);
    let label = |index: usize| labels.get(index).cloned().unwrap_or_else(|| index.to_string());
    let cell = |row: usize, column: usize, value: u32| {
        let mark = marks.iter().find(|mark| (mark.0, mark.1) == (row, column));
        let class = format!("{} {}", if value == 0 { "" } else { "one" }, mark.map_or("", |mark| mark.2));
        let content = match on_cell.filter(|_| row != column) {
            Some(on_cell) => {
                let name = format!(
                    "{} the edge between {} and {}",
                    if value == 0 { "Add" } else { "Remove" },
                    label(row),
                    label(column)
                );
                view! { <button tabindex="-1" title=name.clone() aria-label=name on:click=move |_| on_cell.run((row, column))>{value}</button> }.into_any()
            }
            None => value.into_any(),
        };
        view! { <td class=class title=mark.map(|mark| mark.3.clone())>{content}</td> }
    };
    let heading = |index: usize, scope: &'static str| {
        let shown: String = label(index).chars().take(if scope == "col" { 3 } else { 10 }).collect();
        view! { <th scope=scope title=label(index)>{shown}</th> }
    };
    let line = |(row, cells): (usize, &Vec<u32>)| {
        let cells = cells.iter().take(MAX_SIDE).enumerate().map(|(column, &value)| cell(row, column, value));
        view! { <tr>{heading(row, "row")} {cells.collect_view()}</tr> }
    };
    let cut = if rows.len().max(width) > MAX_SIDE {
        format!(" (the first {MAX_SIDE} of {} × {width})", rows.len())
    } else {
        String::new()
    };
    view! {
        <div class="scrolls">
            <table class="matrix">
                <caption>{caption} {cut}</caption>
                <thead><tr><th></th> {(0..width.min(MAX_SIDE)).map(|column| heading(column, "col")).collect_view()}</tr></thead>
                <tbody>{rows.iter().take(MAX_SIDE).enumerate().map(line).collect_view()}</tbody>
            </table>
        </div>
    }
}
