//! Adds, changes and removes the services of the Models page. Each change blocks while it writes their file.

use anyhow::bail;
use graphmoot_core::api::{ServiceModel, ServiceSettings};

use super::saved_services::SavedService;
use super::service_input::{checked_address, checked_key, checked_model, checked_name};
use super::services::Services;
use crate::refusal::Refusal;

const MAX_SERVICES: usize = 50;
const MAX_PICKED_MODELS: usize = 100;

impl Services<'_> {
    pub fn add(self, settings: &ServiceSettings) -> anyhow::Result<()> {
        let name = checked_name(&settings.name)?;
        let address = checked_address(&settings.address)?;
        let key = checked_key(settings.key.as_deref().unwrap_or_default())?;
        if let Some(origin) = self.read_only_origin(&name) {
            bail!(Refusal::Conflict(format!("the name {name} is already defined by {origin}: choose another")));
        }
        self.file.update(|services| {
            if services.iter().any(|service| service.name == name) {
                bail!(Refusal::Conflict(format!("there is already a service named {name}: choose another name")));
            }
            if services.len() >= MAX_SERVICES {
                bail!(Refusal::Invalid(format!("there are {MAX_SERVICES} services, which is the limit")));
            }
            services.push(SavedService { name, protocol: settings.protocol, address, key, models: Vec::new() });
            Ok(())
        })
    }

    /// The stored key is kept only with the address and the protocol that it was given for.
    pub fn change(self, name: &str, settings: &ServiceSettings) -> anyhow::Result<()> {
        if settings.name != name {
            bail!(Refusal::invalid("a service cannot be renamed, because runs refer to it by its name"));
        }
        let address = checked_address(&settings.address)?;
        self.update_one(name, |service| {
            let has_moved = address != service.address || settings.protocol != service.protocol;
            match &settings.key {
                Some(key) => service.key = checked_key(key)?,
                None if has_moved && service.key.is_some() => bail!(Refusal::invalid(
                    "enter the key again: the stored key is never sent to a new address, or by a new protocol"
                )),
                None => {}
            }
            service.address = address;
            service.protocol = settings.protocol;
            Ok(())
        })
    }

    pub fn remove(self, name: &str) -> anyhow::Result<()> {
        let visitors_service = self.config.visitors.model.as_deref().and_then(|spec| spec.split('/').next());
        // The server would not start again without it.
        if visitors_service == Some(name) && self.read_only_origin(name).is_none() {
            bail!(Refusal::conflict("visitors use this service: first change [visitors] in graphmoot.toml"));
        }
        self.file.update(|services| {
            services.remove(self.position_of(name, services)?);
            Ok(())
        })
    }

    /// For a model that is picked already, this sets its price.
    pub fn pick_model(self, name: &str, model: ServiceModel) -> anyhow::Result<()> {
        let model = checked_model(model)?;
        self.update_one(name, |service| {
            let is_full = service.models.len() >= MAX_PICKED_MODELS;
            match service.models.iter_mut().find(|picked| picked.id == model.id) {
                Some(picked) => *picked = model,
                None if is_full => bail!(Refusal::Invalid(format!("a service may offer {MAX_PICKED_MODELS} models"))),
                None => service.models.push(model),
            }
            Ok(())
        })
    }

    pub fn remove_model(self, name: &str, id: &str) -> anyhow::Result<()> {
        self.update_one(name, |service| {
            service.models.retain(|picked| picked.id != id);
            Ok(())
        })
    }

    fn update_one(
        self,
        name: &str,
        change: impl FnOnce(&mut SavedService) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        self.file.update(|services| {
            let position = self.position_of(name, services)?;
            change(&mut services[position])
        })
    }

    fn position_of(self, name: &str, services: &[SavedService]) -> Result<usize, Refusal> {
        let position = services.iter().position(|service| service.name == name);
        position.ok_or_else(|| match self.read_only_origin(name) {
            Some(origin) => Refusal::Conflict(format!("{name} is defined by {origin}, and cannot be changed here")),
            None => Refusal::NotFound(format!("there is no service {name:?}")),
        })
    }
}
