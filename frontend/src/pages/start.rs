//! What Graphmoot is, and the way into both methods.

use graphmoot_core::api::{Access, Catalogue};
use graphmoot_core::learn::Playground;
use leptos::prelude::*;

use crate::board::Board;
use crate::components::{ModelField, Starter, Trouble, loaded};
use crate::files::has_server;
use crate::route::Route;
use crate::server;

fn debating() -> AnyView {
    if !has_server() {
        let why = "A new debate needs a Graphmoot server, and this is the static site.";
        return recorded_only(why, "#/lessons/panel".to_owned(), "Try the vote yourself");
    }
    let access = server::resource::<Access>("api/session".to_owned());
    let offer = |access: Access| {
        if access.is_owner {
            untrack(starting)
        } else {
            recorded_only("Only the server's owner can start a debate.", Route::Analyses.href(), "Published runs")
        }
    };
    (move || loaded(access.get(), offer)).into_any()
}

fn recorded_only(why: &'static str, other_link: String, other_title: &'static str) -> AnyView {
    view! {
        <p class="muted small">{why}</p>
        <div class="row">
            <a class="button primary" href="#/replay/sample">
                "Explore a recorded run"
            </a>
            <a class="button" href=other_link>
                {other_title}
            </a>
        </div>
    }
    .into_any()
}

fn starting() -> AnyView {
    let starter = Starter::default();
    let catalogue = server::catalogue();
    let model = RwSignal::new(String::new());
    let choice =
        move |catalogue: Catalogue| view! { <ModelField value=model offers=catalogue.models is_for_debates=true /> };
    view! {
        {move || loaded(catalogue.get(), choice)}
        <Trouble message=starter.trouble />
        <div class="row">
            <button
                class="primary"
                disabled=starter.is_busy
                on:click=move |_| starter.start("api/analyses", sample_run(&model.read()), Route::Analysis)
            >
                "Start a debate on the sample"
            </button>
            <a class="button" href="#/replay/sample">
                "Explore a recorded run"
            </a>
            <a class="button" href=Route::Analyses.href()>
                "Settings and earlier runs"
            </a>
        </div>
    }
    .into_any()
}

pub fn page() -> AnyView {
    let example = Board::new(Playground::default().scene, false);
    view! {
        <header class="hero stack">
            <h1>"See how models reason about graphs"</h1>
            <p class="muted">
                "Watch a language model try to edit a graph, and see exactly where it slips. Or let graph networks label a real graph, and listen to LLM experts argue over the nodes on which they disagree."
            </p>
        </header>
        <div class="columns methods">
            <section class="card">
                <h2>"Can a model edit a graph?"</h2>
                <p class="muted">
                    "GraphModQA gives a model a graph as text, has it add and remove nodes and edges, and sorts its mistakes. The checks run in your browser."
                </p>
                <div class="panes pair">
                    <div class="pane">{example.drawing()}</div>
                    <div class="pane">{example.matrix()}</div>
                </div>
                <div class="row">
                    <a class="button primary" href=Route::Playground(None).href()>
                        "Open the playground"
                    </a>
                    <a class="button" href=Route::Lessons.href()>
                        "Take a lesson"
                    </a>
                    {has_server()
                        .then(|| {
                            view! {
                                <a class="button" href=Route::Benchmarks.href()>
                                    "The benchmark"
                                </a>
                            }
                        })}
                </div>
            </section>
            <section class="card">
                <h2>"Can a panel settle what GNNs cannot?"</h2>
                <p class="muted">
                    "GMAgent labels the nodes of a graph with text. The sample is Debian's packages, joined by their dependencies."
                </p>
                <ol class="steps">
                    <li>"Networks that read the graph and its text in different ways learn each package's section."</li>
                    <li>"Where they are in doubt, four LLM experts each take a view."</li>
                    <li>"A summary agent scores them, and they reflect."</li>
                    <li>"The panel is first tried on known answers, and its vote counts only if it helps."</li>
                </ol>
                {debating()}
            </section>
        </div>
    }
    .into_any()
}

/// With few labels, since that is where a panel can help.
fn sample_run(model: &str) -> serde_json::Value {
    let model = Some(model).filter(|model| !model.is_empty());
    serde_json::json!({"dataset": "debian", "model": model, "options": {"labels_per_class": 3}})
}
