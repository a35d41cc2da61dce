//! Edit a graph and grade a response, or predict the result and compare with models. Only a live model needs the server.

mod asking;
mod beat;
mod exchange;
mod grading;
mod session;

use graphmoot_core::learn::Tab;
use graphmoot_core::learn::code::Coded;
use graphmoot_core::modqa::{Encoding, QuestionKind};
use leptos::prelude::*;
use strum::VariantArray;

use crate::board::{edit_tools, timeline};
use crate::components::{Bound, Choice, Select, Trouble, copy_button};
use crate::route::Route;
use session::Session;

pub fn page(code: Option<String>) -> AnyView {
    let opened = code.map(|code| Coded::from_code(&code)).transpose();
    let trouble = opened.as_ref().err().map(|cause| format!("This link {cause} Here is a fresh playground instead."));
    let session = Session::new(opened.ok().flatten());
    // Not on opening, so that a damaged link stays in the address bar to be mended.
    Effect::watch(
        move || session.state(),
        |state, _, _| {
            let state = state.clone();
            Route::keep(move || Route::Playground(Some(state.to_code())));
        },
        false,
    );
    let link = Signal::derive(move || Route::Playground(Some(session.state().to_code())).url());
    let tab = move |tab: Tab, text: &'static str| {
        view! {
            <button aria-pressed=move || (session.tab.get() == tab).to_string() on:click=move |_| session.tab.set(tab)>
                {text}
            </button>
        }
    };
    let asker = asking::Asker::new(session);
    let shown = Memo::new(move |_| session.tab.get());
    exchange::take_files(session);
    let content = move || {
        let tab = shown.get();
        untrack(|| match tab {
            Tab::Edit => view! {
                {editor(session)}
                {grading::cards(session, asker)}
            }
            .into_any(),
            Tab::Predict => beat::cards(session, asker),
        })
    };
    view! {
        <div class="row spread">
            <div class="row">
                <h1>"Playground"</h1>
                <div class="tabs" role="group" aria-label="View">
                    {tab(Tab::Edit, "Edit and grade")}
                    {tab(Tab::Predict, "Beat the model")}
                </div>
            </div>
            <div class="aside">{copy_button("Copy link", link)}</div>
        </div>
        <Trouble message=trouble />
        {content}
    }
    .into_any()
}

fn editor(session: Session) -> AnyView {
    let board = session.board;
    view! {
        <section class="card" aria-label="Editor">
            {board.views(true)}
            {timeline(board)}
            {edit_tools(board)}
        </section>
        {exchange::card(session)}
    }
    .into_any()
}

/// The encoding and the question.
fn item_fields(session: Session) -> AnyView {
    let scene = session.board.scene;
    let encoding = Bound::new(move || scene.read().encoding, move |encoding| scene.write().encoding = encoding);
    let question = Bound::new(move || scene.read().question, move |question| scene.write().question = question);
    let options = Memo::new(move |_| {
        let end = scene.with(|scene| scene.frame(scene.changes.len()));
        end.present_nodes().map(|node| (node.key, node.label.clone())).collect::<Vec<_>>()
    });
    let asked = move |which: usize| {
        Bound::new(move || scene.read().asked_keys()[which], move |key| scene.write().asked[which] = key)
    };
    let named = Memo::new(move |_| match question.get() {
        QuestionKind::NodeDegree | QuestionKind::ConnectedNodes => 1,
        QuestionKind::EdgeExistence => 2,
        _ => 0,
    });
    let nodes = move || {
        (0..named.get())
            .map(|which| view! { <Select label=["About node", "and node"][which] value=asked(which) options /> })
            .collect::<Vec<_>>()
    };
    view! {
        <Choice label="Encoding" value=encoding all=Encoding::VARIANTS />
        <Choice label="Question" value=question all=QuestionKind::VARIANTS />
        {nodes}
    }
    .into_any()
}
