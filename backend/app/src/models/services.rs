//! Finds a service by its name: in graphmoot.toml, else in the environment, else among those of the Models page.
//!
//! A service's address and key always come from the same one of these, so no key goes to another's address.

use anyhow::{Context, bail};
use graphmoot_core::api::{Protocol, Service, ServiceModel, ServiceOrigin};
use graphmoot_llm::Endpoint;

use super::environment::{STANDARD_SERVICES, StandardService, variable};
use super::saved_services::{SavedService, ServicesFile};
use crate::config::{Config, EndpointConfig};

#[derive(Clone, Copy)]
pub struct Services<'a> {
    pub(super) config: &'a Config,
    pub(super) file: &'a ServicesFile,
}

impl Services<'_> {
    /// Where the name is defined, if that is outside the Models page.
    pub(super) fn read_only_origin(self, name: &str) -> Option<ServiceOrigin> {
        if self.config.endpoints.contains_key(name) {
            return Some(ServiceOrigin::ConfigFile);
        }
        StandardService::named(name).filter(|service| service.is_set()).map(|_| ServiceOrigin::Environment)
    }

    pub fn endpoint(self, name: &str) -> anyhow::Result<Endpoint> {
        if let Some(configured) = self.config.endpoints.get(name) {
            return configured_endpoint(configured);
        }
        let standard = StandardService::named(name);
        if let Some(standard) = standard.filter(|service| service.is_set()) {
            return standard.endpoint();
        }
        if let Some(saved) = self.file.read()?.iter().find(|saved| saved.name == name) {
            return saved.endpoint().context("the service on the Models page cannot be used");
        }
        match standard {
            Some(standard) => standard.endpoint(),
            None => bail!(
                "{name:?} is not local, openai, anthropic, ollama, a service on the Models page or an endpoint in \
                 graphmoot.toml"
            ),
        }
    }

    /// The models that are picked on the Models page, each with its whole spec as its id.
    pub(super) fn picked_models(self) -> Vec<ServiceModel> {
        // The other models work without the file. The Models page says what is wrong with it, as does any use of it.
        let saved = self.file.read().unwrap_or_default();
        let mut picked = Vec::new();
        for service in saved.into_iter().filter(|service| self.read_only_origin(&service.name).is_none()) {
            for ServiceModel { id, price } in service.models {
                picked.push(ServiceModel { id: format!("{}/{id}", service.name), price });
            }
        }
        picked
    }

    /// Those of the Models page first.
    pub fn list(self) -> anyhow::Result<Vec<Service>> {
        let mut services: Vec<Service> =
            self.file.read()?.into_iter().map(|saved| self.describe_saved(saved)).collect();
        for (name, configured) in &self.config.endpoints {
            services.push(self.describe_read_only(name, configured.protocol, ServiceOrigin::ConfigFile));
        }
        for standard in &STANDARD_SERVICES {
            if self.read_only_origin(standard.name) == Some(ServiceOrigin::Environment) {
                services.push(self.describe_read_only(standard.name, standard.protocol, ServiceOrigin::Environment));
            }
        }
        Ok(services)
    }

    fn describe_saved(self, saved: SavedService) -> Service {
        let SavedService { name, protocol, address, key, models } = saved;
        let problem = self
            .read_only_origin(&name)
            .map(|origin| format!("this service is not used, because the name {name} is also defined by {origin}"));
        Service { name, origin: ServiceOrigin::ModelsPage, protocol, address, has_key: key.is_some(), models, problem }
    }

    fn describe_read_only(self, name: &str, protocol: Protocol, origin: ServiceOrigin) -> Service {
        let mut models: Vec<ServiceModel> = Vec::new();
        for spec in &self.config.models {
            let Some(id) = spec.strip_prefix(&format!("{name}/")) else { continue };
            if models.iter().all(|earlier| earlier.id != id) {
                models.push(ServiceModel { id: id.to_owned(), price: self.config.prices.get(spec).copied() });
            }
        }
        let endpoint = self.endpoint(name);
        let address = endpoint.as_ref().map(Endpoint::base_address).unwrap_or_default();
        let has_key = endpoint.as_ref().is_ok_and(Endpoint::has_key);
        let problem = endpoint.err().map(|error| format!("{error:#}"));
        Service { name: name.to_owned(), origin, protocol, address, has_key, models, problem }
    }
}

fn required_variable(name: &str) -> anyhow::Result<String> {
    variable(name).with_context(|| format!("{name} is not set"))
}

fn configured_endpoint(config: &EndpointConfig) -> anyhow::Result<Endpoint> {
    let key = config.api_key_env.as_deref().map(required_variable).transpose()?;
    let mut headers = config.headers.clone();
    for (header, name) in &config.headers_env {
        headers.insert(header.clone(), required_variable(name)?.trim().to_owned());
    }
    Endpoint::new(config.protocol, &config.base_url, key.as_deref())
        .and_then(|endpoint| endpoint.with_extras(headers, config.body.clone()))
        .context("the endpoint in graphmoot.toml cannot be used")
}
