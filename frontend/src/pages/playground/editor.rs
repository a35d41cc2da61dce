//! The board with its tools. Beside the drawing and the matrix stands the text, the edit's effects or a mistake.

use graphmoot_core::learn::Marks;
use leptos::prelude::*;

use super::debounced::debounced;
use super::effects::effects_panel;
use super::grading::{Graded, Grading};
use super::session::Session;
use crate::board::{Board, edit_tools, panes, panes_beside, timeline};
use crate::browser::presenting_signal;
use crate::components::verdict_details;

#[derive(Clone, Copy, PartialEq)]
enum ThirdPane {
    Text,
    Effects,
    /// Only on a projector, where the verdict's own card is off the screen.
    Response,
}

pub fn editor(session: Session, grading: Option<Grading>) -> AnyView {
    let board = session.board;
    let presenting = presenting_signal();
    let third_pane = Memo::new(move |_| {
        if session.path_ends.read().is_some() {
            ThirdPane::Effects
        } else if presenting.get() && grading.is_some_and(|grading| grading.graded.read().is_some()) {
            ThirdPane::Response
        } else {
            ThirdPane::Text
        }
    });
    let views = move || {
        let third_pane = third_pane.get();
        untrack(|| match (third_pane, grading) {
            (ThirdPane::Effects, _) => panes_beside(board, effects_panel(session)),
            (ThirdPane::Response, Some(grading)) => panes_with_response(board, grading),
            _ => panes(board, true),
        })
    };
    view! {
        <section class="card editor" aria-label="Editor">
            {views}
            {timeline(board)}
            {edit_tools(board)}
        </section>
    }
    .into_any()
}

fn panes_with_response(board: Board, grading: Grading) -> AnyView {
    let graded = debounced(grading.graded);
    let details = move || {
        let Graded { problem, response, verdict } = graded.get()?;
        verdict_details(&problem, &response, &verdict, true)
    };
    board.show_marks(move || graded.read().as_ref().map(|graded| wrong_edges(board, graded)).unwrap_or_default());
    view! {
        {panes_beside(board, view! { <div class="pane verdict">{details}</div> }.into_any())}
        <div class="mistake">{move || grading.headline()}</div>
    }
    .into_any()
}

/// The pairs of nodes whose cells the response has wrong. They are cells of the last step's matrix.
fn wrong_edges(board: Board, Graded { verdict, .. }: &Graded) -> Marks {
    let keys: Vec<_> = board.frame.read().present_nodes().map(|node| node.key).collect();
    let is_last_step = board.scene.with(|scene| scene.step == scene.changes.len());
    let size_read = verdict.read.as_ref().and_then(|read| read.value.as_matrix()).map(Vec::len);
    if !is_last_step || size_read != Some(keys.len()) {
        return Marks::default();
    }
    let cells = verdict.wrong_cells.iter().filter(|cell| cell.row != cell.column);
    let edges = cells.filter_map(|cell| Some([*keys.get(cell.row)?, *keys.get(cell.column)?])).collect();
    Marks { edges, notes: Vec::new() }
}
