//! Opens the playground from its link, keeps the link up to date, and lays the two tabs out.

use graphmoot_core::learn::code::Coded;
use graphmoot_core::learn::{Playground, Tab};
use leptos::prelude::*;

use super::export::export_panel;
use super::generator::generator_panel;
use super::grading::grading_cards;
use super::import::{file_opener, import_panel};
use super::live_model::LiveModel;
use super::predict::predict_tab;
use super::session::Session;
use crate::board::{edit_tools, panes, timeline};
use crate::browser::Route;
use crate::components::{copy_button, error_message, on_dropped_files, tab_bar, toggle_button};

fn route_of(playground: &Playground) -> Route {
    Route::Playground(Some(playground.to_code()))
}

pub fn page(code: Option<String>) -> AnyView {
    let opened = code.map_or_else(|| Ok(Playground::default()), |code| Playground::from_code(&code));
    let link_error =
        opened.as_ref().err().map(|cause| format!("This link {cause} Here is a fresh playground instead."));
    let session = Session::new(opened.unwrap_or_default());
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
    let tab = |tab: Tab, text| toggle_button("", text, move || shown_tab.get() == tab, move || session.tab.set(tab));
    let tabs = vec![tab(Tab::Edit, "Edit and grade"), tab(Tab::Predict, "Beat the model")];
    let content = move || match shown_tab.get() {
        Tab::Edit => untrack(|| edit_tab(session, live_model)),
        Tab::Predict => untrack(|| predict_tab(session, live_model)),
    };
    view! {
        <div class="row spread">
            <div class="row">
                <h1>"Playground"</h1>
                {tab_bar("View", tabs)}
            </div>
            <div class="aside">{copy_button("Copy link", link)}</div>
        </div>
        {link_error.map(error_message)}
        {content}
    }
    .into_any()
}

fn edit_tab(session: Session, live_model: LiveModel) -> AnyView {
    let board = session.board;
    view! {
        <section class="card" aria-label="Editor">
            {panes(board, true)}
            {timeline(board)}
            {edit_tools(board)}
        </section>
        <section class="card aside" aria-label="Generate, open and export graphs">
            <div class="exchange">{generator_panel(board)} {import_panel(session)} {export_panel(session)}</div>
        </section>
        {grading_cards(session, live_model)}
    }
    .into_any()
}
