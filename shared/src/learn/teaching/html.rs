//! A problem's graph as markup, for paper and for Moodle.

use crate::graph::layout::layout_with_room;
use crate::graph::{NumberedGraph, Weight};
use crate::learn::editing::Scene;
use crate::learn::export::svg;
use crate::modqa::Problem;

/// Text that stays text in HTML. Moodle would also read braces as answer fields, and `@@` as a file's address.
pub(super) fn escaped(text: &str) -> String {
    with_entities(text, "&<>\"{}\\@")
}

pub(super) fn with_entities(text: &str, special: &str) -> String {
    let entity = |letter: char| {
        if special.contains(letter) { format!("&#{};", u32::from(letter)) } else { letter.to_string() }
    };
    text.chars().map(entity).collect()
}

/// The graph before any operation, as SVG. It is empty if the problem is impossible.
pub fn picture_of(problem: &Problem) -> String {
    let (Ok(scene), Ok(graph)) = (Scene::of(problem), problem.graph.build()) else { return String::new() };
    svg(&scene.frame(0), &layout_with_room(&graph, 0, scene.node_width()))
}

/// What goes inside a `<table>` of the adjacency matrix, with the edges in bold.
pub fn matrix_rows_html(problem: &Problem, state: &NumberedGraph) -> String {
    let cell = |_, weight: Weight| if weight.is_zero() { "0".to_owned() } else { format!("<b>{weight}</b>") };
    matrix_rows_with(problem, state, cell)
}

/// `cell` gives the HTML for a row and a column, from the weight there.
pub(super) fn matrix_rows_with(
    problem: &Problem,
    state: &NumberedGraph,
    cell: impl Fn([usize; 2], Weight) -> String,
) -> String {
    let labels: Vec<String> = problem.row_labels(state).iter().map(|label| escaped(label)).collect();
    let headings: String = labels.iter().map(|label| format!("<th scope=\"col\">{label}</th>")).collect();
    let mut html = format!("<thead><tr><td class=\"corner\"></td>{headings}</tr></thead><tbody>");
    for (row, (label, weights)) in labels.iter().zip(state.matrix()).enumerate() {
        html += &format!("<tr><th scope=\"row\">{label}</th>");
        for (column, weight) in weights.into_iter().enumerate() {
            html += &format!("<td>{}</td>", cell([row, column], weight));
        }
        html += "</tr>";
    }
    html + "</tbody>"
}
