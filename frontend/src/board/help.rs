//! How to edit a board, in words.

use leptos::prelude::*;

use crate::components::definitions;

const HELP: [(&str, &str); 6] = [
    (
        "Mouse or touch",
        "Click or tap two nodes, or a cell, to add or remove their edge. In a directed graph, the edge goes from the \
        first node to the second, or from the row to the column. Drag a node to move it. Double-click or double-tap a \
        free spot to add a node, or a node or an edge to remove it.",
    ),
    (
        "Buttons",
        "Click a node or an edge, and the buttons act on it. Contract merges an edge's second node into its first, and \
        Subdivide puts a new node on the edge.",
    ),
    (
        "Weights",
        "A new edge takes the number in the Weight field. To change a weight, click its cell, type a number and press \
        Enter. A weight of 0 removes the edge.",
    ),
    (
        "Keyboard",
        "In the drawing and the matrix, arrows move, Enter picks a node or edits a cell, and Delete removes a node. C \
        contracts the highlighted edge, S subdivides it, R reverses it and W sets its weight. In the drawing, N adds a \
        node, F2 renames one and Shift with an arrow moves one. Ctrl+Z undoes, and Ctrl+Shift+Z redoes.",
    ),
    (
        "Zoom",
        "Pinch, turn the wheel with Ctrl held, or press + and − in the drawing. Then drag a free spot, or press Ctrl \
        with an arrow, to pan. 0 shows the whole graph again.",
    ),
    ("Text", "Write, change or delete a sentence or a line."),
];

pub fn help() -> AnyView {
    view! {
        <details class="aside">
            <summary>"How to edit"</summary>
            <dl class="help small">{definitions(HELP)}</dl>
        </details>
    }
    .into_any()
}
