//! The buttons that edit a board, and what it has to say about an edit.

use graphmoot_core::learn::{Change, Key};
use leptos::prelude::*;
use web_sys::KeyboardEvent;

use super::edits::EdgeEdit;
use super::entry_field::entry_field;
use super::help::help;
use super::state::{Board, Field, Notice};
use crate::browser::{on_window, target_tag};
use crate::components::{Binding, Select, button, button_if, error_message};

/// The two nodes that the buttons act on.
#[derive(Clone, Copy)]
struct Selection {
    board: Board,
    options: Memo<Vec<(Key, String)>>,
}

impl Selection {
    fn new(board: Board) -> Self {
        let options =
            Memo::new(move |_| board.frame.read().present_nodes().map(|node| (node.key, node.label.clone())).collect());
        Self { board, options }
    }

    /// If the chosen node has been removed, one that is present takes its place.
    fn node(self, which: usize) -> (Key, String) {
        let options = self.options.read();
        let chosen = self.board.selected[which].get();
        let taken = if which == 0 { None } else { Some(self.node(0).0) };
        let fallback = options.iter().find(|(key, _)| Some(*key) != taken).or(options.first());
        options.iter().find(|(key, _)| *key == chosen).or(fallback).cloned().unwrap_or_default()
    }

    fn pair(self) -> [Key; 2] {
        [0, 1].map(|which| self.node(which).0)
    }

    fn field(self, label: &'static str, which: usize) -> AnyView {
        let choose = move |key| {
            let mut pair = self.pair();
            pair[which] = key;
            self.board.select(pair);
        };
        let value = Binding::new(move || self.node(which).0, choose);
        view! { <Select label value options=self.options /> }.into_any()
    }
}

pub fn edit_tools(board: Board) -> AnyView {
    on_window(leptos::ev::keydown, move |event| undo_shortcuts(board, &event));
    let selection = Selection::new(board);
    let random_edit = move || {
        let seed = (js_sys::Math::random() * f64::from(u32::MAX)) as u64;
        board.edit(|scene| scene.insert(scene.random_change(seed).as_slice()));
    };
    let history_buttons = [
        button("Random edit", random_edit),
        button_if("Undo", move || board.can_undo(), move || board.undo()),
        button_if("Redo", move || board.can_redo(), move || board.redo()),
    ];
    view! {
        <div class="row fields tools">
            {node_tools(selection)} {edge_tools(selection)} <div class="row tight history">{history_buttons}</div>
        </div>
        {notice(board)}
        {help()}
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

fn node_tools(selection: Selection) -> AnyView {
    let board = selection.board;
    let buttons = [
        button("Add node", move || board.add_node(None)),
        button("Remove node", move || board.apply(Change::RemoveNode(selection.node(0).0))),
    ];
    view! {
        <div class="row fields tight" role="group" aria-label="Node tools">
            {selection.field("Node", 0)}
            {buttons}
            {board.is_own_graph.then(|| name_tools(selection))}
        </div>
    }
    .into_any()
}

fn name_tools(selection: Selection) -> impl IntoView {
    let board = selection.board;
    let given_name = Memo::new(move |_| {
        let (key, _) = selection.node(0);
        (key, board.scene.read().names.get(&key).cloned())
    });
    let typed = RwSignal::new(String::new());
    Effect::new(move || typed.set(given_name.get().1.unwrap_or_default()));
    let rename = move || board.rename(selection.node(0).0, &typed.get());
    (entry_field(board, Field::Name, typed, rename), button("Rename", rename))
}

fn edge_tools(selection: Selection) -> AnyView {
    let board = selection.board;
    let edge_button = move |text, edit| button(text, move || board.edit_edge(edit, selection.pair()));
    let weight_tools = move || {
        let enter = move || board.enter_weight(selection.pair());
        (entry_field(board, Field::Weight, board.typed_weight, enter), edge_button("Set weight", EdgeEdit::SetWeight))
    };
    let buttons = [
        edge_button("Add edge", EdgeEdit::Add),
        edge_button("Remove edge", EdgeEdit::Remove),
        edge_button("Contract", EdgeEdit::Contract),
        edge_button("Subdivide", EdgeEdit::Subdivide),
    ];
    view! {
        <div class="row fields tight" role="group" aria-label="Edge tools">
            {selection.field("Edge to", 1)}
            {buttons}
            {move || board.kind.get().directed.then(|| edge_button("Reverse", EdgeEdit::Reverse))}
            {move || board.kind.get().weighted.then(weight_tools)}
        </div>
    }
    .into_any()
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
