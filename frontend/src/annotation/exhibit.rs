//! What a worker is to judge, with the difference from the true answer drawn.

use graphmoot_core::graph::Matrix;
use graphmoot_core::modqa::wrong_cells;
use graphmoot_core::study::{Exhibit, Matrices};
use leptos::prelude::*;

use crate::components::{MatrixTable, compared_matrices, definitions, hint, marked_text};

fn size(rows: &Matrix) -> String {
    let narrowest = rows.iter().map(Vec::len).min().unwrap_or(0);
    let widest = rows.iter().map(Vec::len).max().unwrap_or(0);
    if narrowest == widest {
        format!("{} × {widest}", rows.len())
    } else {
        format!("{} rows of {narrowest} to {widest} cells", rows.len())
    }
}

fn matrices_view(Matrices { before, read, truth }: Matrices) -> impl IntoView {
    let sizes = format!(
        "Sizes: {} before the operations, {} in the model's matrix, and {} in the true one. Where the last two \
        differ, the model's cell is struck out and the true one is framed.",
        size(&before),
        size(&read),
        size(&truth)
    );
    let wrong = wrong_cells(&read, &truth);
    let matrices = vec![
        MatrixTable::unmarked(read, "The model's matrix").marked("wrong"),
        MatrixTable::unmarked(truth, "The true matrix").marked("missed"),
        MatrixTable::unmarked(before, "Before the operations"),
    ];
    (compared_matrices(matrices, wrong), hint(sizes))
}

pub fn exhibit_view(exhibit: &Exhibit) -> AnyView {
    let Exhibit { is_debate, facts, background, text, read, matrices } = exhibit.clone();
    let [start, end] = read.filter(|&[start, end]| text.get(start..end).is_some()).unwrap_or([0, 0]);
    let background_title = if is_debate { "What the experts were shown" } else { "What the model was asked" };
    let text_title = if is_debate {
        "The debate"
    } else if start < end {
        "The response, with the part that the grader read"
    } else {
        "The response"
    };
    view! {
        <dl class="facts">{definitions(facts.into_iter().map(|[name, value]| (name, value)))}</dl>
        {matrices.map(matrices_view)}
        <details open=is_debate>
            <summary>{background_title}</summary>
            <pre tabindex="0">{background}</pre>
        </details>
        <details open=true id="response">
            <summary>{text_title}</summary>
            {marked_text(&text, [start, end])}
        </details>
    }
    .into_any()
}
