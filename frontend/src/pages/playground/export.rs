//! Saves the graph or the item as a file, or adds it to an exercise set.

use graphmoot_core::learn::export;
use leptos::prelude::*;

use super::session::Session;
use crate::components::{button, figure_downloads, hint};
use crate::io::save;
use crate::pages::added_exercise;

pub fn export_panel(session: Session) -> AnyView {
    let board = session.board;
    let save = move |name, media_type, text: String| {
        if let Err(error) = save(name, media_type, &text) {
            board.show_error(error);
        }
    };
    let svg = move || export::svg(&board.frame.read_untracked(), &board.positions.read_untracked());
    let graphml = move || export::graphml(&board.frame.read());
    let dot = move || export::dot(&board.frame.read());
    let item = move || export::item(&session.problem.read(), session.prompting.get()).unwrap_or_default();
    let matrix = move || export::adjacency_matrix(&board.frame.read());
    let add_to_set = move || {
        if let Err(error) = added_exercise::send(&session.problem.get()) {
            board.show_error(error);
        }
    };
    let buttons = [
        button("GraphML", move || save("graph.graphml", "application/graphml+xml", graphml())),
        button("DOT", move || save("graph.dot", "text/vnd.graphviz", dot())),
        button("Item JSON", move || save("item.json", "application/json", item())),
        button("Add to an exercise set", add_to_set),
    ];
    view! {
        <div class="stack">
            <h2>"Export"</h2>
            {hint("The graph at this step, or the whole item with its prompt and answer. The CSV is its matrix.")}
            {figure_downloads("graph", svg, matrix)}
            <div class="row tight">{buttons}</div>
        </div>
    }
    .into_any()
}
