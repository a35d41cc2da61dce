//! Changing a run's graph, and asking its agents and experts again.

use std::sync::Arc;

use axum::Json;
use axum::extract::{Path, State};
use graphmoot_core::api::{DebateAgain, Revise, RevisedCase, Run};

use super::error::ApiResult;
use super::path_parameters::RunPath;
use super::server::Server;
use crate::runs::analysis::revising::Reviser;

async fn reviser(server: &Server, run: &str) -> anyhow::Result<Arc<Reviser>> {
    // The run may have been deleted since it was kept.
    server.app.store.run(run).await?;
    let mut kept = server.reviser.lock().await;
    let reviser = match kept.take().filter(|reviser| reviser.run == run) {
        Some(reviser) => reviser,
        None => Arc::new(Reviser::of(&server.app, run).await?),
    };
    Ok(kept.insert(reviser).clone())
}

/// Applies an analysis's trained agents to a changed graph.
///
/// The analysis itself stays as it is.
#[utoipa::path(
    post, path = "/api/analyses/{id}/revisions", tag = "analyses", params(RunPath), request_body = Revise,
    responses((status = OK, description = "The cases that the changes affect.", body = Vec<RevisedCase>)),
)]
pub async fn predict_revised(
    State(server): State<Server>,
    Path(RunPath { id }): Path<RunPath>,
    Json(revise): Json<Revise>,
) -> ApiResult<Json<Vec<RevisedCase>>> {
    Ok(Json(reviser(&server, &id).await?.changes(&server.app, &revise.revisions).await?))
}

/// Starts a run that debates one case of a changed graph.
#[utoipa::path(
    post, path = "/api/analyses/{id}/debates", tag = "analyses", params(RunPath), request_body = DebateAgain,
    responses((status = OK, description = "The new run, which goes on in the background.", body = Run)),
)]
pub async fn debate_revised(
    State(server): State<Server>,
    Path(RunPath { id }): Path<RunPath>,
    Json(again): Json<DebateAgain>,
) -> ApiResult<Json<Run>> {
    let request = reviser(&server, &id).await?.debate_again(&server.app, &again.revisions, again.case).await?;
    Ok(Json(server.queue.submit(request).await?))
}
