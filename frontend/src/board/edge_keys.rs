//! The keys that edit the highlighted edge, in the drawing and the matrix alike.

use leptos::prelude::*;
use web_sys::KeyboardEvent;

use super::edits::EdgeEdit;
use super::state::{Board, Field};
use crate::browser::has_modifier;

pub fn on_edge_key(board: Board, event: &KeyboardEvent) {
    if !board.is_editable || has_modifier(event) {
        return;
    }
    let Some(pair) = board.highlighted.get_untracked().or(board.selected_edge.get_untracked()) else { return };
    match event.key().as_str() {
        "c" | "C" => board.edit_edge(EdgeEdit::Contract, pair),
        "s" | "S" => board.edit_edge(EdgeEdit::Subdivide, pair),
        "r" | "R" => board.edit_edge(EdgeEdit::Reverse, pair),
        "w" | "W" if board.kind.get_untracked().weighted => {
            board.select(pair);
            board.ask_for(Field::Weight);
        }
        _ => return,
    }
    event.prevent_default();
}
