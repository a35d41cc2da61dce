//! What all kinds of run have in common.

use axum::Json;
use axum::extract::{Path, Query, State};
use graphmoot_core::api::{BenchmarkSpec, Publish, Rename, Resume, Run, RunFilter, RunSpec, RunStatus};
use graphmoot_core::chat::Limits;

use super::caller::{Caller, not_the_owner};
use super::error::ApiResult;
use super::path_parameters::RunPath;
use super::readable::ReadableRuns;
use super::server::Server;
use crate::lifecycle::StopRequest;
use crate::refusal::Refusal;
use crate::runs::{analysis, benchmark, managing, service_addresses};
use crate::store::RunRequest;

/// Lists the runs.
///
/// A caller who is not the owner gets only the published ones.
#[utoipa::path(
    get, path = "/api/runs", tag = "runs", params(RunFilter),
    responses((status = OK, description = "The runs, the newest first.", body = Vec<Run>)),
)]
pub async fn list_runs(
    State(server): State<Server>,
    caller: Caller,
    Query(filter): Query<RunFilter>,
) -> ApiResult<Json<Vec<Run>>> {
    let mut runs = server.app.store.runs().await?;
    if !caller.is_owner {
        runs = runs.into_iter().filter_map(Run::for_visitor).collect();
    }
    runs.retain(|run| filter.matches(run));
    Ok(Json(runs))
}

/// Gets a run, with its status and progress.
#[utoipa::path(
    get, path = "/api/runs/{id}", tag = "runs", params(RunPath),
    responses((status = OK, description = "The run.", body = Run)),
)]
pub async fn get_run(State(server): State<Server>, readable: ReadableRuns) -> ApiResult<Json<Run>> {
    let run = server.app.store.run(readable.id()).await?;
    if readable.is_owner {
        return Ok(Json(run));
    }
    Ok(Json(run.for_visitor().ok_or_else(not_the_owner)?))
}

/// Gives a run a name, or removes its name.
#[utoipa::path(
    post, path = "/api/runs/{id}/rename", tag = "runs", params(RunPath), request_body = Rename,
    responses((status = OK, description = "The run, after the change.", body = Run)),
)]
pub async fn rename_run(
    State(server): State<Server>,
    Path(RunPath { id }): Path<RunPath>,
    Json(rename): Json<Rename>,
) -> ApiResult<Json<Run>> {
    Ok(Json(managing::rename(&server.app, &id, &rename).await?))
}

/// Deletes a run, with all that only it uses.
///
/// A run that is going, that a study needs, or that came with Graphmoot is refused with status 409.
#[utoipa::path(
    delete, path = "/api/runs/{id}", tag = "runs", params(RunPath),
    responses((status = OK, description = "The run as it was.", body = Run)),
)]
pub async fn delete_run(State(server): State<Server>, Path(RunPath { id }): Path<RunPath>) -> ApiResult<Json<Run>> {
    // In a task of its own, so that it ends its work even if the caller leaves.
    let deleting = tokio::spawn(async move { managing::delete(&server.app, &id).await });
    Ok(Json(deleting.await??))
}

/// Lets visitors read a finished run, or takes that back.
///
/// They see its graph, prompts and replies.
#[utoipa::path(
    post, path = "/api/runs/{id}/publish", tag = "runs", params(RunPath), request_body = Publish,
    responses((status = OK, description = "The run, after the change.", body = Run)),
)]
pub async fn publish_run(
    State(server): State<Server>,
    Path(RunPath { id }): Path<RunPath>,
    Json(Publish { is_published }): Json<Publish>,
) -> ApiResult<Json<Run>> {
    if is_published {
        let run = server.app.store.run(&id).await?;
        if run.status != RunStatus::Finished {
            return Err(Refusal::conflict("only a finished run can be published").into());
        }
        if let RunSpec::Analysis(spec) = run.spec {
            // Or every visitor who came before the layout was stored would start one.
            analysis::export::laid_out(&server.app, &spec.dataset_id).await?;
        }
    }
    server.app.store.set_published(&id, is_published).await?;
    Ok(Json(server.app.store.run(&id).await?))
}

/// Asks a run to stop.
///
/// Nothing that it has stored is lost, and it can be resumed.
#[utoipa::path(
    post, path = "/api/runs/{id}/stop", tag = "runs", params(RunPath),
    responses((status = OK, description = "The run, which may not have stopped yet.", body = Run)),
)]
pub async fn stop_run(State(server): State<Server>, Path(RunPath { id }): Path<RunPath>) -> ApiResult<Json<Run>> {
    server.app.store.request_stop(&id, StopRequest::Stop).await?;
    Ok(Json(server.app.store.run(&id).await?))
}

/// Stops a run for good.
///
/// What it has stored stays, and can be read.
#[utoipa::path(
    post, path = "/api/runs/{id}/cancel", tag = "runs", params(RunPath),
    responses((status = OK, description = "The run, which may not have stopped yet.", body = Run)),
)]
pub async fn cancel_run(State(server): State<Server>, Path(RunPath { id }): Path<RunPath>) -> ApiResult<Json<Run>> {
    server.app.store.request_stop(&id, StopRequest::Cancel).await?;
    Ok(Json(server.app.store.run(&id).await?))
}

/// Resumes a run from where it stopped or failed.
///
/// Send `{}` to keep its limits.
#[utoipa::path(
    post, path = "/api/runs/{id}/resume", tag = "runs", params(RunPath), request_body = Resume,
    responses((status = OK, description = "The run, which goes on in the background.", body = Run)),
)]
pub async fn resume_run(
    State(server): State<Server>,
    Path(RunPath { id }): Path<RunPath>,
    Json(resume): Json<Resume>,
) -> ApiResult<Json<Run>> {
    let run = server.app.store.run(&id).await?;
    service_addresses::check_resumable(&server.app, &id).await?;
    service_addresses::check_set_up(&server.app, &run.spec)?;
    let limits = resume.limits.map(|limits| Limits { price: limits.price.or(run.spec.price()), ..limits });
    let spec = match (run.spec, limits) {
        (RunSpec::Imported { .. }, _) => Err(Refusal::invalid("imported responses have no model to ask"))?,
        (RunSpec::Analysis(spec), Some(limits)) => RunSpec::Analysis(analysis::with_limits(&server.app, spec, limits)?),
        (RunSpec::Benchmark(spec), Some(limits)) => {
            RunSpec::Benchmark(benchmark::complete(&server.app, BenchmarkSpec { limits, ..spec })?)
        }
        (spec, None) => spec,
    };
    Ok(Json(server.queue.submit(RunRequest { run: id, spec, retry_failed: resume.retry_failed }).await?))
}
