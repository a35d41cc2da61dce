//! Starting and following GMAgent runs.

use std::time::Duration;

use axum::Json;
use axum::extract::{Path, Query, State};
use axum::response::sse::{Event, KeepAlive};
use axum::response::{IntoResponse, Sse};
use futures::{StreamExt, TryStreamExt, stream};
use graphmoot_core::api::replay::in_pieces;
use graphmoot_core::api::{AnalysisQuote, Run, RunUpdate, StartAnalysis};
use graphmoot_core::dataset::Dataset;
use graphmoot_core::gmagent::{AnalysisSpec, DebateForecast};
use graphmoot_core::import::Summary;
use serde::Deserialize;

use super::error::ApiResult;
use super::path_parameters::RunPath;
use super::server::Server;
use crate::asking::expected_reasoning;
use crate::blocking::blocking;
use crate::context::App;
use crate::datasets;
use crate::refusal::Refusal;
use crate::runs::analysis::{self, AnalysisModels, GraphSize};
use crate::store::Store;

const POLL_INTERVAL: Duration = Duration::from_millis(120);
const EVENTS_A_POLL: usize = 500;

/// The models and the data that a request names, if it may, and the data's summary.
async fn named_in(app: &App, start: &StartAnalysis) -> anyhow::Result<(AnalysisModels, Dataset, Option<Summary>)> {
    let StartAnalysis { dataset, upload, model, summary_model, tape_model, .. } = start.clone();
    let experts_model = model.iter().filter(|model| *model != "none");
    for model in experts_model.chain(&summary_model).chain(&tape_model) {
        app.models.check_offered(model)?;
    }
    let (mut dataset, summary) = if let Some(upload) = upload {
        let (preview, dataset) = datasets::read_upload(&app.store, upload).await?;
        let dataset = dataset.ok_or_else(|| Refusal::Invalid(preview.problem.unwrap_or_default()))?;
        (dataset, preview.summary)
    } else {
        check_on_offer(&dataset)?;
        let (dataset, summary) = datasets::load_named(&dataset).await?;
        (dataset, Some(summary))
    };
    if let Some(study) = &start.corrections {
        crate::studies::correct(app, study, &mut dataset).await?;
    }
    Ok((AnalysisModels { model, summary_model, tape_model }, dataset, summary))
}

fn check_on_offer(dataset: &str) -> Result<(), Refusal> {
    let offered = datasets::available_names();
    if offered.iter().any(|name| name == dataset) {
        return Ok(());
    }
    let cause = match dataset {
        "" => "the request names no graph".to_owned(),
        _ => format!("{dataset:?} is not among the data sets on offer"),
    };
    let names = offered.join(", ");
    Err(Refusal::Invalid(format!("{cause}: set `dataset` to one of {names}, or give your own graph as `upload`")))
}

/// A request that has been checked. Nothing of it is stored yet.
struct Planned {
    dataset: Dataset,
    spec: AnalysisSpec,
    quote: AnalysisQuote,
}

async fn plan(server: &Server, start: StartAnalysis) -> anyhow::Result<Planned> {
    let (models, dataset, summary) = named_in(&server.app, &start).await?;
    let server = server.clone();
    let planning = move || {
        let (mut spec, supervision) = analysis::plan(&server.app, &dataset, models, &start.options, start.limits)?;
        spec.columns = summary.as_ref().map(|summary| summary.columns.clone());
        let settings = &spec.settings;
        let size = GraphSize::of(&dataset, dataset.features.as_ref(), &supervision, settings);
        // A worker process on another machine checks its own memory, when it takes the run.
        let training = if server.runs_at_once > 0 {
            analysis::check_fits(&size, &spec, 0)?
        } else {
            analysis::estimate(&size, &spec)
        };
        let validation_cases = supervision.validation.len();
        let quote = AnalysisQuote {
            // An upload has its summary in its preview.
            summary: summary.filter(|_| start.upload.is_none()),
            agents: settings.agents.clone(),
            task: settings.task,
            forecast: spec
                .model
                .as_ref()
                .map(|_| DebateForecast::of(&supervision.question, settings, validation_cases)),
            price: spec.limits.price,
            training,
        };
        Ok(Planned { dataset, spec, quote })
    };
    blocking(planning).await?
}

