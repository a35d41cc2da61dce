//! What the server is and offers.

use std::sync::Arc;

use axum::extract::State;
use axum::http::header;
use axum::response::IntoResponse;
use axum::{Extension, Json};
use graphmoot_core::api::{Catalogue, Health, ModelOffer};

use super::caller::Caller;
use super::error::ApiResult;
use super::openapi::Document;
use super::server::Server;
use crate::context::App;
use crate::metrics;

/// Says whether the server is up.
#[utoipa::path(
    get, path = "/api/health", tag = "server",
    responses((status = OK, description = "The server's status and version.", body = Health)),
)]
pub async fn get_health() -> Json<Health> {
    Json(Health { status: "ok".to_owned(), version: env!("CARGO_PKG_VERSION").to_owned() })
}

/// Gets this document.
#[utoipa::path(
    get, path = "/api/openapi.json", tag = "server",
    responses((status = OK, description = "An OpenAPI 3.1 document.", body = Object)),
)]
pub async fn get_openapi(Extension(document): Extension<Arc<Document>>) -> Json<Document> {
    Json(Document::clone(&document))
}

/// Lists the models and data sets on offer.
///
/// A visitor gets only the one model that visitors may ask.
#[utoipa::path(
    get, path = "/api/catalogue", tag = "server",
    responses((status = OK, description = "The models, the data sets and the device.", body = Catalogue)),
)]
pub async fn get_catalogue(State(server): State<Server>, caller: Caller) -> Json<Catalogue> {
    if caller.is_owner {
        return Json(server.app.models.catalogue().await);
    }
    let mut models = Vec::new();
    if let Some(spec) = server.app.models.visitors().model.clone() {
        let note = "from the server's daily allowance".to_owned();
        models.push(ModelOffer { spec, note, seconds_per_debate: None, price: None });
    }
    Json(Catalogue { models, datasets: Vec::new(), device: None })
}

/// Gets the metrics, for Prometheus.
#[utoipa::path(
    get, path = "/api/metrics", tag = "server",
    responses((
        status = OK, description = "The metrics.", body = String, content_type = "application/openmetrics-text",
    )),
)]
pub async fn get_metrics(Extension(app): Extension<Arc<App>>) -> ApiResult<impl IntoResponse> {
    Ok(([(header::CONTENT_TYPE, metrics::MEDIA_TYPE)], app.metrics.text(&app.store).await?))
}
