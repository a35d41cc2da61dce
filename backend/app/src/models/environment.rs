//! The services that environment variables define, such as `OPENAI_API_KEY`.

use anyhow::{Context, bail};
use graphmoot_core::api::Protocol;
use graphmoot_llm::Endpoint;

use super::ollama_host;

pub(super) struct StandardService {
    pub name: &'static str,
    pub protocol: Protocol,
    address_variable: &'static str,
    key_variable: &'static str,
    default_address: &'static str,
}

pub(super) static STANDARD_SERVICES: [StandardService; 3] = [
    StandardService {
        name: "openai",
        protocol: Protocol::OpenAi,
        address_variable: "OPENAI_BASE_URL",
        key_variable: "OPENAI_API_KEY",
        default_address: "https://api.openai.com/v1",
    },
    StandardService {
        name: "anthropic",
        protocol: Protocol::Anthropic,
        address_variable: "ANTHROPIC_BASE_URL",
        key_variable: "ANTHROPIC_API_KEY",
        default_address: "https://api.anthropic.com",
    },
    StandardService {
        name: "ollama",
        protocol: Protocol::Ollama,
        address_variable: "OLLAMA_HOST",
        key_variable: "OLLAMA_API_KEY",
        default_address: "127.0.0.1",
    },
];

/// A blank variable counts as not set.
pub(super) fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.trim().is_empty())
}

impl StandardService {
    pub fn named(name: &str) -> Option<&'static Self> {
        STANDARD_SERVICES.iter().find(|service| service.name == name)
    }

    /// Whether either of its variables is set.
    pub fn is_set(&self) -> bool {
        variable(self.address_variable).is_some() || variable(self.key_variable).is_some()
    }

    pub fn endpoint(&self) -> anyhow::Result<Endpoint> {
        let Self { protocol, address_variable, key_variable, default_address, .. } = *self;
        if !self.is_set() && protocol != Protocol::Ollama {
            bail!(
                "set {key_variable}, or {address_variable} for a server that needs no key, or add the service on the \
                 Models page"
            );
        }
        let address = variable(address_variable);
        let address = address.as_deref().unwrap_or(default_address).trim();
        let base_url = if protocol == Protocol::Ollama { ollama_host::base_url(address) } else { address.to_owned() };
        let key = variable(key_variable);
        Endpoint::new(protocol, &base_url, key.as_deref()).with_context(|| format!("{address_variable} cannot be used"))
    }
}