/// Estimates what an analysis would take.
///
/// It asks no model, and stores nothing.
#[utoipa::path(
    post, path = "/api/analyses/quote", tag = "analyses", request_body = StartAnalysis,
    responses((
        status = OK, description = "The agents, and the expected memory, time and tokens.", body = AnalysisQuote,
    )),
)]
pub async fn quote_analysis(
    State(server): State<Server>,
    Json(start): Json<StartAnalysis>,
) -> ApiResult<Json<AnalysisQuote>> {
    let Planned { spec, mut quote, .. } = plan(&server, start).await?;
    if let Some(model) = &spec.model {
        let reasoning = expected_reasoning(&server.app, model, spec.settings.sampling.reasoning_effort).await?;
        quote.forecast = quote.forecast.map(|forecast| forecast.with_reasoning(&spec.settings, reasoning.usual_tokens));
    }
    Ok(Json(quote))
}

/// Starts an analysis.
///
/// The graph is one of the catalogue's data sets, or an upload. Follow it at `/api/runs/{id}`.
#[utoipa::path(
    post, path = "/api/analyses", tag = "analyses", request_body = StartAnalysis,
    responses((status = OK, description = "The run, which goes on in the background.", body = Run)),
)]
pub async fn start_analysis(State(server): State<Server>, Json(start): Json<StartAnalysis>) -> ApiResult<Json<Run>> {
    let uploaded_files = start.upload.clone().map(|upload| upload.files).unwrap_or_default();
    let Planned { dataset, mut spec, .. } = plan(&server, start).await?;
    spec.dataset_id = server.app.store.add_dataset(&dataset).await?;
    let request = analysis::create(&server.app, spec, &dataset, None).await?;
    for file in uploaded_files {
        server.app.store.add_run_upload(&request.run, &file.id).await?;
    }
    Ok(Json(server.queue.submit(request).await?))
}

#[derive(Deserialize, utoipa::IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Position {
    /// The sequence number of the last event that the caller has.
    after: Option<u64>,
    /// Whether a trained agent's numbers come ahead of its event, in short messages.
    in_pieces: Option<bool>,
}

/// Streams an analysis's events, stored and new alike.
///
/// The run itself is sent whenever it changes. The stream ends when the run is no longer queued or running.
#[utoipa::path(
    get, path = "/api/analyses/{id}/updates", tag = "analyses", params(RunPath, Position),
    responses((
        status = OK, description = "Server-sent events. The schema is that of each event's `data`.",
        body = RunUpdate, content_type = "text/event-stream",
    )),
)]
pub async fn follow_analysis(
    State(server): State<Server>,
    Path(RunPath { id }): Path<RunPath>,
    Query(position): Query<Position>,
) -> ApiResult<impl IntoResponse> {
    analysis::find(&server.app, &id).await?;
    let after = position.after.unwrap_or(0);
    let in_pieces = position.in_pieces == Some(true);
    let follower = Follower { store: server.app.store.clone(), id, after, in_pieces, last_sent: None };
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
    in_pieces: bool,
    last_sent: Option<Run>,
}

impl Follower {
    async fn next_updates(&mut self) -> anyhow::Result<Option<Vec<RunUpdate>>> {
        while self.last_sent.as_ref().is_none_or(|run| run.status.is_active()) {
            // The status is read first, so that a run is never said to have ended before its last events are sent.
            let run = self.store.run(&self.id).await?;
            let events: Vec<_> = self.store.events(&self.id, self.after).take(EVENTS_A_POLL).try_collect().await?;
            let is_caught_up = events.len() < EVENTS_A_POLL;
            self.after = events.last().map_or(self.after, |(sequence, _)| *sequence);
            let as_updates = |(sequence, event)| {
                let event = Box::new(event);
                if self.in_pieces { in_pieces(sequence, event) } else { vec![RunUpdate::Event { sequence, event }] }
            };
            let mut updates: Vec<RunUpdate> = events.into_iter().flat_map(as_updates).collect();
            if is_caught_up && self.last_sent.as_ref() != Some(&run) {
                updates.push(RunUpdate::Run(Box::new(run.clone())));
                self.last_sent = Some(run);
            }
            if !updates.is_empty() {
                return Ok(Some(updates));
            }
            tokio::time::sleep(POLL_INTERVAL).await;
        }
        Ok(None)
    }
}
