//! The drawing's edges, with their arrowheads and weights.

use graphmoot_core::graph::EdgeCurve;
use graphmoot_core::learn::{Diff, FrameEdge};
use leptos::prelude::*;

use super::controller::Controller;
use crate::browser::VirtualElement;

pub const SIDE: f32 = 400.0;
/// In node radii.
const ARROWHEAD_LENGTH: f32 = 0.72;
/// In node radii.
const WEIGHT_FONT_SIZE: f32 = 0.85;

/// SVG path data.
#[derive(Clone, Default, PartialEq)]
struct Paths {
    lines: String,
    heads: String,
}

/// All the edges of one kind are one path, which keeps a large graph quick.
fn paths(controller: Controller, diff: Diff) -> Paths {
    let shapes = controller.shapes.read();
    let frame = controller.board.frame.read();
    // The edges that the step made are thicker, and a head must be wider than its line.
    let scale = if matches!(diff, Diff::Added | Diff::Changed) { 1.3 } else { 1.0 };
    let head_length = controller.radius.get().max(0.02) * ARROWHEAD_LENGTH * scale;
    let mut paths = Paths::default();
    for (edge, curve) in frame.edges.iter().zip(&shapes.edges).filter(|(edge, _)| edge.diff == diff) {
        if frame.kind.directed {
            let arrow = curve.arrow(shapes.nodes[edge.rows[1]].outline, head_length);
            paths.lines += &arrow.shaft.path(SIDE);
            paths.heads += &arrow.head_path(SIDE);
        } else {
            paths.lines += &curve.path(SIDE);
        }
    }
    paths
}

pub fn edges(controller: Controller) -> impl IntoView {
    [Diff::Kept, Diff::Removed, Diff::Added, Diff::Changed].map(|diff| {
        let paths = Memo::new(move |_| paths(controller, diff));
        view! {
            <path class=diff.name() d=move || paths.read().lines.clone() />
            <path class=format!("heads {}", diff.name()) d=move || paths.read().heads.clone() />
        }
    })
}

/// The pair that the user is pointing at, or else the edge that the toolbar acts on.
pub fn highlight(controller: Controller) -> impl IntoView {
    let board = controller.board;
    let lit = Memo::new(move |_| {
        let pair = board.highlighted.get().or(board.selected_edge.get())?;
        let shapes = controller.shapes.read();
        let frame = board.frame.read();
        let centre = |end: usize| Some(shapes.nodes[frame.row(pair[end])?].outline.centre);
        let edge = frame.edge_index(pair).map(|index| shapes.edges[index]);
        let curve = edge.unwrap_or(EdgeCurve::between([centre(0)?, centre(1)?], &[], 0.0));
        Some((curve.path(SIDE), edge.is_none()))
    });
    let lacks_edge = move || lit.get().is_some_and(|(_, lacks_edge)| lacks_edge);
    view! { <path class="lit" class:absent=lacks_edge d=move || lit.get().map(|(path, _)| path) /> }
}

pub fn weights(controller: Controller) -> Vec<VirtualElement> {
    let shapes = controller.shapes.read();
    let frame = controller.board.frame.read();
    let font_size = format!("{:.1}", controller.radius.get().max(0.028) * WEIGHT_FONT_SIZE * SIDE);
    let label = |(edge, point): (&FrameEdge, &[f32; 2])| {
        let [x, y] = point.map(|share| ((share * SIDE) as i32).to_string());
        let weight = edge.weight.unwrap_or_default();
        let text = edge.was.map_or_else(|| weight.to_string(), |was| format!("{weight} (was {was})"));
        VirtualElement::new("text")
            .attribute("class", edge.diff.name())
            .attribute("x", x)
            .attribute("y", y)
            .attribute("font-size", &font_size)
            .text(text)
    };
    frame.edges.iter().zip(&shapes.weights).map(label).collect()
}
