//! The services that host models, for the Models page. Each change replies with all services as they then are.

use std::sync::Arc;

use axum::Json;
use axum::extract::{Path, Query, State};
use graphmoot_core::api::{ModelId, Probe, Service, ServiceModel, ServiceSettings};

use super::error::ApiResult;
use super::path_parameters::ServicePath;
use super::server::Server;
use crate::blocking::blocking;
use crate::models::{Services, probe};
use crate::refusal::Refusal;

type ServiceList = ApiResult<Json<Vec<Service>>>;

async fn list_after(
    server: Server,
    change: impl FnOnce(Services) -> anyhow::Result<()> + Send + 'static,
) -> ServiceList {
    let listed = blocking(move || {
        let services = server.app.models.services();
        change(services)?;
        services.list()
    });
    Ok(Json(listed.await??))
}

/// The owner can mend a wrong key or address, so it is no failure of this server.
fn unusable(cause: anyhow::Error) -> Refusal {
    Refusal::Invalid(format!("{cause:#}"))
}

/// Lists the services.
///
/// These come from the Models page, graphmoot.toml and the environment.
#[utoipa::path(
    get, path = "/api/services", tag = "services",
    responses((status = OK, description = "All services, without their keys.", body = Vec<Service>)),
)]
pub async fn list_services(State(server): State<Server>) -> ServiceList {
    Ok(Json(server.app.models.services().list()?))
}

/// Stores a new service.
///
/// Nothing is sent to it.
#[utoipa::path(
    post, path = "/api/services", tag = "services", request_body = ServiceSettings,
    responses((status = OK, description = "All services, after the change.", body = Vec<Service>)),
)]
pub async fn add_service(State(server): State<Server>, Json(settings): Json<ServiceSettings>) -> ServiceList {
    list_after(server, move |services| services.add(&settings)).await
}

/// Changes a service's address, protocol or key.
#[utoipa::path(
    post, path = "/api/services/{name}", tag = "services", params(ServicePath), request_body = ServiceSettings,
    responses((status = OK, description = "All services, after the change.", body = Vec<Service>)),
)]
pub async fn change_service(
    State(server): State<Server>,
    Path(ServicePath { name }): Path<ServicePath>,
    Json(settings): Json<ServiceSettings>,
) -> ServiceList {
    list_after(server, move |services| services.change(&name, &settings)).await
}

/// Removes a service and its key.
///
/// Its runs stay.
#[utoipa::path(
    delete, path = "/api/services/{name}", tag = "services", params(ServicePath),
    responses((status = OK, description = "All services, after the change.", body = Vec<Service>)),
)]
pub async fn remove_service(
    State(server): State<Server>,
    Path(ServicePath { name }): Path<ServicePath>,
) -> ServiceList {
    list_after(server, move |services| services.remove(&name)).await
}

/// Asks a service which models it has.
#[utoipa::path(
    get, path = "/api/services/{name}/available-models", tag = "services", params(ServicePath),
    responses((status = OK, description = "Its models, with any prices that it gives.", body = Vec<ServiceModel>)),
)]
pub async fn list_available_models(
    State(server): State<Server>,
    Path(ServicePath { name }): Path<ServicePath>,
) -> ApiResult<Json<Vec<ServiceModel>>> {
    let endpoint = server.app.models.services().endpoint(&name).map_err(unusable)?;
    Ok(Json(graphmoot_llm::list_models(&endpoint).await.map_err(Refusal::invalid)?))
}

/// Offers one of a service's models in the forms, or changes its price.
#[utoipa::path(
    post, path = "/api/services/{name}/models", tag = "services", params(ServicePath), request_body = ServiceModel,
    responses((status = OK, description = "All services, after the change.", body = Vec<Service>)),
)]
pub async fn pick_model(
    State(server): State<Server>,
    Path(ServicePath { name }): Path<ServicePath>,
    Json(model): Json<ServiceModel>,
) -> ServiceList {
    list_after(server, move |services| services.pick_model(&name, model)).await
}

/// Takes a model out of the forms.
#[utoipa::path(
    delete, path = "/api/services/{name}/models", tag = "services", params(ServicePath, ModelId),
    responses((status = OK, description = "All services, after the change.", body = Vec<Service>)),
)]
pub async fn remove_model(
    State(server): State<Server>,
    Path(ServicePath { name }): Path<ServicePath>,
    Query(ModelId { id }): Query<ModelId>,
) -> ServiceList {
    list_after(server, move |services| services.remove_model(&name, &id)).await
}

/// Asks one of a service's models a short question.
///
/// The service bills for it.
#[utoipa::path(
    post, path = "/api/services/{name}/test", tag = "services", params(ServicePath), request_body = ModelId,
    responses((status = OK, description = "The start of the reply, and how long it took.", body = Probe)),
)]
pub async fn test_model(
    State(server): State<Server>,
    Path(ServicePath { name }): Path<ServicePath>,
    Json(ModelId { id }): Json<ModelId>,
) -> ApiResult<Json<Probe>> {
    let models = &server.app.models;
    let spec = format!("{name}/{id}");
    models.check_offered(&spec)?;
    Ok(Json(probe(models, &spec, Arc::new(|_| ())).await.map_err(unusable)?))
}
