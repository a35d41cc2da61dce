//! Checks what a benchmark run is to ask, estimates its cost, and stores it.

use std::sync::Arc;

use graphmoot_core::api::{BenchmarkSpec, Quote, RunSpec};
use graphmoot_core::chat::ExpectedReasoning;
use graphmoot_core::modqa::run::Forecast;
use graphmoot_core::wording::thousands;

use super::item_source::ItemSource;
use super::template::Template;
use crate::asking::expected_reasoning;
use crate::blocking::blocking;
use crate::context::App;
use crate::refusal::Refusal;
use crate::runs::managing::{first_resumable, id_from, price_on_resuming};
use crate::store::RunRequest;

/// Twenty times the paper's whole set.
const MAX_ITEMS: u64 = 10_000_000;
const ID_PREFIX: char = 'b';

/// Checks the spec, and fills in its defaults and its model's price.
pub fn complete(app: &App, mut spec: BenchmarkSpec) -> Result<BenchmarkSpec, Refusal> {
    spec.limits.price = spec.limits.price.or_else(|| app.models.price(&spec.model));
    spec.slice.check().map_err(Refusal::invalid)?;
    if let Some(file) = &spec.slice.template {
        Template::compile(file)?.narrow(&mut spec.slice)?;
    }
    spec.limits.check().map_err(Refusal::invalid)?;
    app.models.check_sampling(&spec.model, &spec.sampling)?;
    if spec.max_tokens == 0 {
        return Err(Refusal::invalid("a reply needs at least one token"));
    }
    let items = spec.slice.most_items();
    if items == 0 {
        return Err(Refusal::invalid("the slice holds no items"));
    }
    if items > MAX_ITEMS {
        let limit = thousands(MAX_ITEMS);
        return Err(Refusal::Invalid(format!("the slice holds {} items, and the limit is {limit}", thousands(items))));
    }
    Ok(BenchmarkSpec { slice: spec.slice.resolved(), ..spec })
}

pub async fn quote(app: &App, spec: &BenchmarkSpec) -> anyhow::Result<Quote> {
    let items = ItemSource::load(&app.store, &spec.slice).await?;
    quote_items(app, spec, Arc::new(items)).await
}

/// As [`quote`], for items that need not be stored yet.
pub async fn quote_items(app: &App, spec: &BenchmarkSpec, items: Arc<ItemSource>) -> anyhow::Result<Quote> {
    let max_tokens = spec.max_tokens;
    let reasoning = expected_reasoning(app, &spec.model, spec.sampling.reasoning_effort).await?;
    let forecast = blocking(move || forecast(&items, max_tokens, reasoning)).await??;
    Ok(Quote { forecast, price: spec.limits.price })
}

fn forecast(items: &ItemSource, max_tokens: u32, reasoning: ExpectedReasoning) -> anyhow::Result<Forecast> {
    let mut forecast = Forecast::default();
    let counts = items.try_for_each(|item| {
        forecast.add(&item, max_tokens, reasoning);
        Ok(())
    })?;
    Ok(Forecast { skipped: counts.skipped, ..forecast })
}

/// The same questions to the same model are the same run, so asking again resumes it, unless it was cancelled.
pub async fn find_or_create(app: &App, mut spec: BenchmarkSpec, retry_failed: bool) -> anyhow::Result<RunRequest> {
    let identity = (app.models.identity(&spec.model)?, spec.slice.without_file_names(), spec.max_tokens, spec.repeat);
    // With the default sampling, a run keeps the id that it was stored under before there was a choice.
    let first_id = if spec.sampling.is_default() {
        id_from(ID_PREFIX, &identity)?
    } else {
        id_from(ID_PREFIX, &(identity, spec.sampling))?
    };
    let run = first_resumable(app, ID_PREFIX, first_id).await?;
    if let Some(earlier) = app.store.find_run(&run).await? {
        spec.limits.price = price_on_resuming(&earlier, spec.limits.price);
    }
    let spec = RunSpec::Benchmark(spec);
    app.store.add_run(&run, &spec, jiff::Timestamp::now()).await?;
    Ok(RunRequest { run, spec, retry_failed })
}
