//! Starts a benchmark run after showing its estimate, and lists the earlier ones.

use graphmoot_core::api::{BenchmarkSpec, Catalogue, DEFAULT_MAX_TOKENS, Quote};
use graphmoot_core::chat::Limits;
use graphmoot_core::modqa::generate::{Family, Modification, Slice};
use graphmoot_core::modqa::{Encoding, GraphSpec, Prompting, QuestionKind};
use leptos::prelude::*;
use strum::VariantArray;

use crate::browser::{AsyncMemo, Route, TaskSlot, debounce};
use crate::components::{
    Chips, Choice, FieldError, LimitFields, LimitsForm, ModelField, Number, RunList, SamplingFields, SamplingForm,
    Starter, Text, card, joined, loaded, muted, shown_or_error,
};
use crate::io::{FileError, ServerError, bytes_of, import_graph, server};

const INTRODUCTION: &str = "Ask a model any part of GraphModQA, and open any score to read the responses behind it.";

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
enum FormError {
    #[error("Choose a graph file.")]
    NoGraphFile,
    #[error("k is a list of whole numbers, such as 1, 2, 3.")]
    InvalidKs,
    #[error(transparent)]
    File(#[from] FileError),
    #[error(transparent)]
    Field(#[from] FieldError),
    #[error(transparent)]
    Server(#[from] ServerError),
}

/// The fields that choose the items.
#[derive(Clone, Copy)]
struct SliceForm {
    family: RwSignal<Family>,
    own_graph: RwSignal<Result<GraphSpec, FormError>>,
    graphs: RwSignal<u32>,
    max_nodes: RwSignal<u32>,
    ks: RwSignal<String>,
    seed: RwSignal<u64>,
    modifications: RwSignal<Vec<Modification>>,
    questions: RwSignal<Vec<QuestionKind>>,
    encodings: RwSignal<Vec<Encoding>>,
    promptings: RwSignal<Vec<Prompting>>,
}

impl SliceForm {
    fn new() -> Self {
        Self {
            family: RwSignal::new(Family::Random),
            own_graph: RwSignal::new(Err(FormError::NoGraphFile)),
            graphs: RwSignal::new(2),
            max_nodes: RwSignal::new(Slice::LARGEST_GRAPH),
            ks: RwSignal::new("1, 2, 3".to_owned()),
            seed: RwSignal::new(0),
            modifications: RwSignal::new(Modification::VARIANTS.to_vec()),
            questions: RwSignal::new(vec![QuestionKind::PrintGraph]),
            encodings: RwSignal::new(vec![Encoding::AdjacencyMatrix]),
            promptings: RwSignal::new(vec![Prompting::ZeroShot]),
        }
    }

    fn has_own_graph(self) -> bool {
        self.family.get() == Family::Own
    }

    fn fill_in_as_in_the_paper(self) {
        let paper = Slice { families: vec![self.family.get()], ..Slice::default() }.resolved();
        self.graphs.set(paper.graphs.unwrap_or(1));
        self.max_nodes.set(Slice::LARGEST_GRAPH);
        self.ks.set(joined(paper.ks, ", "));
        self.modifications.set(paper.modifications);
        self.questions.set(paper.questions);
        self.encodings.set(paper.encodings);
        self.promptings.set(paper.promptings);
    }

    fn read(self) -> Result<Slice, FormError> {
        let graph = if self.has_own_graph() { Some(self.own_graph.get()?) } else { None };
        let limits_nodes = graph.is_none() && self.max_nodes.get() < Slice::LARGEST_GRAPH;
        let ks: Result<_, _> = self.ks.read().split([',', ' ']).filter(|k| !k.is_empty()).map(str::parse).collect();
        Ok(Slice {
            seed: self.seed.get(),
            families: vec![self.family.get()],
            graphs: Some(self.graphs.get()),
            max_nodes: limits_nodes.then(|| self.max_nodes.get()),
            graph,
            modifications: self.modifications.get(),
            ks: ks.map_err(|_| FormError::InvalidKs)?,
            questions: self.questions.get(),
            encodings: self.encodings.get(),
            promptings: self.promptings.get(),
        })
    }
}

pub fn page() -> AnyView {
    let catalogue = server::catalogue();
    view! {
        <h1>"Benchmark"</h1>
        {muted(INTRODUCTION)}
        <RunList section=Route::Benchmarks />
        {card("A new benchmark run", move || loaded(catalogue.get(), |catalogue| view! { <Form catalogue /> }))}
    }
    .into_any()
}

async fn read_graph(file: web_sys::File) -> Result<GraphSpec, FormError> {
    let bytes = bytes_of(&file).await?;
    Ok(import_graph(&file.name(), &bytes).await?.graph)
}

async fn fetch_estimate(spec: Result<BenchmarkSpec, FormError>) -> Result<String, FormError> {
    debounce().await;
    let quote: Quote = server::post("api/benchmarks/quote", &spec?).await?;
    Ok(quote.forecast.sentence(quote.price))
}

#[component]
fn Form(catalogue: Catalogue) -> impl IntoView {
    let model = RwSignal::new(String::new());
    let slice = SliceForm::new();
    let max_tokens = RwSignal::new(DEFAULT_MAX_TOKENS);
    let sampling = SamplingForm::default();
    let limits = LimitsForm::new(&Limits::default());
    let spec = Memo::new(move |_| {
        let slice = slice.read()?;
        let sampling = sampling.read()?;
        let limits = limits.read()?;
        Ok(BenchmarkSpec { model: model.get(), slice, max_tokens: max_tokens.get(), sampling, repeat: 0, limits })
    });
    let estimate = AsyncMemo::new(move || {
        let spec = spec.get();
        async move { Some(fetch_estimate(spec).await) }
    });
    let estimate_view = move || match estimate.current() {
        None => muted("Estimating…"),
        Some(estimate) => shown_or_error(estimate, |sentence| view! { <p>{sentence}</p> }),
    };
    let starter = Starter::default();
    let is_ready = move || matches!(estimate.current(), Some(Ok(_)));
    let start = move || {
        if let Ok(spec) = spec.get() {
            starter.start("api/benchmarks", spec, Route::Benchmark);
        }
    };
    view! {
        <ModelField value=model offers=catalogue.models />
        <SliceFields form=slice />
        <div class="row fields">
            <Number label="Reply tokens" value=max_tokens min=1 max=1_000_000 />
            <SamplingFields form=sampling />
        </div>
        <div class="row fields">
            <LimitFields form=limits />
        </div>
        {starter.footer(estimate_view.into_any(), is_ready, start)}
    }
}

#[component]
fn SliceFields(form: SliceForm) -> impl IntoView {
    let reading = TaskSlot::default();
    let choose_file = move |event| {
        let files = event_target::<web_sys::HtmlInputElement>(&event).files();
        if let Some(file) = files.and_then(|files| files.get(0)) {
            reading.run(async move { form.own_graph.set(read_graph(file).await) });
        }
    };
    view! {
        <div class="row fields">
            <Choice label="Family of graphs" value=form.family all=Family::VARIANTS />
            <Show when=move || form.has_own_graph()>
                <label class="field">
                    <span>"Edge list, matrix, GraphML, GEXF, GML, DOT, Pajek, SIF, GDF or JSON"</span>
                    <input type="file" on:change=choose_file />
                </label>
            </Show>
            <Number label="Graphs" value=form.graphs min=1 max=100_000 />
            <Show when=move || !form.has_own_graph()>
                <Number label="Nodes, at most" value=form.max_nodes min=5 max=Slice::LARGEST_GRAPH />
            </Show>
            <Text label="Operations (k)" value=form.ks />
            <Number label="Seed" value=form.seed min=0 max=999_999 />
            <button on:click=move |_| form.fill_in_as_in_the_paper()>"Fill in the paper's experiment"</button>
        </div>
        <Chips label="Modifications" chosen=form.modifications all=Modification::VARIANTS />
        <Chips label="Questions" chosen=form.questions all=QuestionKind::VARIANTS />
        <Chips label="Encodings" chosen=form.encodings all=Encoding::VARIANTS />
        <Chips label="Prompting" chosen=form.promptings all=Prompting::VARIANTS />
    }
}
