//! Starts a GraphModQA run after showing its estimate, and lists the earlier ones.

use std::time::Duration;

use graphmoot_core::api::{BenchmarkSpec, Catalogue, DEFAULT_MAX_TOKENS, Quote};
use graphmoot_core::chat::Limits;
use graphmoot_core::modqa::generate::{Family, Modification, Slice};
use graphmoot_core::modqa::{Encoding, GraphSpec, Prompting, QuestionKind};
use leptos::prelude::*;
use strum::VariantArray;

use super::limits::{LimitFields, LimitsForm};
use crate::browser::{TaskSlot, sleep};
use crate::components::{Chips, Choice, ModelField, Number, RunList, Starter, Text, Trouble, loaded};
use crate::files::{bytes_of, import_graph};
use crate::route::Route;
use crate::server::{self, Fetched};

#[component]
pub fn Benchmarks() -> impl IntoView {
    let catalogue = server::catalogue();
    view! {
        <h1>"Benchmark"</h1>
        <p class="muted">
            "Ask a model any slice of GraphModQA, and follow each score down to the responses behind it."
        </p>
        <RunList section=Route::Benchmarks />
        <section class="card">
            <h2>"A new run"</h2>
            {move || loaded(catalogue.get(), |catalogue| view! { <Form catalogue /> })}
        </section>
    }
}

async fn read_graph(file: web_sys::File) -> Fetched<GraphSpec> {
    Ok(import_graph(&file.name(), &bytes_of(&file).await?).await?.0)
}

#[component]
fn Form(catalogue: Catalogue) -> impl IntoView {
    let model = RwSignal::new(String::new());
    let family = RwSignal::new(Family::Random);
    let graphs = RwSignal::new(2);
    let seed = RwSignal::new(0);
    let ks = RwSignal::new("1, 2, 3".to_owned());
    let max_tokens = RwSignal::new(DEFAULT_MAX_TOKENS);
    let limits = LimitsForm::of(&Limits::default());
    let modifications = RwSignal::new(Modification::VARIANTS.to_vec());
    let questions = RwSignal::new(vec![QuestionKind::PrintGraph]);
    let encodings = RwSignal::new(vec![Encoding::AdjacencyMatrix]);
    let promptings = RwSignal::new(vec![Prompting::ZeroShot]);
    let own_graph = RwSignal::new(Err("Choose a graph file.".to_owned()));
    let reading = TaskSlot::default();
    let max_nodes = RwSignal::new(Slice::LARGEST_GRAPH);
    let as_in_the_paper = move |_| {
        let paper = Slice { families: vec![family.get()], ..Slice::default() }.resolved();
        graphs.set(paper.graphs.unwrap_or(1));
        max_nodes.set(Slice::LARGEST_GRAPH);
        ks.set(paper.ks.iter().map(usize::to_string).collect::<Vec<_>>().join(", "));
        modifications.set(paper.modifications);
        questions.set(paper.questions);
        encodings.set(paper.encodings);
        promptings.set(paper.promptings);
    };
    let spec = Memo::new(move |_| {
        let ks: Result<Vec<usize>, _> = ks.read().split([',', ' ']).filter(|k| !k.is_empty()).map(str::parse).collect();
        let slice = Slice {
            seed: seed.get(),
            families: vec![family.get()],
            graphs: Some(graphs.get()),
            max_nodes: Some(max_nodes.get())
                .filter(|&limit| limit < Slice::LARGEST_GRAPH && family.get() != Family::Own),
            graph: (family.get() == Family::Own).then(|| own_graph.get()).transpose()?,
            modifications: modifications.get(),
            ks: ks.map_err(|_| "k is a list of whole numbers, such as 1, 2, 3.")?,
            questions: questions.get(),
            encodings: encodings.get(),
            promptings: promptings.get(),
        };
        Fetched::Ok(BenchmarkSpec {
            model: model.get(),
            slice,
            max_tokens: max_tokens.get(),
            repeat: 0,
            limits: limits.read()?,
        })
    });
    let estimate = RwSignal::new(None::<Fetched<String>>);
    let quoting = TaskSlot::default();
    let starter = Starter::default();
    Effect::new(move || {
        let spec = spec.get();
        estimate.set(None);
        quoting.run(async move {
            // Typing should not ask for an estimate with every key.
            sleep(Duration::from_millis(300)).await;
            let quote = async { server::post::<Quote>("api/benchmarks/quote", &spec?).await }.await;
            estimate.set(Some(quote.map(|quote| quote.forecast.sentence(quote.price))));
        });
    });
    let choose_file = move |event| {
        if let Some(file) = event_target::<web_sys::HtmlInputElement>(&event).files().and_then(|files| files.get(0)) {
            reading.run(async move { own_graph.set(read_graph(file).await) });
        }
    };
    let start =
        move |_| spec.get().into_iter().for_each(|spec| starter.start("api/benchmarks", spec, Route::Benchmark));
    view! {
        <ModelField value=model offers=catalogue.models />
        <div class="row fields">
            <Choice label="Family of graphs" value=family all=Family::VARIANTS />
            <Show when=move || family.get() == Family::Own>
                <label class="field">
                    <span>"Edge list, GraphML, GEXF, GML, DOT, Pajek, Matrix Market or JSON"</span>
                    <input type="file" on:change=choose_file />
                </label>
            </Show>
            <Number label="Graphs" value=graphs min=1 max=100_000 />
            <Show when=move || family.get() != Family::Own>
                <Number label="Nodes, at most" value=max_nodes min=5 max=Slice::LARGEST_GRAPH />
            </Show>
            <Text label="Operations (k)" value=ks />
            <Number label="Seed" value=seed min=0 max=999_999 />
            <button on:click=as_in_the_paper>"Fill in the paper's experiment"</button>
        </div>
        <Chips label="Modifications" chosen=modifications all=Modification::VARIANTS />
        <Chips label="Questions" chosen=questions all=QuestionKind::VARIANTS />
        <Chips label="Encodings" chosen=encodings all=Encoding::VARIANTS />
        <Chips label="Prompting" chosen=promptings all=Prompting::VARIANTS />
        <div class="row fields">
            <Number label="Reply tokens" value=max_tokens min=1 max=1_000_000 />
            <LimitFields form=limits />
        </div>
        <div id="estimate" role="status">
            {move || match estimate.get() {
                None => view! { <p class="muted">"Estimating…"</p> }.into_any(),
                done => loaded(done, |sentence| view! { <p>{sentence}</p> }),
            }}
        </div>
        <Trouble message=starter.trouble />
        <div class="row">
            <button
                class="primary"
                disabled=move || starter.is_busy.get() || !matches!(*estimate.read(), Some(Ok(_)))
                on:click=start
            >
                "Start"
            </button>
        </div>
    }
}
