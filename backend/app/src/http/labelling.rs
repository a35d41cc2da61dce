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

/// The nodes whose labels would help most, among those that the user has not labelled.
#[utoipa::path(get, path = "/api/analyses/{id}/queue", params(("id" = String, Path), QueueLength), responses((status = OK, body = Vec<QueuedNode>)))]
pub async fn get_label_queue(
    State(server): State<Server>,
    Path(id): Path<String>,
    Query(length): Query<QueueLength>,
) -> ApiResult<Json<Vec<QueuedNode>>> {
    Ok(Json(labelling::queue(&server.app, &id, length.checked()?).await?))
}

/// The corrections that the analysis shares with its Updates.
#[utoipa::path(get, path = "/api/analyses/{id}/corrections", params(("id" = String, Path)), responses((status = OK, body = Corrections)))]
pub async fn get_corrections(State(server): State<Server>, Path(id): Path<String>) -> ApiResult<Json<Corrections>> {
    let (_, spec) = analysis::find(&server.app, &id).await?;
    Ok(Json(corrections::current(&server.app, &id, &spec).await?))
}

/// Stores labels for these nodes, and returns all of the corrections. An empty list withdraws a node's correction.
#[utoipa::path(post, path = "/api/analyses/{id}/corrections", params(("id" = String, Path)), responses((status = OK, body = Corrections)))]
pub async fn change_corrections(
    State(server): State<Server>,
    Path(id): Path<String>,
    Json(changes): Json<Corrections>,
) -> ApiResult<Json<Corrections>> {
    Ok(Json(corrections::change(&server.app, &id, &changes).await?))
}

/// The corrections as a file for `--corrections`.
#[utoipa::path(get, path = "/api/analyses/{id}/corrections.csv", params(("id" = String, Path), CsvQuery), responses((status = OK, body = String, content_type = "text/csv")))]
pub async fn get_corrections_file(
    State(server): State<Server>,
    Path(id): Path<String>,
    Query(csv): Query<CsvQuery>,
) -> ApiResult<Response> {
    let (_, spec) = analysis::find(&server.app, &id).await?;
    let text = corrections::current(&server.app, &id, &spec).await?.csv();
    Ok(download(Corrections::FILE_NAME, "text/csv", csv.apply(Corrections::FILE_NAME, text)))
}

/// Starts an analysis that is trained on the corrections too, and holds no debates. Asking again gives the same run.
#[utoipa::path(post, path = "/api/analyses/{id}/update", params(("id" = String, Path)), responses((status = OK, body = Run)))]
pub async fn update_analysis(State(server): State<Server>, Path(id): Path<String>) -> ApiResult<Json<Run>> {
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

/// The estimated accuracy, and for an Update what it changed.
#[utoipa::path(get, path = "/api/analyses/{id}/labelling", params(("id" = String, Path)), responses((status = OK, body = LabellingProgress)))]
pub async fn get_labelling_progress(
    State(server): State<Server>,
    Path(id): Path<String>,
) -> ApiResult<Json<LabellingProgress>> {
    Ok(Json(labelling::progress(&server.app, &id).await?))
}
