//! The views of a board, side by side where there is room.

use graphmoot_core::graph::GraphKind;
use graphmoot_core::modqa::Encoding;
use leptos::prelude::*;

use super::drawing::drawing;
use super::matrix::matrix;
use super::sentences::sentences;
use super::state::Board;
use crate::components::{Binding, Select, checkbox};

/// The forms of text that can show any graph under its own labels.
const TEXT_VIEWS: [Encoding; 3] = [Encoding::Incident, Encoding::NeighbourLists, Encoding::AdjacencyList];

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

/// The drawing, the matrix and the text. With `offers_text_views` the user chooses the text's form.
pub fn panes(board: Board, offers_text_views: bool) -> AnyView {
    let title = if offers_text_views {
        text_view_field(board)
    } else {
        (move || text_title(board.scene.read().text_encoding())).into_any()
    };
    panes_beside(board, titled_pane(title, sentences(board)))
}

/// The drawing and the matrix, beside a third pane.
pub fn panes_beside(board: Board, third: AnyView) -> AnyView {
    let drawing_title = if board.is_own_graph { kind_fields(board) } else { "Drawing".into_any() };
    let matrix_title =
        move || if board.kind.get().directed { "Adjacency matrix (from row to column)" } else { "Adjacency matrix" };
    let panes =
        [titled_pane(drawing_title, drawing(board)), titled_pane(matrix_title.into_any(), matrix(board)), third];
    view! { <div class="panes">{panes}</div> }.into_any()
}

fn titled_pane(title: AnyView, content: AnyView) -> AnyView {
    view! {
        <div class="pane">
            <div class="pane-title muted small">{title}</div>
            {content}
        </div>
    }
    .into_any()
}

fn kind_fields(board: Board) -> AnyView {
    let kind = board.kind;
    let set_directed = move |directed| board.set_kind(GraphKind { directed, ..kind.get() });
    let set_weighted = move |weighted| board.set_kind(GraphKind { weighted, ..kind.get() });
    let fields = [
        checkbox("Directed", Binding::new(move || kind.get().directed, set_directed)),
        checkbox("Weighted", Binding::new(move || kind.get().weighted, set_weighted)),
    ];
    fields.into_any()
}

fn text_title(encoding: Encoding) -> String {
    match encoding {
        Encoding::NeighbourLists | Encoding::AdjacencyList => encoding.title().to_owned(),
        _ => format!("Sentences ({})", encoding.title()),
    }
}

/// Chooses how the text is written. That changes neither the item nor its prompt.
fn text_view_field(board: Board) -> AnyView {
    let scene = board.scene;
    let encoding = Memo::new(move |_| scene.read().encoding);
    let options = Memo::new(move |_| {
        let own = Some(encoding.get()).filter(|own| own.has_names());
        own.into_iter().chain(TEXT_VIEWS).map(|view| (view, text_title(view))).collect::<Vec<_>>()
    });
    let choose = move |view| {
        let is_the_items = view == encoding.get_untracked();
        scene.write().text_view = if is_the_items { None } else { Some(view) };
    };
    let value = Binding::new(move || scene.read().text_encoding(), choose);
    view! { <Select label="Text" value options /> }.into_any()
}
