//! What the server is and offers.

use std::sync::Arc;

use axum::extract::State;
use axum::{Extension, Json};
use graphmoot_core::api::{Catalogue, Health};
use utoipa::openapi::OpenApi;

use super::Server;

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

/// The models and data sets on offer.
#[utoipa::path(get, path = "/api/catalogue", responses((status = OK, body = Catalogue)))]
pub async fn get_catalogue(State(server): State<Server>) -> Json<Catalogue> {
    Json(server.app.models.catalogue())
}
