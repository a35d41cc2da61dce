//! Renames and deletes runs, and decides which run a repeated request resumes.

use anyhow::{bail, ensure};
use graphmoot_core::api::{Rename, Run, RunStatus};
use graphmoot_core::chat::Price;
use graphmoot_core::wording::listed;

use super::service_addresses::moved_service;
use crate::context::App;
use crate::ids::fingerprint;
use crate::refusal::Refusal;

/// The id that follows from what identifies a run, such as `b-fb55a4bf9f`.
pub(super) fn id_from(prefix: char, identity: &impl serde::Serialize) -> anyhow::Result<String> {
    Ok(format!("{prefix}-{}", &fingerprint(identity)?[..10]))
}

/// A run cannot go on if it was cancelled, or if its replies are from another address. The same request then gets the
/// next id in a fixed sequence.
pub(super) async fn first_resumable(app: &App, prefix: char, mut id: String) -> anyhow::Result<String> {
    while app.store.is_cancelled(&id).await? || moved_service(app, &id).await?.is_some() {
        id = id_from(prefix, &id)?;
    }
    Ok(id)
}

/// A price is a fact about the model, so a run keeps it when none is given. A finished run keeps it in any case, since
/// its cost is a result.
pub fn price_on_resuming(run: &Run, given: Option<Price>) -> Option<Price> {
    let stored = run.spec.price();
    if run.status == RunStatus::Finished { stored.or(given) } else { given.or(stored) }
}

pub async fn rename(app: &App, id: &str, rename: &Rename) -> anyhow::Result<Run> {
    let name = rename.checked().map_err(Refusal::invalid)?;
    app.store.run(id).await?;
    app.store.set_run_name(id, name).await?;
    app.store.run(id).await
}

/// Returns the run as it was. The cached replies stay, since they were paid for and other runs may share them.
pub async fn delete(app: &App, id: &str) -> anyhow::Result<Run> {
    let run = app.store.run(id).await?;
    if run.is_recording() {
        bail!(Refusal::Conflict(format!("the run {id} comes with Graphmoot, and cannot be deleted")));
    }
    check_no_study_needs(app, id).await?;
    let is_deleted = app.store.delete_run(id).await?;
    ensure!(is_deleted, Refusal::Conflict(format!("the run {id} is still going: pause or cancel it first")));
    Ok(run)
}

async fn check_no_study_needs(app: &App, id: &str) -> anyhow::Result<()> {
    let mut studies = app.store.studies().await?;
    studies.retain(|study| study.runs.iter().any(|run| run == id));
    let names: Vec<String> = studies.iter().map(|study| format!("\"{}\" ({})", study.title, study.id)).collect();
    let reason = match names.as_slice() {
        [] => return Ok(()),
        [name] => format!("the study {name} needs the run {id}: delete that study first"),
        _ => format!("the studies {} need the run {id}: delete those studies first", listed(&names)),
    };
    bail!(Refusal::Conflict(reason))
}
