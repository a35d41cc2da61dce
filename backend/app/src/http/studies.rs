//! Making, leading and exporting studies.

use axum::Json;
use axum::extract::{Path, Query, Request, State};
use axum::response::Response;
use graphmoot_core::api::{Draft, StudySummary, UploadId};
use graphmoot_core::study::{Action, Dashboard, ItemDetail, Plan, Study, StudyStatus, Unsettling, WorkerDetail};
use graphmoot_core::wording::TitledTable;

use super::download::{CsvQuery, download};
use super::error::ApiResult;
use super::openapi::FileBytes;
use super::path_parameters::{FilePath, ItemPath, RunPath, StudyPath, WorkerPath};
use super::server::Server;
use super::uploads;
use crate::clock::now_ms;
use crate::drafting::draft;
use crate::erasure;
use crate::refusal::Refusal;
use crate::studies;

#[derive(serde::Deserialize, utoipa::IntoParams)]
#[into_params(parameter_in = Query)]
pub struct NewStudyQuery {
    /// Make a draft, which nobody can join until its status is set to `open`.
    #[serde(default)]
    draft: bool,
}

async fn dashboard(server: &Server, id: &str) -> ApiResult<Json<Dashboard>> {
    let mut dashboard = studies::read(&server.app, id, |ledger| Dashboard::of(&ledger, now_ms())).await?;
    dashboard.is_erasing = server.app.store.has_pending_erasures().await?;
    Ok(Json(dashboard))
}

/// Lists the studies.
#[utoipa::path(
    get, path = "/api/studies", tag = "studies",
    responses((status = OK, description = "The studies, the newest first.", body = Vec<StudySummary>)),
)]
pub async fn list_studies(State(server): State<Server>) -> ApiResult<Json<Vec<StudySummary>>> {
    Ok(Json(studies::summaries(&server.app).await?))
}

/// Shows the study that a plan would give.
///
/// Nothing is stored.
#[utoipa::path(
    post, path = "/api/studies/drafts", tag = "studies", request_body = Plan,
    responses((status = OK, description = "The study, with remarks on it.", body = Draft)),
)]
pub async fn draft_study(State(server): State<Server>, Json(plan): Json<Plan>) -> ApiResult<Json<Draft>> {
    Ok(Json(draft(&server.app, plan).await?))
}

/// Makes a study.
///
/// It is open to whoever has its invitation, unless it is a draft.
#[utoipa::path(
    post, path = "/api/studies", tag = "studies", params(NewStudyQuery), request_body = Plan,
    responses((status = OK, description = "The new study's dashboard, with its id and invitation.", body = Dashboard)),
)]
pub async fn add_study(
    State(server): State<Server>,
    Query(query): Query<NewStudyQuery>,
    Json(plan): Json<Plan>,
) -> ApiResult<Json<Dashboard>> {
    let study = draft(&server.app, plan).await?.study;
    let status = if query.draft { StudyStatus::Draft } else { StudyStatus::Open };
    server.app.store.add_study(&study, &status.first_entries(now_ms())).await?;
    dashboard(&server, &study.id).await
}

/// Restores a study from its exported file.
#[utoipa::path(
    post, path = "/api/studies/imports", tag = "studies",
    request_body(description = "A `study.jsonl`.", content = inline(FileBytes), content_type = "application/octet-stream"),
    responses((status = OK, description = "The study's id.", body = UploadId)),
)]
pub async fn import_study(State(server): State<Server>, request: Request) -> ApiResult<Json<UploadId>> {
    let bytes = uploads::read_body(request, "study to `graphmoot study import`").await?;
    Ok(Json(UploadId { id: studies::import(&server.app, bytes.into()).await? }))
}

/// Gets a study's dashboard.
#[utoipa::path(
    get, path = "/api/studies/{id}", tag = "studies", params(StudyPath),
    responses((
        status = OK, description = "The progress, agreement and workers, and each item's standing.", body = Dashboard,
    )),
)]
pub async fn get_dashboard(
    State(server): State<Server>,
    Path(StudyPath { id }): Path<StudyPath>,
) -> ApiResult<Json<Dashboard>> {
    dashboard(&server, &id).await
}

/// Deletes a study with all its labels.
#[utoipa::path(
    delete, path = "/api/studies/{id}", tag = "studies", params(StudyPath),
    responses((status = OK, description = "The studies that remain.", body = Vec<StudySummary>)),
)]
pub async fn delete_study(
    server: State<Server>,
    Path(StudyPath { id }): Path<StudyPath>,
) -> ApiResult<Json<Vec<StudySummary>>> {
    server.app.store.delete_entries(&id, None).await?;
    erasure::finish_soon(&server.app.store).await?;
    list_studies(server).await
}

/// Replaces a study's settings, and samples its items again.
///
/// It is refused once a worker has joined.
#[utoipa::path(
    post, path = "/api/studies/{id}/plan", tag = "studies", params(StudyPath), request_body = Plan,
    responses((status = OK, description = "The dashboard, after the change.", body = Dashboard)),
)]
pub async fn edit_study(
    State(server): State<Server>,
    Path(StudyPath { id }): Path<StudyPath>,
    Json(plan): Json<Plan>,
) -> ApiResult<Json<Dashboard>> {
    let edited = draft(&server.app, plan).await?.study;
    server.app.store.edit_study(&id, &edited).await?;
    dashboard(&server, &id).await
}

