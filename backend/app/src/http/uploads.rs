//! The user's own graph: its files go up one by one, and are then read with the columns that the user chooses.

use axum::Json;
use axum::body::Bytes;
use axum::extract::{Request, State};
use axum::http::header::CONTENT_LENGTH;
use graphmoot_core::api::{MAX_UPLOAD_BYTES, Preview, Upload, UploadId};

use super::error::ApiResult;
use super::openapi::FileBytes;
use super::server::Server;
use crate::datasets;
use crate::refusal::Refusal;

/// Uploads one file of a graph.
///
/// The file is kept for a day, and may have 256 MB.
#[utoipa::path(
    post, path = "/api/uploads", tag = "uploads",
    request_body(description = "The file's bytes.", content = inline(FileBytes), content_type = "application/octet-stream"),
    responses((status = OK, description = "The id by which a preview or an analysis names the file.", body = UploadId)),
)]
pub async fn add_upload(State(server): State<Server>, request: Request) -> ApiResult<Json<UploadId>> {
    let bytes = read_body(request, "graph to `graphmoot analyze`").await?;
    Ok(Json(UploadId { id: server.app.store.add_upload(&bytes).await? }))
}

/// `alternative` says where a larger file can go.
pub async fn read_body(request: Request, alternative: &str) -> Result<Bytes, Refusal> {
    let limit = format!("an upload may have {} MB; give a larger {alternative} by its path", MAX_UPLOAD_BYTES >> 20);
    let declared = request.headers().get(CONTENT_LENGTH).and_then(|length| length.to_str().ok()?.parse::<u64>().ok());
    if declared > Some(MAX_UPLOAD_BYTES as u64) {
        return Err(Refusal::Invalid(limit));
    }
    let bytes = axum::body::to_bytes(request.into_body(), MAX_UPLOAD_BYTES).await;
    bytes.map_err(|_| Refusal::Invalid(format!("the file did not arrive whole: {limit}")))
}

/// Shows how uploaded files would be read.
#[utoipa::path(
    post, path = "/api/uploads/preview", tag = "uploads", request_body = Upload,
    responses((
        status = OK, description = "The top of each table, and the graph's summary or the problem with it.",
        body = Preview,
    )),
)]
pub async fn preview_upload(State(server): State<Server>, Json(upload): Json<Upload>) -> ApiResult<Json<Preview>> {
    let (preview, _) = datasets::read_upload(&server.app.store, upload).await?;
    Ok(Json(preview))
}
