//! Opens the playground from its link, keeps the link up to date, and lays the two tabs out.

use graphmoot_core::learn::code::Coded;
use graphmoot_core::learn::{Playground, Tab};
use leptos::prelude::*;

use super::editor::editor;
use super::effects::effects_toggle;
use super::export::export_panel;
use super::generator::generator_panel;
use super::grading::{Grading, grading_cards};
use super::import::{file_opener, import_panel};
use super::live_model::LiveModel;
use super::predict::{predict_tab, prediction};
use super::session::Session;
use crate::browser::{Route, presenting_signal};
use crate::components::{copy_button, embed_button, error_message, on_dropped_files, tab_bar, toggle_button};

fn route_of(playground: &Playground) -> Route {
    Route::Playground(Some(playground.to_code()))
}

/// With the error, if the link is damaged.
fn open(code: Option<String>) -> (Session, Option<AnyView>) {
    let opened = code.map_or_else(|| Ok(Playground::default()), |code| Playground::from_code(&code));
    let link_error =
        opened.as_ref().err().map(|cause| format!("This link {cause} Here is a fresh playground instead."));
    (Session::new(opened.unwrap_or_default()), link_error.map(error_message))
}

pub fn page(code: Option<String>) -> AnyView {
    let (session, link_error) = open(code);
    let keep_in_address = |playground: &Playground, _: Option<&_>, _| {
        let playground = playground.clone();
        Route::replace_soon(move || route_of(&playground));
    };
    // Not on opening, so that a damaged link stays in the address bar to be corrected.
    Effect::watch(move || session.to_playground(), keep_in_address, false);
    let link = Signal::derive(move || route_of(&session.to_playground()).url());
    on_dropped_files(file_opener(session));

    let live_model = LiveModel::new(session);
    let shown_tab = Memo::new(move |_| session.tab.get());
    let attempt = untrack(|| session.attempt());
    let wants_answers = RwSignal::new(attempt.shows_models && attempt.prediction.is_none());
    let presenting = presenting_signal();
    let is_on_answers = Memo::new(move |_| presenting.get() && wants_answers.get());
    let tab = |tab: Tab, text| toggle_button("", text, move || shown_tab.get() == tab, move || session.tab.set(tab));
    let tabs = vec![tab(Tab::Edit, "Edit and grade"), tab(Tab::Predict, "Beat the model")];
    let toggle_answers = move || wants_answers.set(!wants_answers.get());
    let toggle = move || match shown_tab.get() {
        Tab::Edit => Some(effects_toggle(session)),
        Tab::Predict if presenting.get() => {
            Some(toggle_button("chip", "How models answer it", move || wants_answers.get(), toggle_answers))
        }
        Tab::Predict => None,
    };
    let content = move || match shown_tab.get() {
        Tab::Edit => untrack(|| edit_tab(session, live_model)),
        Tab::Predict => untrack(|| predict_tab(session, live_model, is_on_answers.into())),
    };
    let embed = embed_button("A graph in Graphmoot", move || route_of(&session.to_playground()));
    view! {
        <div class="row spread">
            <div class="row playground-bar">
                <h1>"Playground"</h1>
                {tab_bar("View", tabs)}
                {toggle}
            </div>
            <div class="row tight aside">{copy_button("Copy link", link)} {embed}</div>
        </div>
        {link_error}
        {content}
    }
    .into_any()
}

fn edit_tab(session: Session, live_model: LiveModel) -> AnyView {
    let grading = Grading::new(session, live_model);
    view! {
        {editor(session, Some(grading))}
        <section class="card aside" aria-label="Generate, open and export graphs">
            <div class="exchange">{generator_panel(session.board)} {import_panel(session)} {export_panel(session)}</div>
        </section>
        {grading_cards(session, live_model, grading)}
    }
    .into_any()
}

/// Only the editor, or only the item to predict. Reloading the course page brings back the teacher's graph.
pub fn embedded(code: Option<String>) -> AnyView {
    let (session, link_error) = open(code);
    let (title, toggle, content) = match session.tab.get_untracked() {
        Tab::Edit => ("Edit the graph", Some(effects_toggle(session)), editor(session, None)),
        Tab::Predict => ("Predict the result", None, prediction(session)),
    };
    view! {
        <div class="row">
            <h1>{title}</h1>
            {toggle}
        </div>
        {link_error}
        {content}
    }
    .into_any()
}
