//! The start page: what Graphmoot is, and the way into both methods.

use graphmoot_core::api::{Access, Catalogue};
use graphmoot_core::learn::Playground;
use leptos::prelude::*;

use crate::board::{Board, matrix, pane_pair};
use crate::browser::{Route, has_server};
use crate::components::{ModelField, Starter, hint, link_button, loaded, muted, primary_link_button};
use crate::io::server;

const RECORDED: &str = "#/replay/sample";
const INTRODUCTION: &str = "Watch a language model try to edit a graph, and see exactly where it goes wrong. Or let \
    graph neural networks (GNNs) label a real graph, and read how LLM experts debate the nodes on which they disagree.";
const ABOUT_MODQA: &str = "GraphModQA gives a model a graph as text, has it add and remove nodes and edges, and \
    classifies its mistakes. The grading runs in your browser.";
const ABOUT_GMAGENT: &str = "GMAgent labels the nodes of a graph in which each node has a text. The sample is \
    Debian's packages, joined by their dependencies.";
const GMAGENT_STEPS: [&str; 4] = [
    "GNNs that read the graph and its text in different ways learn each package's section.",
    "Where they are in doubt, four LLM experts each give an answer.",
    "A summary agent scores the experts, who then reconsider.",
    "This panel is first tried on cases with known answers, and its vote counts only if it helps.",
];

pub fn page() -> AnyView {
    view! {
        <header class="hero stack">
            <h1>"See how models reason about graphs"</h1>
            {muted(INTRODUCTION)}
        </header>
        <div class="columns methods">{modqa_card()} {gmagent_card()}</div>
    }
    .into_any()
}

fn modqa_card() -> impl IntoView {
    let example = Board::read_only(Playground::default().scene);
    view! {
        <section class="card">
            <h2>"Can a model edit a graph?"</h2>
            {muted(ABOUT_MODQA)}
            {pane_pair(example, matrix)}
            <div class="row">
                {primary_link_button("Open the playground", Route::Playground(None).href())}
                {link_button("Take a lesson", Route::Lessons.href())}
                {has_server().then(|| link_button("The benchmark", Route::Benchmarks.href()))}
            </div>
        </section>
    }
}

fn gmagent_card() -> impl IntoView {
    view! {
        <section class="card">
            <h2>"Can a panel settle what GNNs cannot?"</h2>
            {muted(ABOUT_GMAGENT)}
            <ol class="steps">{GMAGENT_STEPS.map(|step| view! { <li>{step}</li> })}</ol>
            {gmagent_actions()}
        </section>
    }
}

fn gmagent_actions() -> AnyView {
    if !has_server() {
        let reason = "A new analysis needs a Graphmoot server, and this is the static site.";
        return recorded_only(reason, link_button("Try the vote yourself", "#/lessons/panel"));
    }
    let access = server::resource::<Access>("api/session");
    let actions = |access: Access| {
        if access.is_owner {
            return untrack(sample_form);
        }
        let reason = "Only the server's owner can start an analysis.";
        recorded_only(reason, link_button("Sign in, or see published analyses", Route::Analyses.href()))
    };
    (move || loaded(access.get(), actions)).into_any()
}

fn recorded_only(reason: &'static str, other_link: AnyView) -> AnyView {
    view! {
        {hint(reason)}
        <div class="row">{primary_link_button("Explore a recorded analysis", RECORDED)} {other_link}</div>
    }
    .into_any()
}

fn sample_form() -> AnyView {
    let starter = Starter::default();
    let catalogue = server::catalogue();
    let model = RwSignal::new(String::new());
    let model_field =
        move |catalogue: Catalogue| view! { <ModelField value=model offers=catalogue.models is_for_debates=true /> };
    let start = move |_| starter.start("api/analyses", sample_request(&model.read()), Route::Analysis);
    // A service may charge, and only the full form has an estimate and caps.
    let is_hosted = move || !model.read().is_empty() && !model.read().starts_with("local/");
    let start_button = move || {
        if is_hosted() {
            return primary_link_button("Estimate the cost, then start", Route::Analyses.href());
        }
        let is_disabled = move || starter.is_busy.get() || model.read().is_empty();
        view! {
            <button class="primary" disabled=is_disabled on:click=start>
                "Start an analysis of the sample"
            </button>
        }
        .into_any()
    };
    view! {
        {move || loaded(catalogue.get(), model_field)}
        {starter.error.view()}
        <div class="row">
            {start_button} {link_button("Explore a recorded analysis", RECORDED)}
            {link_button("Settings and earlier analyses", Route::Analyses.href())}
        </div>
    }
    .into_any()
}

/// With few labels, since that is where a panel can help.
fn sample_request(model: &str) -> serde_json::Value {
    serde_json::json!({"dataset": "debian", "model": model, "options": {"labels_per_class": 3}})
}
