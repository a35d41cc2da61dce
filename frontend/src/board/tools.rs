//! The buttons that edit a board, and what it has to say about an edit.

use graphmoot_core::learn::{Change, Key};
use leptos::prelude::*;
use web_sys::KeyboardEvent;

use super::state::{Board, Notice};
use crate::browser::{on_window, target_tag};
use crate::components::{Binding, Select, button, button_if, definitions, error_message};

const HELP: [(&str, &str); 4] = [
    (
        "Mouse",
        "Click two nodes, or a cell, to add or remove their edge. Drag a node to move it. Double-click a free spot to \
        add a node, or a node or an edge to remove it.",
    ),
    (
        "Touch",
        "Tap two nodes, or a cell. Drag a node to move it. Tap a node or an edge, and the buttons above act on it.",
    ),
    (
        "Keyboard",
        "In the drawing and the matrix, arrows move, Enter picks a node or flips a cell, and Delete removes a node. \
        In the drawing, N adds a node and Shift with an arrow moves one. Ctrl+Z undoes, and Ctrl+Shift+Z redoes.",
    ),
    ("Text", "Write, change or delete a sentence. The first line lists the nodes."),
];

pub fn edit_tools(board: Board) -> AnyView {
    on_window(leptos::ev::keydown, move |event| undo_shortcuts(board, &event));
    let random_edit = move || {
        let seed = (js_sys::Math::random() * f64::from(u32::MAX)) as u64;
        board.edit(|scene| scene.insert(scene.random_change(seed).as_slice()));
    };
    view! {
        <div class="row fields spread">
            {node_and_edge_tools(board)}
            <div class="row tight">
                {button("Random edit", random_edit)} {button_if("Undo", move || board.can_undo(), move || board.undo())}
                {button_if("Redo", move || board.can_redo(), move || board.redo())}
            </div>
        </div>
        {notice(board)}
        <details class="aside">
            <summary>"How to edit"</summary>
            <dl class="help small">{definitions(HELP)}</dl>
        </details>
    }
    .into_any()
}

fn undo_shortcuts(board: Board, event: &KeyboardEvent) {
    // A text field has an undo of its own.
    let is_typing = matches!(target_tag(event).as_str(), "INPUT" | "TEXTAREA");
    if is_typing || !(event.ctrl_key() || event.meta_key()) {
        return;
    }
    match event.key().as_str() {
        "z" | "Z" if !event.shift_key() => board.undo(),
        "z" | "Z" | "y" | "Y" => board.redo(),
        _ => return,
    }
    event.prevent_default();
}

fn node_and_edge_tools(board: Board) -> impl IntoView {
    let options = Memo::new(move |_| {
        board.frame.read().present_nodes().map(|node| (node.key, node.label.clone())).collect::<Vec<_>>()
    });
    let selected = move |which: usize| -> Key {
        let options = options.read();
        let chosen = board.selected[which].get();
        // If the chosen node has been removed, one that is present takes its place.
        let fallback = options.get(which).or(options.first());
        let option = options.iter().find(|(key, _)| *key == chosen).or(fallback);
        option.map_or(0, |(key, _)| *key)
    };
    let binding = |which: usize| Binding::new(move || selected(which), move |key| board.selected[which].set(key));
    let buttons = [
        button("Add edge", move || board.apply(Change::AddEdge(selected(0), selected(1)))),
        button("Remove edge", move || board.apply(Change::RemoveEdge(selected(0), selected(1)))),
        button("Add node", move || board.add_node(None)),
        button("Remove node", move || board.apply(Change::RemoveNode(selected(0)))),
    ];
    view! {
        <div class="row fields tight">
            <Select label="Node" value=binding(0) options />
            <Select label="Other" value=binding(1) options />
            {buttons}
        </div>
    }
}

pub fn notice(board: Board) -> AnyView {
    let error = move || match board.notice.get()? {
        Notice::Error(message) => Some(error_message(message)),
        Notice::Note(_) => None,
    };
    let note = move || match board.notice.get()? {
        Notice::Note(note) => Some(note),
        Notice::Error(_) => None,
    };
    view! {
        {error}
        <p class="note" role="status">
            {note}
        </p>
    }
    .into_any()
}
