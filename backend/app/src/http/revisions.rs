//! Changing a run's graph, and asking its agents and experts again.

use std::sync::Arc;

use axum::Json;
use axum::extract::{Path, State};
use graphmoot_core::api::{DebateAgain, Revise, RevisedCase, Run};

use super::error::ApiResult;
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

/// What the run's trained agents make of a changed graph. The run itself stays as it is.
#[utoipa::path(post, path = "/api/analyses/{id}/revisions", params(("id" = String, Path)), responses((status = OK, body = Vec<RevisedCase>)))]
pub async fn predict_revised(
    State(server): State<Server>,
    Path(id): Path<String>,
    Json(revise): Json<Revise>,
) -> ApiResult<Json<Vec<RevisedCase>>> {
    Ok(Json(reviser(&server, &id).await?.changes(&server.app, &revise.revisions).await?))
}

/// Starts a run that debates one case of the changed graph.
#[utoipa::path(post, path = "/api/analyses/{id}/debates", params(("id" = String, Path)), responses((status = OK, body = Run)))]
pub async fn debate_revised(
    State(server): State<Server>,
    Path(id): Path<String>,
    Json(again): Json<DebateAgain>,
) -> ApiResult<Json<Run>> {
    let request = reviser(&server, &id).await?.debate_again(&server.app, &again.revisions, again.case).await?;
    Ok(Json(server.queue.submit(request).await?))
}
