//! What there is to judge, with the difference from the true answer drawn.

use graphmoot_core::graph::Matrix;
use graphmoot_core::modqa::wrong_cells;
use graphmoot_core::study::{Exhibit, Matrices};
use leptos::prelude::*;

use crate::components::MatrixTable;

fn size(rows: &Matrix) -> String {
    let widths = || rows.iter().map(Vec::len);
    match (widths().min().unwrap_or(0), widths().max().unwrap_or(0)) {
        (least, most) if least == most => format!("{} × {most}", rows.len()),
        (least, most) => format!("{} rows of {least} to {most} cells", rows.len()),
    }
}

fn matrices_view(Matrices { before, read, truth }: Matrices) -> impl IntoView {
    let sizes = format!(
        "Before: {}. The model's: {}. The true one: {}. Where the last two differ, the model's cell is struck out and the true one is framed.",
        size(&before),
        size(&read),
        size(&truth)
    );
    let wrong = wrong_cells(&read, &truth);
    view! {
        <div class="row matrices">
            <MatrixTable rows=read caption="The model's matrix" marks=(wrong.clone(), "wrong") />
            <MatrixTable rows=truth caption="The true matrix" marks=(wrong, "missed") />
            <MatrixTable rows=before caption="Before the operations" />
        </div>
        <p class="muted small">{sizes}</p>
    }
}

pub fn exhibit_view(exhibit: &Exhibit) -> AnyView {
    let Exhibit { is_debate, facts, background, text, read, matrices } = exhibit.clone();
    let [start, end] = read.filter(|&[start, end]| text.get(start..end).is_some()).unwrap_or([0, 0]);
    let [given, said] = match (is_debate, start < end) {
        (true, _) => ["What the experts were shown", "The debate"],
        (false, true) => ["What the model was asked", "The response, with the part that the grader read"],
        (false, false) => ["What the model was asked", "The response"],
    };
    view! {
        <dl class="facts">
            {facts
                .into_iter()
                .map(|[name, value]| {
                    view! {
                        <dt>{name}</dt>
                        <dd>{value}</dd>
                    }
                })
                .collect_view()}
        </dl>
        {matrices.map(matrices_view)}
        <details open=is_debate>
            <summary>{given}</summary>
            <pre tabindex="0">{background}</pre>
        </details>
        <details open=true id="response">
            <summary>{said}</summary>
            <pre tabindex="0">
                {text[..start].to_owned()} <mark>{text[start..end].to_owned()}</mark> {text[end..].to_owned()}
            </pre>
        </details>
    }
    .into_any()
}
