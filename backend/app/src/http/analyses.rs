//! GMAgent runs.

use std::time::Duration;

use axum::Json;
use axum::extract::{Path, Query, State};
use axum::response::sse::{Event, KeepAlive};
use axum::response::{IntoResponse, Response, Sse};
use futures::{StreamExt, TryStreamExt, stream};
use graphmoot_core::api::{DatasetView, Run, RunSpec, RunUpdate, StartAnalysis};
use graphmoot_core::graph::layout::force_layout;
use serde::Deserialize;

use super::error::ApiResult;
use super::{Server, download};
use crate::app::{Refusal, blocking};
use crate::datasets;
use crate::runs::analysis::{self, AnalysisModels, Outcome, ReportFile};
use crate::store::Store;

const POLL_INTERVAL: Duration = Duration::from_millis(120);
const EVENTS_A_POLL: u32 = 500;

/// Starts GMAgent on one of the catalogue's data sets, or on an upload.
#[utoipa::path(post, path = "/api/analyses", responses((status = OK, body = Run)))]
pub async fn start_analysis(State(server): State<Server>, Json(start): Json<StartAnalysis>) -> ApiResult<Json<Run>> {
    let (app, StartAnalysis { dataset, upload, model, summary_model, tape_model, options, limits }) =
        (&server.app, start);
    let mut named_models = model.iter().filter(|model| *model != "none").chain(&summary_model).chain(&tape_model);
    named_models.try_for_each(|model| app.models.check_offered(model))?;
    let dataset = match upload {
        Some(upload) => {
            let (preview, dataset) = datasets::read_upload(&app.store, upload).await?;
            dataset.ok_or_else(|| Refusal::Invalid(preview.problem.unwrap_or_default()))?
        }
        None if datasets::available_names().contains(&dataset) => datasets::load_named(&dataset).await?,
        None => Err(Refusal::Invalid(format!("{dataset:?} is not among the data sets on offer")))?,
    };
    let spec =
        analysis::specify(app, &dataset, AnalysisModels { model, summary_model, tape_model }, &options, limits).await?;
    Ok(Json(server.jobs.submit(analysis::create(app, spec, None).await?).await?))
}

#[derive(Deserialize, utoipa::IntoParams)]
pub struct Position {
    /// The sequence number of the last event that the caller has.
    after: Option<u64>,
}

/// Streams the run's events, stored and new alike, and its status whenever that changes.
#[utoipa::path(
    get, path = "/api/analyses/{id}/updates", params(("id" = String, Path), Position),
    responses((status = OK, body = RunUpdate, content_type = "text/event-stream"))
)]
pub async fn follow_analysis(
    State(server): State<Server>,
    Path(id): Path<String>,
    Query(position): Query<Position>,
) -> ApiResult<impl IntoResponse> {
    if !matches!(server.app.store.run(&id).await?.spec, RunSpec::Analysis(_)) {
        Err(Refusal::Invalid(format!("the run {id} is not an analysis")))?;
    }
    let follower = Follower { store: server.app.store.clone(), id, after: position.after.unwrap_or(0), told: None };
    let batches = stream::try_unfold(follower, |mut follower| async move {
        anyhow::Ok(follower.next_updates().await?.map(|updates| (stream::iter(updates).map(anyhow::Ok), follower)))
    });
    let events = batches.try_flatten().map(|update| anyhow::Ok(Event::default().json_data(update?)?));
    Ok(Sse::new(events.take_until(server.shutdown.cancelled_owned())).keep_alive(KeepAlive::default()))
}

/// Reads the store, so it does not matter which process works on the run.
struct Follower {
    store: Store,
    id: String,
    after: u64,
    told: Option<Run>,
}

impl Follower {
    async fn next_updates(&mut self) -> anyhow::Result<Option<Vec<RunUpdate>>> {
        while self.told.as_ref().is_none_or(|run| run.status.is_active()) {
            // The status is read first, so that a run is never said to have ended before its last events are sent.
            let run = self.store.run(&self.id).await?;
            let events = self.store.events(&self.id, self.after, EVENTS_A_POLL).await?;
            let is_caught_up = events.len() < EVENTS_A_POLL as usize;
            self.after = events.last().map_or(self.after, |(sequence, _)| *sequence);
            let mut updates: Vec<RunUpdate> =
                events.into_iter().map(|(sequence, event)| RunUpdate::Event { sequence, event }).collect();
            if is_caught_up && self.told.as_ref() != Some(&run) {
                updates.push(RunUpdate::Run(Box::new(self.told.insert(run).clone())));
            }
            if !updates.is_empty() {
                return Ok(Some(updates));
            }
            tokio::time::sleep(POLL_INTERVAL).await;
        }
        Ok(None)
    }
}

/// A prediction for every node or pair, as far as the run has come.
#[utoipa::path(get, path = "/api/analyses/{id}/predictions.csv", params(("id" = String, Path)), responses((status = OK, body = String, content_type = "text/csv")))]
pub async fn get_predictions(State(server): State<Server>, Path(id): Path<String>) -> ApiResult<Response> {
    let outcome = Outcome::of(&server.app, &id).await?;
    Ok(download("predictions.csv", "text/csv", outcome.state.predictions_csv(&outcome.dataset)))
}

/// The scores, as far as the run has come.
#[utoipa::path(get, path = "/api/analyses/{id}/report.json", params(("id" = String, Path)), responses((status = OK, body = ReportFile)))]
pub async fn get_analysis_report(State(server): State<Server>, Path(id): Path<String>) -> ApiResult<Response> {
    Ok(download(
        "report.json",
        "application/json",
        serde_json::to_string_pretty(&Outcome::of(&server.app, &id).await?.report())?,
    ))
}

/// Every prompt and reply, a debate to a line.
#[utoipa::path(get, path = "/api/analyses/{id}/transcripts.jsonl", params(("id" = String, Path)), responses((status = OK, body = String, content_type = "application/jsonl")))]
pub async fn get_transcripts(State(server): State<Server>, Path(id): Path<String>) -> ApiResult<Response> {
    Ok(download("transcripts.jsonl", "application/jsonl", Outcome::of(&server.app, &id).await?.transcripts()))
}

/// A run's data set with its layout, which is made on the first call.
#[utoipa::path(get, path = "/api/datasets/{id}", params(("id" = String, Path)), responses((status = OK, body = DatasetView)))]
pub async fn get_dataset(State(server): State<Server>, Path(id): Path<String>) -> ApiResult<Json<DatasetView>> {
    let view = match server.app.store.dataset(&id).await? {
        (dataset, Some(layout)) => DatasetView { dataset, layout },
        (dataset, None) => {
            let view = blocking(move || DatasetView { layout: force_layout(&dataset.graph()), dataset }).await?;
            server.app.store.set_layout(&id, &view.layout).await?;
            view
        }
    };
    Ok(Json(view))
}
