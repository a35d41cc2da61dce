//! The drawing's nodes.

use graphmoot_core::graph::Outline;
use graphmoot_core::learn::{Diff, FrameNode, NodeShape};
use leptos::prelude::*;

use super::controller::Controller;
use super::edges::SIDE;
use crate::browser::VirtualElement;

/// In a larger graph, a renumbered node's old label would be too small to read.
const MAX_NODES_WITH_OLD_LABELS: usize = 60;

pub fn nodes(controller: Controller, cursor_id: &str) -> Vec<VirtualElement> {
    let cursor = controller.cursor_key();
    let picked = controller.board.picked.get();
    let shapes = controller.shapes.read();
    let frame = controller.board.frame.read();
    let shows_old_labels = frame.nodes.len() <= MAX_NODES_WITH_OLD_LABELS;
    let element = |(node, shape): (&FrameNode, &NodeShape)| {
        node_element(node, shape, shows_old_labels)
            .attribute_if(cursor == Some(node.key), "id", cursor_id)
            .attribute("aria-pressed", (picked == Some(node.key)).to_string())
    };
    frame.nodes.iter().zip(&shapes.nodes).map(element).collect()
}

/// A length in the unit square, in the drawing's units.
fn units(length: f32) -> String {
    format!("{:.1}", length * SIDE)
}

fn outline_element(Outline { radius, stretch, .. }: Outline) -> VirtualElement {
    if stretch == 0.0 {
        return VirtualElement::new("circle").attribute("r", units(radius));
    }
    VirtualElement::new("rect")
        .attribute("x", units(-stretch - radius))
        .attribute("y", units(-radius))
        .attribute("width", units(2.0 * (stretch + radius)))
        .attribute("height", units(2.0 * radius))
        .attribute("rx", units(radius))
}

fn node_element(node: &FrameNode, shape: &NodeShape, shows_old_label: bool) -> VirtualElement {
    let Outline { centre, radius, .. } = shape.outline;
    let [x, y] = centre.map(|share| (share * SIDE).round() as i32);
    let is_removed = node.diff == Diff::Removed;
    let text = |size: f32| VirtualElement::new("text").attribute("font-size", units(size));

    let label = if is_removed { text(radius).text("×") } else { text(shape.font_size).text(&shape.text) };
    let mut parts = vec![outline_element(shape.outline), label];
    let old_label = if is_removed { Some(&shape.text) } else { node.was.as_ref() };
    let was = old_label.map(|label| format!(" was {label}")).unwrap_or_default();
    if old_label.is_some() && (shows_old_label || is_removed) {
        // Near the bottom, the old label goes above the node.
        let offset = if centre[1] > 0.9 { -1.55 * radius } else { 1.55 * radius };
        parts.push(text(0.72 * radius).attribute("class", "was").attribute("y", units(offset)).text(&was));
    }
    VirtualElement::new("g")
        .attribute("role", "button")
        .attribute("class", node.diff.name())
        .aria_hidden(is_removed)
        .attribute("transform", format!("translate({x} {y})"))
        .attribute("aria-label", format!("Node {}{was}", node.label))
        .children(parts)
}
