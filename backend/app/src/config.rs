//! `graphmoot.toml`, from the working folder or else from the home folder.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow};
use graphmoot_core::chat::{Limits, Price};
use graphmoot_llm::Protocol;
use serde::Deserialize;

const FILE_NAME: &str = "graphmoot.toml";

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    /// Offered in the browser. The first is the default everywhere.
    pub models: Vec<String>,
    pub endpoints: BTreeMap<String, EndpointConfig>,
    /// By model spec.
    pub prices: BTreeMap<String, Price>,
    pub visitors: crate::allowance::Visitors,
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
}

impl Config {
    pub fn find(home: &Path) -> anyhow::Result<Self> {
        let Some(path) = [PathBuf::from(FILE_NAME), home.join(FILE_NAME)].into_iter().find(|path| path.exists()) else {
            return Ok(Self::default());
        };
        let bytes = crate::datasets::read_file(&path)?;
        let text = graphmoot_core::import::decode(&bytes).map_err(|cause| anyhow!("{}: {cause}", path.display()))?;
        let config: Self = toml::from_str(&text).map_err(|error| {
            let line =
                1 + text.bytes().take(error.span().map_or(0, |span| span.start)).filter(|&byte| byte == b'\n').count();
            anyhow!("{}, line {line}: {}", path.display(), error.message())
        })?;
        config.visitors.check().with_context(|| format!("{}: [visitors]", path.display()))?;
        for (model, &price) in &config.prices {
            let limits = Limits { price: Some(price), ..Limits::default() };
            limits
                .check()
                .map_err(anyhow::Error::msg)
                .with_context(|| format!("{}: the price of {model}", path.display()))?;
        }
        Ok(config)
    }
}
