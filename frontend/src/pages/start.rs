//! What Graphmoot is, and the way into both methods.

use graphmoot_core::graph::Edit;
use graphmoot_core::modqa::{Encoding, GraphSpec, Problem, Question};
use leptos::prelude::*;

use super::analyses::{Starter, sample_run};
use crate::components::{GraphDrawing, MatrixTable, RunList, Trouble};
use crate::route::Route;
use crate::server;

fn example() -> Option<impl IntoView> {
    let problem = Problem {
        graph: GraphSpec { nodes: 6, edges: vec![[0, 1], [0, 2], [1, 2], [2, 3], [3, 4], [4, 5]] },
        encoding: Encoding::AdjacencyMatrix,
        operations: vec![Edit::AddEdge { u: 3, v: 5 }, Edit::RemoveNode { node: 0 }],
        question: Question::PrintGraph,
        names: None,
    };
    let trace = problem.solve().ok()?;
    let marks = [(2, 4), (4, 2)].map(|(row, column)| (row, column, "edited", "The added edge".to_owned())).to_vec();
    Some(view! {
        <div class="views">
            <GraphDrawing problem trace=trace.clone() />
            <MatrixTable rows=trace.end.matrix() caption="One edge added, one node gone" marks />
        </div>
    })
}

#[component]
pub fn Start() -> impl IntoView {
    let (starter, catalogue) = (Starter::new(), server::catalogue());
    let cost = move || {
        let offer = catalogue.get()?.ok()?.models.into_iter().next()?;
        Some(format!(
            "The experts will be {}{}{}.",
            offer.spec,
            if offer.note.is_empty() { "" } else { ": " },
            offer.note
        ))
    };
    view! {
        <header class="hero stack">
            <h1>"See how models reason about graphs"</h1>
            <p class="muted">"Watch a language model try to edit a graph, and see exactly where it slips. Or let graph networks label a real graph, and listen to LLM experts argue over the nodes on which they disagree."</p>
        </header>
        <div class="columns methods">
            <section class="card">
                <h2>"Can a model edit a graph?"</h2>
                <p class="muted">"GraphModQA gives a model a graph as text, has it add and remove nodes and edges, and sorts its mistakes. The checks run in your browser."</p>
                {example()}
                <div class="row">
                    <a class="button primary" href=Route::Playground.href()>"Open the playground"</a>
                    <a class="button" href=Route::Benchmarks.href()>"Run the benchmark"</a>
                </div>
            </section>
            <section class="card">
                <h2>"Can a panel settle what GNNs cannot?"</h2>
                <p class="muted">"GMAgent labels the nodes of a graph with text. The sample is Debian's packages, joined by their dependencies."</p>
                <ol class="steps">
                    <li>"Two graph networks, a GCN and a GAT, learn each package's section."</li>
                    <li>"Where they conflict, four LLM experts each take a view."</li>
                    <li>"A summary agent scores them, and they reflect."</li>
                    <li>"A vote decides, and the scores show whether it helped."</li>
                </ol>
                <p class="muted small">{cost}</p>
                <Trouble message=starter.trouble />
                <div class="row">
                    <button class="primary" disabled=starter.is_busy on:click=move |_| starter.start("api/analyses", sample_run())>"Start a debate on the sample"</button>
                    <a class="button" href=Route::Analyses.href()>"Choose the settings"</a>
                </div>
            </section>
        </div>
        <RunList section=Route::Start />
    }
}
