//! What a page points out in the drawing: bands under edges, and notes beside nodes.

use graphmoot_core::graph::EdgeCurve;
use leptos::prelude::*;

use super::controller::Controller;
use super::edges::SIDE;
use crate::browser::VirtualElement;

/// In node radii.
const NOTE_FONT_SIZE: f32 = 0.95;
/// How far above or below a node's centre its note is, in node radii.
const NOTE_OFFSET: f32 = 1.6;

/// The marked pairs that have an edge, or those that have none.
fn lines(controller: Controller, has_edge: bool) -> String {
    let marks = controller.board.marks.read();
    // With no marks it reads nothing else, and so costs an edit nothing.
    if marks.edges.is_empty() {
        return String::new();
    }
    let shapes = controller.shapes.read();
    let frame = controller.board.frame.read();
    let line = |&pair: &[_; 2]| {
        let centre = |end: usize| Some(shapes.nodes[frame.row(pair[end])?].outline.centre);
        let curve = match frame.edge_index(pair) {
            Some(index) if has_edge => shapes.edges[index],
            None if !has_edge => EdgeCurve::between([centre(0)?, centre(1)?], &[], 0.0),
            _ => return None,
        };
        Some(curve.path(SIDE))
    };
    marks.edges.iter().filter_map(line).collect()
}

pub fn marked_edges(controller: Controller) -> impl IntoView {
    [("marked", true), ("marked absent", false)].map(|(class, has_edge)| {
        let lines = Memo::new(move |_| lines(controller, has_edge));
        view! { <path class=class d=lines /> }
    })
}

pub fn notes(controller: Controller) -> Vec<VirtualElement> {
    let marks = controller.board.marks.read();
    if marks.notes.is_empty() {
        return Vec::new();
    }
    let shapes = controller.shapes.read();
    let frame = controller.board.frame.read();
    let radius = controller.radius.get() * SIDE;
    let note = |(key, text): &(_, String)| {
        let [x, y] = shapes.nodes[frame.row(*key)?].outline.centre.map(|share| share * SIDE);
        let above = y - NOTE_OFFSET * radius;
        let y = if above < radius / 2.0 { y + NOTE_OFFSET * radius } else { above };
        // A long note must not run off the side.
        let half_width = text.len() as f32 * radius * NOTE_FONT_SIZE * 0.3;
        let x = x.max(half_width).min(SIDE - half_width);
        let element = VirtualElement::new("text")
            .attribute("class", "marked")
            .attribute("transform", format!("translate({x:.0} {y:.0})"))
            .attribute("font-size", format!("{:.1}", radius * NOTE_FONT_SIZE))
            .text(text);
        Some(element)
    };
    marks.notes.iter().filter_map(note).collect()
}
