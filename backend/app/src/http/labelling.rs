//! Labelling a graph: the queue, the corrections, and the Update that learns from them.

use anyhow::ensure;
use axum::Json;
use axum::extract::{Path, Query, State};
use axum::response::Response;
use graphmoot_core::api::{LabellingProgress, QueuedNode, Run, RunStatus};
use graphmoot_core::dataset::Corrections;
use serde::Deserialize;

use super::download::{CsvQuery, download};
use super::error::ApiResult;
use super::path_parameters::RunPath;
use super::server::Server;
use crate::refusal::Refusal;
use crate::runs::analysis::{self, corrections, labelling};

const DEFAULT_QUEUE_LENGTH: usize = 20;

#[derive(Deserialize, utoipa::IntoParams)]
#[into_params(parameter_in = Query)]
pub struct QueueLength {
    /// How many nodes to give: 20 unless it is set, and at most 1,000.
    count: Option<usize>,
}

impl QueueLength {
    fn checked(&self) -> anyhow::Result<usize> {
        let count = self.count.unwrap_or(DEFAULT_QUEUE_LENGTH);
        let max = QueuedNode::MAX_COUNT;
        ensure!(count <= max, Refusal::Invalid(format!("the queue gives at most {max} nodes at a time")));
        Ok(count)
    }
}

/// Lists the nodes whose labels would help most.
///
/// Nodes that the user has labelled are left out.
#[utoipa::path(
    get, path = "/api/analyses/{id}/queue", tag = "labelling", params(RunPath, QueueLength),
    responses((status = OK, description = "The nodes to label next.", body = Vec<QueuedNode>)),
)]
pub async fn get_label_queue(
    State(server): State<Server>,
    Path(RunPath { id }): Path<RunPath>,
    Query(length): Query<QueueLength>,
) -> ApiResult<Json<Vec<QueuedNode>>> {
    Ok(Json(labelling::queue(&server.app, &id, length.checked()?).await?))
}

/// Gets the labels that the user has given.
///
/// An analysis shares these corrections with its Updates.
#[utoipa::path(
    get, path = "/api/analyses/{id}/corrections", tag = "labelling", params(RunPath),
    responses((status = OK, description = "All corrections.", body = Corrections)),
)]
pub async fn get_corrections(
    State(server): State<Server>,
    Path(RunPath { id }): Path<RunPath>,
) -> ApiResult<Json<Corrections>> {
    let (_, spec) = analysis::find(&server.app, &id).await?;
    Ok(Json(corrections::current(&server.app, &id, &spec).await?))
}

/// Stores labels for some nodes.
///
/// An empty list withdraws a node's correction.
#[utoipa::path(
    post, path = "/api/analyses/{id}/corrections", tag = "labelling", params(RunPath), request_body = Corrections,
    responses((status = OK, description = "All corrections, after the change.", body = Corrections)),
)]
pub async fn change_corrections(
    State(server): State<Server>,
    Path(RunPath { id }): Path<RunPath>,
    Json(changes): Json<Corrections>,
) -> ApiResult<Json<Corrections>> {
    Ok(Json(corrections::change(&server.app, &id, &changes).await?))
}

/// Downloads the corrections as a file for `--corrections`.
#[utoipa::path(
    get, path = "/api/analyses/{id}/corrections.csv", tag = "labelling", params(RunPath, CsvQuery),
    responses((status = OK, description = "A row for each corrected node.", body = String, content_type = "text/csv")),
)]
pub async fn get_corrections_file(
    State(server): State<Server>,
    Path(RunPath { id }): Path<RunPath>,
    Query(csv): Query<CsvQuery>,
) -> ApiResult<Response> {
    let (_, spec) = analysis::find(&server.app, &id).await?;
    let text = corrections::current(&server.app, &id, &spec).await?.csv();
    Ok(download(Corrections::FILE_NAME, "text/csv", csv.apply(Corrections::FILE_NAME, text)))
}

/// Starts an Update, which is an analysis that also learns from the corrections.
///
/// It holds no debates. Asking again gives the same run.
#[utoipa::path(
    post, path = "/api/analyses/{id}/update", tag = "labelling", params(RunPath),
    responses((status = OK, description = "The Update's run, which has an id of its own.", body = Run)),
)]
pub async fn update_analysis(
    State(server): State<Server>,
    Path(RunPath { id }): Path<RunPath>,
) -> ApiResult<Json<Run>> {
    let request = labelling::update(&server.app, &id).await?;
    let store = &server.app.store;
    let is_started = |run: &Run| run.status.is_active() || run.status == RunStatus::Finished;
    let run = store.run(&request.run).await?;
    if is_started(&run) {
        return Ok(Json(run));
    }
    match server.queue.submit(request).await {
        Ok(run) => Ok(Json(run)),
        // Another request may have started it just now.
        Err(error) => Ok(Json(Some(store.run(&run.id).await?).filter(is_started).ok_or(error)?)),
    }
}

/// Gets an analysis's estimated accuracy.
#[utoipa::path(
    get, path = "/api/analyses/{id}/labelling", tag = "labelling", params(RunPath),
    responses((
        status = OK, description = "The accuracy, and for an Update what it changed.", body = LabellingProgress,
    )),
)]
pub async fn get_labelling_progress(
    State(server): State<Server>,
    Path(RunPath { id }): Path<RunPath>,
) -> ApiResult<Json<LabellingProgress>> {
    Ok(Json(labelling::progress(&server.app, &id).await?))
}
