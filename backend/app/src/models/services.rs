//! Finds a provider's address and key, in graphmoot.toml or the environment. They never come from a request.

use anyhow::{Context, bail};
use graphmoot_llm::{Endpoint, Protocol};

use super::ollama_host;
use crate::config::{Config, EndpointConfig};

struct Service {
    name: &'static str,
    protocol: Protocol,
    address_variable: &'static str,
    key_variable: &'static str,
    default_address: &'static str,
}

const SERVICES: [Service; 3] = [
    Service {
        name: "openai",
        protocol: Protocol::OpenAi,
        address_variable: "OPENAI_BASE_URL",
        key_variable: "OPENAI_API_KEY",
        default_address: "https://api.openai.com/v1",
    },
    Service {
        name: "anthropic",
        protocol: Protocol::Anthropic,
        address_variable: "ANTHROPIC_BASE_URL",
        key_variable: "ANTHROPIC_API_KEY",
        default_address: "https://api.anthropic.com",
    },
    Service {
        name: "ollama",
        protocol: Protocol::Ollama,
        address_variable: "OLLAMA_HOST",
        key_variable: "OLLAMA_API_KEY",
        default_address: "127.0.0.1",
    },
];

pub(super) fn endpoint_of(config: &Config, provider: &str) -> anyhow::Result<Endpoint> {
    if let Some(configured) = config.endpoints.get(provider) {
        return configured_endpoint(configured);
    }
    match SERVICES.iter().find(|service| service.name == provider) {
        Some(service) => service.endpoint(),
        None => bail!("{provider:?} is not local, openai, anthropic, ollama or an endpoint in graphmoot.toml"),
    }
}

fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.trim().is_empty())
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

impl Service {
    fn endpoint(&self) -> anyhow::Result<Endpoint> {
        let Self { protocol, address_variable, key_variable, default_address, .. } = *self;
        let address = variable(address_variable);
        let key = variable(key_variable);
        if address.is_none() && key.is_none() && protocol != Protocol::Ollama {
            bail!("set {key_variable}, or {address_variable} for a server that needs no key");
        }
        let address = address.as_deref().unwrap_or(default_address).trim();
        let base_url = if protocol == Protocol::Ollama { ollama_host::base_url(address) } else { address.to_owned() };
        Endpoint::new(protocol, &base_url, key.as_deref()).with_context(|| format!("{address_variable} cannot be used"))
    }
}
