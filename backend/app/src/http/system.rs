//! What the server is and offers.

use std::sync::Arc;

use axum::extract::State;
use axum::http::header;
use axum::response::IntoResponse;
use axum::{Extension, Json};
use graphmoot_core::api::{Catalogue, Health, ModelOffer};
use utoipa::openapi::OpenApi;

use super::caller::Caller;
use super::error::ApiResult;
use super::server::Server;
use crate::context::App;
use crate::metrics;

/// Whether the server is up.
#[utoipa::path(get, path = "/api/health", responses((status = OK, body = Health)))]
pub async fn get_health() -> Json<Health> {
    Json(Health { status: "ok".to_owned(), version: env!("CARGO_PKG_VERSION").to_owned() })
}

/// This document.
#[utoipa::path(get, path = "/api/openapi.json", responses((status = OK, body = Object)))]
pub async fn get_openapi(Extension(document): Extension<Arc<OpenApi>>) -> Json<OpenApi> {
    Json(OpenApi::clone(&document))
}

/// The models and data sets on offer: to a visitor, the one model of the allowance.
#[utoipa::path(get, path = "/api/catalogue", responses((status = OK, body = Catalogue)))]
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

/// For Prometheus.
#[utoipa::path(get, path = "/api/metrics", responses((status = OK, body = String, content_type = "application/openmetrics-text")))]
pub async fn get_metrics(Extension(app): Extension<Arc<App>>) -> ApiResult<impl IntoResponse> {
    Ok(([(header::CONTENT_TYPE, metrics::MEDIA_TYPE)], app.metrics.text(&app.store).await?))
}
