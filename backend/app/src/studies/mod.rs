//! Annotation studies: making them from runs, and reading them back.

mod drafting;
mod ledgers;

use graphmoot_core::dataset::Dataset;
use graphmoot_core::study::{EXPORTS, Findings, Ledger, StudyStatus, TitledTable, read_archive, write_archive};
use jiff::Timestamp;

pub use drafting::draft;
pub use ledgers::Ledgers;

use crate::app::{App, Refusal, blocking};

const ARCHIVE: &str = "study.jsonl";

/// Works on a copy, so that no worker waits for it.
pub async fn read<T: Send + 'static>(
    app: &App,
    id: &str,
    work: impl FnOnce(Ledger) -> T + Send + 'static,
) -> anyhow::Result<T> {
    let ledger = app.ledgers.with(id, |ledger| ledger.clone()).await?;
    blocking(move || work(ledger)).await
}

pub fn file_names() -> impl Iterator<Item = &'static str> {
    EXPORTS.into_iter().chain([ARCHIVE])
}

pub async fn export(app: &App, id: &str, name: &'static str) -> anyhow::Result<String> {
    if name == ARCHIVE {
        let (study, entries) = app.store.whole_study(id).await?;
        return blocking(move || write_archive(&study, &entries)).await;
    }
    let timestamp = |at| Timestamp::from_millisecond(at).map(|at| at.to_string()).unwrap_or_default();
    read(app, id, move |ledger| ledger.export(name, timestamp).unwrap_or_default()).await
}

/// Returns the study's id.
pub async fn import(app: &App, bytes: Vec<u8>) -> anyhow::Result<String> {
    let read = move || read_archive(&graphmoot_core::import::decode(&bytes).map_err(|cause| cause.to_string())?);
    let (study, entries) = blocking(read).await?.map_err(Refusal::Invalid)?;
    app.store.add_study(&study, &entries).await.map(|()| study.id)
}

/// `name` is a worker's number or Prolific ID.
pub async fn forget(app: &App, id: &str, name: String) -> anyhow::Result<()> {
    let find = move |ledger: &mut Ledger| {
        let has_pid =
            |worker: &&graphmoot_core::study::Worker| worker.prolific.as_ref().is_some_and(|it| it.pid == name);
        ledger
            .workers
            .iter()
            .find(has_pid)
            .map_or_else(|| ledger.worker(&name).map(|_| name.clone()), |it| Ok(it.id.clone()))
    };
    app.store.erase(id, Some(&app.ledgers.with(id, find).await?.map_err(Refusal::NotFound)?)).await
}

/// The ids of the studies that have items from the run.
async fn made_from(app: &App, run: &str) -> anyhow::Result<Vec<String>> {
    let studies = app.store.studies().await?.into_iter();
    Ok(studies.filter(|study| study.runs.iter().any(|own| own == run)).map(|study| study.id).collect())
}

pub async fn findings_on(app: &App, run: &str) -> anyhow::Result<Vec<Findings>> {
    let mut findings = Vec::new();
    for id in made_from(app, run).await? {
        findings.push(read(app, &id, |ledger| ledger.findings()).await?);
    }
    Ok(findings)
}

/// Before a run is published, since its pages have the machine's classes.
pub async fn check_all_closed(app: &App, run: &str) -> anyhow::Result<()> {
    for id in made_from(app, run).await? {
        if app.ledgers.with(&id, |ledger| ledger.status).await? != StudyStatus::Closed {
            Err(Refusal::Conflict("a study of this run is not closed, and its workers must stay blind".to_owned()))?;
        }
    }
    Ok(())
}

pub async fn settled_tables(app: &App, run: &str) -> anyhow::Result<Vec<TitledTable>> {
    Ok(findings_on(app, run).await?.iter().flat_map(|findings| findings.tables(|origin| origin.run == run)).collect())
}

/// Returns how many labels the study changed.
pub async fn correct(app: &App, id: &str, dataset: &mut Dataset) -> anyhow::Result<usize> {
    Ok(read(app, id, |ledger| ledger.findings()).await?.correct(dataset).map_err(Refusal::Invalid)?)
}
