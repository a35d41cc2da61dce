//! The buttons that edit a board, and what it has to say about an edit.

use graphmoot_core::learn::{Change, Key};
use leptos::prelude::*;
use wasm_bindgen::JsCast;

use super::Board;
use crate::components::{Bound, Select, Trouble, button, button_if};

const HELP: [(&str, &str); 4] = [
    (
        "Mouse",
        "Click two nodes, or a cell, to add or remove their edge. Drag a node to move it. Double-click a free spot to add a node, or a node or an edge to remove it.",
    ),
    (
        "Touch",
        "Tap two nodes, or a cell. Drag a node to move it. Tap a node or an edge, and the buttons above act on it.",
    ),
    (
        "Keyboard",
        "In the drawing and the matrix, arrows move, Enter picks a node or flips a cell, and Delete removes a node. In the drawing, N adds a node and Shift with an arrow moves one. Ctrl+Z undoes, and Ctrl+Shift+Z redoes.",
    ),
    ("Text", "Write, change or strike out a sentence. The first line lists the nodes."),
];

pub fn edit_tools(board: Board) -> AnyView {
    let shortcuts = window_event_listener(leptos::ev::keydown, move |event| {
        // A text field has an undo of its own.
        let is_typing = event
            .target()
            .and_then(|target| target.dyn_into::<web_sys::Element>().ok())
            .is_some_and(|target| target.matches("input, textarea") == Ok(true));
        match (event.key().to_lowercase().as_str(), event.shift_key()) {
            _ if is_typing || !(event.ctrl_key() || event.meta_key()) => return,
            ("z", false) => board.undo(),
            ("z", true) | ("y", _) => board.redo(),
            _ => return,
        }
        event.prevent_default();
    });
    on_cleanup(move || shortcuts.remove());
    let options = Memo::new(move |_| {
        board.frame.read().present_nodes().map(|node| (node.key, node.label.clone())).collect::<Vec<_>>()
    });
    // A node that was chosen and has gone gives way to one that is there.
    let end = move |which: usize| -> Key {
        let options = options.read();
        let chosen = board.ends[which].get();
        options
            .iter()
            .find(|(key, _)| *key == chosen)
            .or(options.get(which))
            .or(options.first())
            .map_or(0, |(key, _)| *key)
    };
    let chooser = move |label, which: usize| view! { <Select label value=Bound::new(move || end(which), move |key| board.ends[which].set(key)) options /> };
    let at_random = move || {
        let seed = (js_sys::Math::random() * f64::from(u32::MAX)) as u64;
        board.revise(|scene| scene.insert(scene.random_change(seed).as_slice()));
    };
    view! {
        <div class="row fields spread">
            <div class="row fields tight">
                {chooser("Node", 0)} {chooser("Other", 1)}
                {button("Add edge", move || board.make(Change::AddEdge(end(0), end(1))))}
                {button("Remove edge", move || board.make(Change::RemoveEdge(end(0), end(1))))}
                {button("Add node", move || board.add_node(None))}
                {button("Remove node", move || board.make(Change::RemoveNode(end(0))))}
            </div>
            <div class="row tight">
                {button("Random edit", at_random)}
                {button_if("Undo", move || !board.earlier.read().is_empty(), move || board.undo())}
                {button_if("Redo", move || !board.undone.read().is_empty(), move || board.redo())}
            </div>
        </div>
        {notice(board)}
        <details class="aside">
            <summary>"How to edit"</summary>
            <dl class="help small">
                {HELP
                    .map(|(way, how)| {
                        view! {
                            <dt>{way}</dt>
                            <dd>{how}</dd>
                        }
                    })}
            </dl>
        </details>
    }
    .into_any()
}

pub fn notice(board: Board) -> AnyView {
    view! {
        <Trouble message=Signal::derive(move || board.notice.get().err()) />
        <p class="note" role="status">
            {move || board.notice.get().ok().flatten()}
        </p>
    }
    .into_any()
}
