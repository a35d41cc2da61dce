//! Keeps a run with the services that it began with, since a model's name may mean another model at another address.
//!
//! The addresses are stored apart from the run, so that visitors and exports never get them.

use std::collections::BTreeMap;

use anyhow::{bail, ensure};
use futures::TryStreamExt;
use graphmoot_core::api::RunSpec;
use graphmoot_core::gmagent::Event;
use graphmoot_core::modqa::Outcome;

use super::context::RunContext;
use crate::context::App;
use crate::refusal::Refusal;
use crate::store::{Blob, Store};

/// By the models' specs.
type Addresses = BTreeMap<String, String>;

/// A model whose service is no longer where the run got its replies.
pub(super) struct MovedService {
    model: String,
    earlier_address: String,
}

/// It names no address, since a run's reason for failing is exported with it.
fn reason_for(model: &str) -> String {
    format!(
        "the address of {model} has changed since this run began, and going on would mix two services in one run. \
         Start a new run, or set the address back"
    )
}

/// For a run that is about to be resumed. The refusal names the earlier address, so it is for the owner alone.
pub async fn check_resumable(app: &App, run: &str) -> anyhow::Result<()> {
    if let Some(MovedService { model, earlier_address }) = moved_service(app, run).await? {
        bail!(Refusal::Conflict(format!("{}, so that requests go to {earlier_address}", reason_for(&model))));
    }
    Ok(())
}

/// Refuses to resume a run whose service has been removed, which could only fail.
pub fn check_set_up(app: &App, spec: &RunSpec) -> Result<(), Refusal> {
    for model in models_of(spec) {
        app.models.identity(model)?;
    }
    Ok(())
}

/// For a run that is starting or resuming: stores where its models are, or fails if one has moved.
pub async fn record(app: &App, run: &str, spec: &RunSpec) -> anyhow::Result<()> {
    if let Some(moved) = moved_service(app, run).await? {
        bail!(reason_for(&moved.model));
    }
    let earlier = recorded(&app.store, run).await?;
    let mut addresses = earlier.clone();
    addresses.extend(current(app, spec));
    if addresses != earlier {
        app.store.add_blobs(Blob::ServiceAddresses, &[(run, &serde_json::to_vec(&addresses)?)]).await?;
    }
    Ok(())
}

/// For each time that a running run looks a model up, since the Models page may have changed it since [`record`].
pub async fn check_as_recorded(context: &RunContext<'_>, model: &str) -> anyhow::Result<()> {
    let now = context.app.models.address(model);
    let earlier = recorded(&context.app.store, context.run).await?.remove(model);
    ensure!(now.is_none() || now == earlier, reason_for(model));
    Ok(())
}

/// A run with no reply yet has nothing to mix, so a mistyped address can be mended.
pub(super) async fn moved_service(app: &App, run: &str) -> anyhow::Result<Option<MovedService>> {
    let has_moved = |(model, earlier): &(String, String)| app.models.address(model).is_some_and(|now| now != *earlier);
    let Some((model, earlier_address)) = recorded(&app.store, run).await?.into_iter().find(has_moved) else {
        return Ok(None);
    };
    Ok(has_replies(&app.store, run).await?.then_some(MovedService { model, earlier_address }))
}

/// Empty for a run from release 0.1.0, which therefore goes on at any address.
async fn recorded(store: &Store, run: &str) -> anyhow::Result<Addresses> {
    match store.blob(Blob::ServiceAddresses, run).await? {
        Some(json) => Ok(serde_json::from_slice(&json)?),
        None => Ok(Addresses::new()),
    }
}

/// It leaves out local models, and those whose service is not set up, which fail when they are asked.
fn current(app: &App, spec: &RunSpec) -> Addresses {
    models_of(spec).into_iter().filter_map(|model| Some((model.to_owned(), app.models.address(model)?))).collect()
}

fn models_of(spec: &RunSpec) -> Vec<&str> {
    match spec {
        RunSpec::Analysis(spec) => spec.models().collect(),
        RunSpec::Benchmark(spec) => vec![&spec.model],
        RunSpec::Imported { .. } => Vec::new(),
    }
}

async fn has_replies(store: &Store, run: &str) -> anyhow::Result<bool> {
    if !matches!(store.run(run).await?.spec, RunSpec::Analysis(_)) {
        return Ok(store.rows(run).await?.iter().any(|row| row.outcome != Outcome::ServiceError));
    }
    if store.committed(run).await?.tokens() > 0 {
        return Ok(true);
    }
    // TAPE's replies may all have come from the cache, at no cost.
    let is_explained = |(_, event)| std::future::ready(matches!(event, Event::Explained { .. }));
    store.events(run, 0).try_any(is_explained).await
}
