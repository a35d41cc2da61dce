//! The heading and the five cards. Their pictures are inline, so that they take the page's colours.

use leptos::prelude::*;

use crate::browser::{Route, has_server};
use crate::components::{link_button, muted, primary_link_button};

const INTRODUCTION: &str = "Graphmoot shows where language models go wrong on graphs, and lets them debate the nodes \
    that graph neural networks (GNNs) cannot agree on.";

pub fn page() -> AnyView {
    view! {
        <header class="hero">
            <h1>"See how models reason about graphs"</h1>
            {muted(INTRODUCTION)}
        </header>
        <div class="start">{[debate_card(), editing_card(), teaching_card(), study_card(), own_graph_card()]}</div>
    }
    .into_any()
}

fn card(picture: &'static str, title: &'static str, text: AnyView, button: AnyView) -> AnyView {
    view! {
        <section class="card">
            <div class="picture" aria-hidden="true" inner_html=picture />
            <h2>{title}</h2>
            <p class="muted">{text}</p>
            {button}
        </section>
    }
    .into_any()
}

fn debate_card() -> AnyView {
    let text = view! {
        "The GNNs disagree about a node. One language model plays four experts, who argue and vote. "
        "Watch real, recorded debates, or "
        <a href="#/replay/sample">"explore the whole analysis"</a>
        "."
    };
    let button = primary_link_button("Watch a debate", "#/replay/sample/stage");
    card(include_str!("pictures/debate.svg"), "Can a debate settle what GNNs cannot?", text.into_any(), button)
}

fn editing_card() -> AnyView {
    let text = "Add or remove a node, and see where a model loses track.";
    let button = link_button("Open the playground", Route::Playground(None).href());
    card(include_str!("pictures/editing.svg"), "Edit a graph", text.into_any(), button)
}

fn teaching_card() -> AnyView {
    let text = view! {
        "Use the short "
        <a href=Route::Lessons.href()>"lessons"</a>
        ", or set exercises that mark themselves."
    };
    let button = link_button("Make exercises", Route::Teach(None).href());
    card(include_str!("pictures/teaching.svg"), "Teach", text.into_any(), button)
}

fn study_card() -> AnyView {
    let (text, action) = if has_server() {
        ("Have people label a model's mistakes, and see how far they agree.", "Set up a study")
    } else {
        ("Have people label a model's mistakes. This needs a server of your own.", "How to start a server")
    };
    card(include_str!("pictures/study.svg"), "Run a study", text.into_any(), link_button(action, Route::Studies.href()))
}

fn own_graph_card() -> AnyView {
    let (text, button) = if has_server() {
        let text = "Label your nodes with GNNs and debates, or try it on the sample graph.";
        (text, link_button("Start an analysis", Route::Analyses.href()))
    } else {
        let text = "Drop a small graph on the playground. Analysing one needs a server.";
        (text, link_button("Open a graph file", Route::Playground(None).href()))
    };
    card(include_str!("pictures/own-graph.svg"), "Bring your own graph", text.into_any(), button)
}
