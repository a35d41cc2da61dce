//! What every service needs, and the errors that are the caller's to mend.

use std::path::PathBuf;

use anyhow::Context;
use sha2::{Digest, Sha256};

use crate::config::Config;
use crate::metrics::Metrics;
use crate::models::Models;
use crate::store::{Location, Store};
use crate::studies::Ledgers;

pub struct App {
    pub home: PathBuf,
    pub store: Store,
    pub models: Models,
    pub ledgers: Ledgers,
    pub metrics: Metrics,
}

impl App {
    /// `first_models` go before those that the configuration lists.
    pub async fn open(first_models: &[String]) -> anyhow::Result<Self> {
        let home = home()?;
        let models = Models::new(Config::find(&home)?, first_models)?;
        std::fs::create_dir_all(&home).with_context(|| format!("cannot create {}", home.display()))?;
        let store = Store::open(Location::find(&home)?).await?;
        Ok(Self { ledgers: Ledgers::new(store.clone()), metrics: Metrics::default(), store, models, home })
    }
}

pub fn home() -> anyhow::Result<PathBuf> {
    let chosen = std::env::var_os("GRAPHMOOT_HOME").filter(|home| !home.is_empty()).map(PathBuf::from);
    chosen
        .or_else(|| Some(dirs::data_dir()?.join("graphmoot")))
        .context("there is no data folder here: set GRAPHMOOT_HOME")
}

#[derive(Clone, Debug, thiserror::Error)]
pub enum Refusal {
    #[error("{0}")]
    Invalid(String),
    #[error("{0}")]
    Forbidden(String),
    #[error("{0}")]
    NotFound(String),
    #[error("{0}")]
    Conflict(String),
    #[error("{0}")]
    TooMany(String),
}

/// The SHA-256 of the value's JSON, in hexadecimal.
pub fn fingerprint(value: &impl serde::Serialize) -> anyhow::Result<String> {
    Ok(digest(&serde_json::to_vec(value)?))
}

pub fn digest(bytes: &[u8]) -> String {
    format!("{:x}", Sha256::digest(bytes))
}

pub fn now_ms() -> i64 {
    jiff::Timestamp::now().as_millisecond()
}

/// 122 random bits, in hexadecimal.
pub fn random_id() -> String {
    uuid::Uuid::new_v4().simple().to_string()
}

/// Runs long computation off the threads that serve requests.
pub async fn blocking<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> anyhow::Result<T> {
    Ok(tokio::task::spawn_blocking(work).await?)
}
