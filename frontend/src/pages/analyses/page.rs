//! Lays the page out, and shows the estimate for the form.

use graphmoot_core::api::{AnalysisQuote, Catalogue, StartAnalysis};
use graphmoot_core::wording::listed;
use leptos::prelude::*;

use super::fields::{agent_fields, data_fields, panel_fields};
use super::form::{AnalysisForm, MEMORY};
use super::import_report::import_report;
use super::upload::upload_fields;
use crate::browser::{AsyncMemo, Route, debounce};
use crate::components::{FieldError, RunList, Starter, card, loaded, muted};
use crate::io::{ServerError, server};

const INTRODUCTION: &str = "An analysis is one run of GMAgent. It trains GNNs to label a graph's nodes or predict its \
    links, and has LLM experts debate the cases that are in doubt. To use your own graph, drop its files on this \
    page. The sample graph is debian, on which the debates help most with 3 labels per class.";
const AWAITING_QUOTE: &str = "Reading the data, after downloading it if need be…";

#[derive(Clone, Debug, thiserror::Error)]
enum QuoteError {
    #[error(transparent)]
    Field(#[from] FieldError),
    #[error(transparent)]
    Server(#[from] ServerError),
}

pub fn page() -> AnyView {
    let catalogue = server::catalogue();
    view! {
        <h1>"Analyses"</h1>
        {muted(INTRODUCTION)}
        {card("A new analysis", move || loaded(catalogue.get(), |catalogue| view! { <NewAnalysis catalogue /> }))}
        <RunList section=Route::Analyses />
        <p>
            <a href="#/replay/sample">"Explore the recorded analysis"</a>
            ", or "
            <a href="#/replay">"replay an analysis from its file"</a>
            "."
        </p>
    }
    .into_any()
}

async fn fetch_quote(
    form: AnalysisForm,
    request: Result<StartAnalysis, FieldError>,
) -> Result<AnalysisQuote, QuoteError> {
    debounce().await;
    let quote: AnalysisQuote = server::post("api/analyses/quote", &request?).await?;
    form.resolved_task.set(quote.task);
    Ok(quote)
}

fn quote_view(quote: AnalysisQuote) -> AnyView {
    let agents: Vec<String> = quote.agents.iter().map(|agent| agent.title()).collect();
    let debates = quote.forecast.map(|forecast| forecast.sentence(quote.price));
    view! {
        <p>{format!("It trains {}. ", listed(&agents))} {debates}</p>
        <p>{quote.training.sentence()}</p>
    }
    .into_any()
}

#[component]
fn NewAnalysis(catalogue: Catalogue) -> impl IntoView {
    let form = AnalysisForm::new(catalogue.datasets.first().cloned());
    let request = Memo::new(move |_| form.read());
    let has_data = Memo::new(move |_| !form.uses_own_data() || form.own_data.is_ready());
    let quote = AsyncMemo::new(move || {
        let request = request.get();
        let has_data = has_data.get();
        async move { if has_data { Some(fetch_quote(form, request).await) } else { None } }
    });
    let dataset_report = move || {
        let summary = quote.latest()?.ok()?.summary?;
        (!form.uses_own_data()).then(|| import_report(&summary))
    };
    let starter = Starter::default();
    let start = move || {
        if has_data.get()
            && let Ok(request) = request.get()
        {
            starter.start("api/analyses", request, Route::Analysis);
        }
    };
    view! {
        {data_fields(form, catalogue.datasets)}
        <Show when=move || form.uses_own_data()>{upload_fields(form.own_data)}</Show>
        {dataset_report}
        {agent_fields(form)}
        {panel_fields(form, catalogue.models)}
        {starter.footer(quote, quote_view, AWAITING_QUOTE, MEMORY, start)}
    }
}
