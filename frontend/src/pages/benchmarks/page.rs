//! Lays the page out, and shows the estimate for the form.

use graphmoot_core::api::{BenchmarkSpec, Catalogue, DEFAULT_MAX_TOKENS, Quote};
use graphmoot_core::chat::Limits;
use leptos::prelude::*;

use super::slice_form::{FormError, SliceFields, SliceForm};
use crate::browser::{AsyncMemo, Route, debounce};
use crate::components::{
    FormMemory, LimitFields, LimitsForm, ModelField, Number, RunList, SamplingFields, SamplingForm, Starter, card,
    loaded, muted,
};
use crate::io::server;

const MEMORY: FormMemory = FormMemory("benchmark");
const INTRODUCTION: &str = "Ask a model any part of GraphModQA, and open any score to read the responses behind it.";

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
    MEMORY.keep("model", model);
    MEMORY.keep("max_tokens", max_tokens);
    slice.keep_in(MEMORY);
    sampling.keep_in(MEMORY);
    limits.keep_in(MEMORY);
    limits.tie_prices_to(model);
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
    let starter = Starter::default();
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
        {starter.footer(estimate, |sentence| view! { <p>{sentence}</p> }.into_any(), "Estimating…", MEMORY, start)}
    }
}
