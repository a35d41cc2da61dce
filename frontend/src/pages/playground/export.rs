//! Saves the graph or the item as a file, or adds it to an exercise set.

use graphmoot_core::learn::export;
use leptos::prelude::*;

use super::session::Session;
use crate::browser::scoped_spawner;
use crate::components::{button, hint};
use crate::io::{save, save_as_png};
use crate::pages::teach::add_to_draft;

const PNG_SIDE: u32 = 1600;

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
    let spawn = scoped_spawner();
    let save_png = move || {
        spawn(Box::pin(async move {
            if let Err(error) = save_as_png("graph.png", &svg(), PNG_SIDE).await {
                board.show_error(error);
            }
        }));
    };
    let add_to_set = move || {
        if let Err(error) = add_to_draft(session.problem.get()) {
            board.show_error(error);
        }
    };
    let buttons = [
        button("SVG", move || save("graph.svg", "image/svg+xml", svg())),
        button("PNG", save_png),
        button("GraphML", move || save("graph.graphml", "application/graphml+xml", graphml())),
        button("DOT", move || save("graph.dot", "text/vnd.graphviz", dot())),
        button("Item JSON", move || save("item.json", "application/json", item())),
        button("Add to an exercise set", add_to_set),
    ];
    view! {
        <div class="stack">
            <h2>"Export"</h2>
            {hint("The graph at this step, or the whole item with its prompt and answer.")}
            <div class="row tight">{buttons}</div>
        </div>
    }
    .into_any()
}
