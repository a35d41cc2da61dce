//! The page's list of services, and the requests that change it.

use graphmoot_core::api::{ModelId, Probe, Service, ServiceModel, ServiceSettings};
use leptos::prelude::*;

use crate::io::server::{self, ServerResult};

pub const SERVICES_PATH: &str = "api/services";

/// The server replies to each change with the whole list, which then replaces this one.
#[derive(Clone, Copy)]
pub struct ServiceList(pub RwSignal<Vec<Service>>);

fn path_of(name: &str) -> String {
    format!("{SERVICES_PATH}/{}", js_sys::encode_uri_component(name))
}

impl ServiceList {
    fn replace(self, reply: ServerResult<Vec<Service>>) -> ServerResult<()> {
        self.0.try_set(reply?);
        Ok(())
    }

    pub async fn add(self, settings: &ServiceSettings) -> ServerResult<()> {
        self.replace(server::post(SERVICES_PATH, settings).await)
    }

    pub async fn change(self, settings: &ServiceSettings) -> ServerResult<()> {
        self.replace(server::post(&path_of(&settings.name), settings).await)
    }

    pub async fn remove(self, name: &str) -> ServerResult<()> {
        self.replace(server::delete(&path_of(name)).await)
    }

    /// For a model that is picked already, this sets its price.
    pub async fn pick_model(self, name: &str, model: &ServiceModel) -> ServerResult<()> {
        self.replace(server::post(&format!("{}/models", path_of(name)), model).await)
    }

    pub async fn remove_model(self, name: &str, id: String) -> ServerResult<()> {
        let query = server::query(&[("id", id)]);
        self.replace(server::delete(&format!("{}/models?{query}", path_of(name))).await)
    }
}

pub async fn available_models(name: &str) -> ServerResult<Vec<ServiceModel>> {
    server::get(&format!("{}/available-models", path_of(name))).await
}

pub async fn test_model(name: &str, id: String) -> ServerResult<Probe> {
    server::post(&format!("{}/test", path_of(name)), &ModelId { id }).await
}
