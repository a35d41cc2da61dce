//! The drawing's markup.

use graphmoot_core::learn::{Diff, FrameNode, Key};
use leptos::prelude::*;

use super::controller::Controller;
use crate::board::cursor_id::new_cursor_id;
use crate::board::state::Board;
use crate::browser::{VirtualElement, render_children};

const SIDE: f32 = 400.0;
const EDITING_KEYS: &str = "Arrows choose a node, Enter on two nodes adds or removes their edge, N adds a node, \
    Delete removes one, and Shift with an arrow moves it.";
const VIEWING_KEYS: &str = "Arrows choose a node, and Shift with an arrow moves it.";

pub fn drawing(board: Board) -> AnyView {
    let controller = Controller::new(board);
    let cursor_id = new_cursor_id();
    let node_layer = NodeRef::<leptos::svg::G>::new();
    render_children(move || node_layer.get().map(Into::into), move || nodes(controller, &cursor_id.read_value()));
    // Rounded to quarters, so that most edits leave it as it is.
    let stroke_width = Memo::new(move |_| (controller.radius() * SIDE / 11.0 * 4.0).round() / 4.0);
    let keys = if board.is_editable { EDITING_KEYS } else { VIEWING_KEYS };
    // A finger on a node drags it, and anywhere else scrolls the page.
    let on_touch = move |event: web_sys::TouchEvent| {
        if controller.is_node_pressed() {
            event.prevent_default();
        }
    };
    view! {
        <svg
            class="drawing"
            viewBox="0 0 400 400"
            stroke-width=stroke_width
            role="application"
            tabindex="0"
            aria-label=move || format!("A drawing of {}. {keys}", board.frame.read().size())
            aria-activedescendant=cursor_id.get_value()
            on:pointerdown=move |event| controller.on_pointer_down(event)
            on:pointermove=move |event| controller.on_pointer_move(event)
            on:pointerup=move |event| controller.on_pointer_up(event)
            on:pointercancel=move |_| controller.end_press()
            on:pointerleave=move |event| controller.on_pointer_leave(event)
            on:touchstart=on_touch
            on:dblclick=move |event| controller.on_double_click(event)
            on:keydown=move |event| controller.on_key(event)
        >
            {highlight(controller)}
            {[Diff::Kept, Diff::Removed, Diff::Added].map(|diff| edges(controller, diff))}
            <g node_ref=node_layer />
        </svg>
    }
    .into_any()
}

/// All the lines of one kind are one path, which keeps a large graph quick.
fn path(controller: Controller, pairs: impl Iterator<Item = [Key; 2]>) -> String {
    pairs.map(controller.curves()).map(|curve| curve.path(SIDE)).collect()
}

fn edges(controller: Controller, diff: Diff) -> impl IntoView {
    let lines = move || {
        let frame = controller.board.frame.read();
        let edges = frame.edges.iter().filter(|edge| edge.diff == diff);
        path(controller, edges.map(|edge| edge.rows.map(|row| frame.nodes[row].key)))
    };
    view! { <path class=diff.name() d=lines /> }
}

fn highlight(controller: Controller) -> impl IntoView {
    let board = controller.board;
    let is_drawn = move |&key: &Key| board.frame.read().row(key).is_some();
    let pair = move || board.highlighted.get().filter(|pair| pair.iter().all(is_drawn));
    let lacks_edge = move || pair().is_some_and(|pair| !board.frame.read().has_edge(pair));
    view! { <path class="lit" class:absent=lacks_edge d=move || path(controller, pair().into_iter()) /> }
}

fn nodes(controller: Controller, cursor_id: &str) -> Vec<VirtualElement> {
    let positions = controller.positions();
    let radius = controller.radius() * SIDE;
    let cursor = controller.cursor_key();
    let picked = controller.board.picked.get();
    let element = |node: &FrameNode| {
        node_element(node, positions[node.key as usize], radius)
            .attribute_if(cursor == Some(node.key), "id", cursor_id)
            .attribute("aria-pressed", (picked == Some(node.key)).to_string())
    };
    controller.board.frame.read().nodes.iter().map(element).collect()
}

fn node_element(node: &FrameNode, position: [f32; 2], radius: f32) -> VirtualElement {
    let [x, y] = position.map(|share| (share * SIDE).round());
    let is_removed = node.diff == Diff::Removed;
    let radii = |count: f32| format!("{:.1}", radius * count);
    let text = |size_in_radii: f32| VirtualElement::new("text").attribute("font-size", radii(size_in_radii));

    let circle = VirtualElement::new("circle").attribute("r", radii(1.0));
    let label = if is_removed { text(1.0).text("×") } else { text(node.label_scale()).text(&node.label) };
    let old_label = if is_removed { Some(&node.label) } else { node.was.as_ref() };
    let was = old_label.map(|label| format!(" was {label}")).unwrap_or_default();
    // Near the bottom, the old label goes above the node.
    let offset_in_radii = if y > SIDE * 0.9 { -1.55 } else { 1.55 };
    let old_label = text(0.72).attribute("class", "was").attribute("y", radii(offset_in_radii)).text(&was);
    VirtualElement::new("g")
        .attribute("role", "button")
        .attribute("class", node.diff.name())
        .aria_hidden(is_removed)
        .attribute("transform", format!("translate({x} {y})"))
        .attribute("aria-label", format!("Node {}{was}", node.label))
        .children(vec![circle, label, old_label])
}