/// Takes one of the lead's actions on a study.
///
/// An action launches, pauses or closes the study, revises its guidelines, excludes a worker, or settles an item.
#[utoipa::path(
    post, path = "/api/studies/{id}/actions", tag = "studies", params(StudyPath), request_body = Action,
    responses((status = OK, description = "The dashboard, after the change.", body = Dashboard)),
)]
pub async fn take_action(
    State(server): State<Server>,
    Path(StudyPath { id }): Path<StudyPath>,
    Json(action): Json<Action>,
) -> ApiResult<Json<Dashboard>> {
    if let Action::SetStatus { status } = action {
        server.app.store.set_study_status(&id, status).await?;
    } else {
        server.app.ledgers.with(&id, move |ledger| ledger.act(action, now_ms())).await?.map_err(Refusal::invalid)?;
    }
    dashboard(&server, &id).await
}

/// Counts the settled items that excluding or deleting a worker would unsettle.
#[utoipa::path(
    get, path = "/api/studies/{id}/workers/{worker}/unsettling", tag = "studies", params(WorkerPath),
    responses((status = OK, description = "The counts.", body = Unsettling)),
)]
pub async fn get_unsettling(
    State(server): State<Server>,
    Path(WorkerPath { id, worker }): Path<WorkerPath>,
) -> ApiResult<Json<Unsettling>> {
    Ok(Json(studies::unsettling(&server.app, &id, worker).await?))
}

/// Gets a worker's labels.
#[utoipa::path(
    get, path = "/api/studies/{id}/workers/{worker}", tag = "studies", params(WorkerPath),
    responses((status = OK, description = "Each label beside its item's result.", body = WorkerDetail)),
)]
pub async fn get_worker(
    State(server): State<Server>,
    Path(WorkerPath { id, worker }): Path<WorkerPath>,
) -> ApiResult<Json<WorkerDetail>> {
    let detail = studies::read(&server.app, &id, move |ledger| WorkerDetail::of(&ledger, &worker)).await?;
    Ok(Json(detail.map_err(Refusal::not_found)?))
}

/// Deletes all that is stored of a worker.
#[utoipa::path(
    delete, path = "/api/studies/{id}/workers/{worker}", tag = "studies", params(WorkerPath),
    responses((status = OK, description = "The dashboard, after the change.", body = Dashboard)),
)]
pub async fn forget_worker(
    State(server): State<Server>,
    Path(WorkerPath { id, worker }): Path<WorkerPath>,
) -> ApiResult<Json<Dashboard>> {
    studies::forget(&server.app, &id, worker).await?;
    erasure::finish_soon(&server.app.store).await?;
    dashboard(&server, &id).await
}

/// Gets a study's plan and items.
#[utoipa::path(
    get, path = "/api/studies/{id}/items", tag = "studies", params(StudyPath),
    responses((status = OK, description = "The plan and every item, the known answers included.", body = Study)),
)]
pub async fn get_study(
    State(server): State<Server>,
    Path(StudyPath { id }): Path<StudyPath>,
) -> ApiResult<Json<Study>> {
    Ok(Json(studies::read(&server.app, &id, |ledger| Study::clone(&ledger.study)).await?))
}

/// Gets one of a study's items.
#[utoipa::path(
    get, path = "/api/studies/{id}/items/{item}", tag = "studies", params(ItemPath),
    responses((status = OK, description = "The item with all its labels.", body = ItemDetail)),
)]
pub async fn get_study_item(
    State(server): State<Server>,
    Path(ItemPath { id, item }): Path<ItemPath>,
) -> ApiResult<Json<ItemDetail>> {
    Ok(Json(
        server.app.ledgers.with(&id, move |ledger| ItemDetail::of(ledger, item)).await?.map_err(Refusal::not_found)?,
    ))
}

/// Downloads one of a study's files.
///
/// The `labels` files have every label, and the `final` files have the result for each item. `study-file.json` has the
/// settings, and `study.jsonl` has the whole study.
#[utoipa::path(
    get, path = "/api/studies/{id}/files/{name}", tag = "studies", params(FilePath, CsvQuery),
    responses((
        status = OK, description = "The file, in the format that its name says.",
        content((String = "text/csv"), (String = "application/jsonl"), (Plan = "application/json")),
    )),
)]
pub async fn export_study(
    State(server): State<Server>,
    Path(FilePath { id, name }): Path<FilePath>,
    Query(csv): Query<CsvQuery>,
) -> ApiResult<Response> {
    let unknown =
        || Refusal::NotFound(format!("a study's files are {}", studies::file_names().collect::<Vec<_>>().join(", ")));
    let name = studies::file_names().find(|own| *own == name).ok_or_else(unknown)?;
    let media_type = match name.rsplit('.').next() {
        Some("csv") => "text/csv",
        Some("json") => "application/json",
        _ => "application/jsonl",
    };
    Ok(download(name, media_type, csv.apply(name, studies::export(&server.app, &id, name).await?)))
}

/// Gets what studies have settled about a run's items.
#[utoipa::path(
    get, path = "/api/runs/{id}/settled", tag = "studies", params(RunPath),
    responses((status = OK, description = "The findings, as tables.", body = Vec<TitledTable>)),
)]
pub async fn get_settled(
    State(server): State<Server>,
    Path(RunPath { id }): Path<RunPath>,
) -> ApiResult<Json<Vec<TitledTable>>> {
    Ok(Json(studies::settled_tables(&server.app, &server.app.store.run(&id).await?.id).await?))
}
