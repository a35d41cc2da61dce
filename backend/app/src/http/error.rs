//! The one place where errors become HTTP.

use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::{Extension, Json};
use graphmoot_core::api::ErrorBody;

use crate::refusal::Refusal;

pub type ApiResult<T> = Result<T, ApiError>;

pub struct ApiError(anyhow::Error);

impl<E: Into<anyhow::Error>> From<E> for ApiError {
    fn from(error: E) -> Self {
        Self(error.into())
    }
}

impl IntoResponse for ApiError {
    fn into_response(self) -> Response {
        let status = match self.0.downcast_ref() {
            Some(Refusal::Invalid(_)) => StatusCode::BAD_REQUEST,
            Some(Refusal::Forbidden(_)) => StatusCode::FORBIDDEN,
            Some(Refusal::NotFound(_)) => StatusCode::NOT_FOUND,
            Some(Refusal::Conflict(_)) => StatusCode::CONFLICT,
            Some(Refusal::TooMany(_)) => StatusCode::TOO_MANY_REQUESTS,
            None => StatusCode::INTERNAL_SERVER_ERROR,
        };
        let error = format!("{:#}", self.0);
        if status.is_server_error() {
            // Strangers call too, and the cause may name a path or a host. The guard puts it back for the owner.
            let hidden = Json(ErrorBody { error: "the server has failed, and its log has the cause".to_owned() });
            tracing::error!("{error}");
            return (status, Extension(Cause(error)), hidden).into_response();
        }
        (status, Json(ErrorBody { error })).into_response()
    }
}

/// axum refuses a malformed body, query or method in plain text; this gives those the same form as all other errors.
pub async fn as_json(response: Response) -> Response {
    let status = response.status();
    if !status.is_client_error()
        || response.headers().get(header::CONTENT_TYPE).is_some_and(|kind| kind == "application/json")
    {
        return response;
    }
    let text = axum::body::to_bytes(response.into_body(), 1 << 16).await.unwrap_or_default();
    let error = if text.is_empty() { status.to_string() } else { String::from_utf8_lossy(&text).into_owned() };
    (status, Json(ErrorBody { error })).into_response()
}

#[derive(Clone)]
struct Cause(String);

pub fn with_cause(mut response: Response) -> Response {
    match response.extensions_mut().remove() {
        Some(Cause(error)) => (response.status(), Json(ErrorBody { error })).into_response(),
        None => response,
    }
}
