//! The views of a board, side by side where there is room.

use graphmoot_core::modqa::Encoding;
use leptos::prelude::*;
use strum::VariantArray;

use super::drawing::drawing;
use super::matrix::matrix;
use super::sentences::sentences;
use super::state::Board;
use crate::components::{Binding, Choice, spaced};

/// The drawing beside one other view.
pub fn pane_pair(board: Board, other: fn(Board) -> AnyView) -> AnyView {
    let other = other(board);
    view! {
        <div class="panes pair">
            <div class="pane">{drawing(board)}</div>
            <div class="pane">{other}</div>
        </div>
    }
    .into_any()
}

/// The drawing, the matrix and the sentences. With `offers_encodings` the user chooses how the sentences are worded.
pub fn panes(board: Board, offers_encodings: bool) -> AnyView {
    let encoding = Binding::new(
        move || board.scene.read().text_encoding(),
        move |encoding| board.scene.write().encoding = encoding,
    );
    let sentences_title = if offers_encodings {
        // The first encoding is the matrix, which has a pane of its own.
        view! { <Choice label="Sentences" value=encoding all=&Encoding::VARIANTS[1..] /> }.into_any()
    } else {
        (move || format!("Sentences ({})", spaced(encoding.get()))).into_any()
    };
    let panes = [
        titled_pane("Drawing".into_any(), drawing(board)),
        titled_pane("Adjacency matrix".into_any(), matrix(board)),
        titled_pane(sentences_title, sentences(board)),
    ];
    view! { <div class="panes">{panes}</div> }.into_any()
}

fn titled_pane(title: AnyView, content: AnyView) -> impl IntoView {
    view! {
        <div class="pane">
            <div class="pane-title muted small">{title}</div>
            {content}
        </div>
    }
}
