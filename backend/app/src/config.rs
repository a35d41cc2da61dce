//! `graphmoot.toml`, from the working folder or else from the home folder.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, ensure};
use graphmoot_core::chat::{Limits, Price};
use graphmoot_llm::Protocol;
use serde::Deserialize;

use crate::files::read_text;

const FILE_NAME: &str = "graphmoot.toml";

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    /// Offered in the browser. The first is the default everywhere.
    pub models: Vec<String>,
    pub endpoints: BTreeMap<String, EndpointConfig>,
    /// By model spec.
    pub prices: BTreeMap<String, Price>,
    pub visitors: Visitors,
    /// How long a service may send nothing.
    pub silence_seconds: Option<std::num::NonZeroU32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct EndpointConfig {
    pub base_url: String,
    #[serde(default)]
    pub protocol: Protocol,
    /// The name of the variable that holds the key, so that the file holds no secret.
    pub api_key_env: Option<String>,
    /// Sent with every request.
    #[serde(default)]
    pub headers: BTreeMap<String, String>,
    /// More headers, each with the name of the variable that holds its value.
    #[serde(default)]
    pub headers_env: BTreeMap<String, String>,
    /// Fields to add to the body of every request.
    #[serde(default)]
    pub body: serde_json::Map<String, serde_json::Value>,
    /// The most reasoning that the service bills for a request on top of its `max_tokens`.
    pub extra_reasoning_tokens: Option<u32>,
}

/// `[visitors]` in graphmoot.toml.
#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Visitors {
    /// The one that they may ask.
    pub model: Option<String>,
    /// For all of them together, from midnight UTC.
    pub daily_tokens: u32,
    pub hourly_requests: u32,
    /// A lecture hall may share one address.
    pub hourly_joins: u32,
    /// Whether the last address in `X-Forwarded-For` is the visitor's. Without a proxy, anyone could make that up.
    pub behind_proxy: bool,
}

impl Default for Visitors {
    fn default() -> Self {
        Self { model: None, daily_tokens: 0, hourly_requests: 20, hourly_joins: 500, behind_proxy: false }
    }
}

impl Config {
    pub fn find(home: &Path) -> anyhow::Result<Self> {
        let places = [PathBuf::from(FILE_NAME), home.join(FILE_NAME)];
        let Some(path) = places.into_iter().find(|path| path.exists()) else {
            return Ok(Self::default());
        };
        let text = read_text(&path)?;
        let config: Self = toml::from_str(&text).map_err(|error| {
            let offset = error.span().map_or(0, |span| span.start);
            let line = 1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
            anyhow!("{}, line {line}: {}", path.display(), error.message())
        })?;
        config.check().with_context(|| path.display().to_string())?;
        Ok(config)
    }

    fn check(&self) -> anyhow::Result<()> {
        let has_allowance = self.visitors.daily_tokens > 0;
        ensure!(
            self.visitors.model.is_some() == has_allowance,
            "[visitors]: `model` and `daily_tokens` must be set together"
        );
        for (model, &price) in &self.prices {
            let limits = Limits { price: Some(price), ..Limits::default() };
            limits.check().with_context(|| format!("the price of {model}"))?;
        }
        Ok(())
    }
}
