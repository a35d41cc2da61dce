//! The services that the owner has added on the Models page, with their keys.
//!
//! They are in a file and not in the database, so that no backup holds a key. The file is read at each use, so every
//! process with the same home sees a change at once.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, ensure};
use graphmoot_core::api::{Protocol, ServiceModel};
use graphmoot_llm::{Endpoint, EndpointError};
use serde::{Deserialize, Serialize};

use crate::files::{lock_beside, write_private};

const FILE_NAME: &str = "services.json";
const FORMAT: u32 = 1;

/// It has no `Debug`, so that the key cannot reach a log.
#[derive(Serialize, Deserialize)]
pub(super) struct SavedService {
    pub name: String,
    pub protocol: Protocol,
    pub address: String,
    pub key: Option<String>,
    /// Those that the owner has picked.
    pub models: Vec<ServiceModel>,
}

impl SavedService {
    pub fn endpoint(&self) -> Result<Endpoint, EndpointError> {
        Endpoint::new(self.protocol, &self.address, self.key.as_deref())
    }
}

#[derive(Serialize, Deserialize)]
struct Contents {
    format: u32,
    services: Vec<SavedService>,
}

pub(super) struct ServicesFile {
    path: PathBuf,
}

impl ServicesFile {
    pub fn in_home(home: &Path) -> Self {
        Self { path: home.join(FILE_NAME) }
    }

    pub fn read(&self) -> anyhow::Result<Vec<SavedService>> {
        let path = self.path.display();
        let bytes = match std::fs::read(&self.path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
            read => read.with_context(|| format!("cannot read {path}"))?,
        };
        // serde's own message quotes the value that it stopped at, which may be a key.
        let contents: Contents = serde_json::from_slice(&bytes).map_err(|error| {
            anyhow!("{path} is damaged at line {}: mend it, or delete it and add the services again", error.line())
        })?;
        ensure!(contents.format == FORMAT, "{path} was written by a newer release of Graphmoot");
        Ok(contents.services)
    }

    /// Stores what `change` makes of the services, unless it fails. It waits for any other process that does the same.
    pub fn update(&self, change: impl FnOnce(&mut Vec<SavedService>) -> anyhow::Result<()>) -> anyhow::Result<()> {
        let _lock = lock_beside(&self.path).with_context(|| format!("cannot lock {}", self.path.display()))?;
        let mut services = self.read()?;
        change(&mut services)?;
        write_private(&self.path, &serde_json::to_string_pretty(&Contents { format: FORMAT, services })?)
    }
}
