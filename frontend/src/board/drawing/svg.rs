//! The drawing's markup.

use leptos::prelude::*;

use super::controller::Controller;
use super::edges::{SIDE, edges, highlight, weights};
use super::marks::{marked_edges, notes};
use super::nodes::nodes;
use super::zoom::{ZOOM_KEYS, zoomable};
use crate::board::cursor_id::new_cursor_id;
use crate::board::state::Board;
use crate::browser::render_children;

const EDITING_KEYS: &str = "Arrows choose a node, Enter on two nodes adds or removes their edge, N adds a node, \
    Delete removes one, and Shift with an arrow moves it. After Enter on one node and arrows to another, C contracts \
    their edge, S subdivides it, R reverses it and W sets its weight.";
const VIEWING_KEYS: &str = "Arrows choose a node, and Shift with an arrow moves it.";

pub fn drawing(board: Board) -> AnyView {
    let controller = Controller::new(board);
    let cursor_id = new_cursor_id();
    let node_layer = NodeRef::<leptos::svg::G>::new();
    render_children(move || node_layer.get().map(Into::into), move || nodes(controller, &cursor_id.read_value()));
    let weight_layer = NodeRef::<leptos::svg::G>::new();
    render_children(move || weight_layer.get().map(Into::into), move || weights(controller));
    let note_layer = NodeRef::<leptos::svg::G>::new();
    render_children(move || note_layer.get().map(Into::into), move || notes(controller));
    // Rounded to quarters, so that most edits leave it as it is.
    let stroke_width = Memo::new(move |_| (controller.radius.get() * SIDE / 11.0 * 4.0).round() / 4.0);
    let keys = if board.is_editable { EDITING_KEYS } else { VIEWING_KEYS };
    // A finger on a node drags it, and anywhere else scrolls the page.
    let on_touch = move |event: web_sys::TouchEvent| {
        if controller.is_node_pressed() {
            event.prevent_default();
        }
    };
    let svg = view! {
        <svg
            class="drawing"
            viewBox="0 0 400 400"
            stroke-width=stroke_width
            role="application"
            tabindex="0"
            aria-label=move || format!("A drawing of {}. {keys} {ZOOM_KEYS}", board.frame.read().size())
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
            {marked_edges(controller)}
            {highlight(controller)}
            {edges(controller)}
            <g class="weights" aria-hidden="true" node_ref=weight_layer />
            <g node_ref=node_layer />
            <g aria-hidden="true" node_ref=note_layer />
        </svg>
    };
    zoomable(svg.into_any(), move || controller.is_node_pressed())
}
