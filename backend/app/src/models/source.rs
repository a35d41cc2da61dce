//! Where a model runs.

use graphmoot_llm::Endpoint;

use super::spec::LocalSpec;
use super::torch;
use crate::ids::fingerprint;
use crate::refusal::Refusal;

pub(super) enum Source<'a> {
    Local(LocalSpec<'a>),
    /// With the service's own name for the model.
    Remote(Box<Endpoint>, &'a str),
}

impl Source<'_> {
    /// Cache keys and runs' ids are made of it, so its form must not change.
    pub fn identity(&self) -> Result<String, Refusal> {
        Ok(match self {
            &Self::Local(LocalSpec { name, thinks }) => {
                let place = std::fs::canonicalize(name).unwrap_or_else(|_| name.into());
                let version = torch::adapter_version(name).map(|written| format!(" {written:?}")).unwrap_or_default();
                let mode = if thinks { " thinking" } else { "" };
                format!("local {}{version}{mode}", place.display())
            }
            Self::Remote(endpoint, model) => {
                let extras =
                    endpoint.extras().map(|extras| fingerprint(&extras)).transpose().map_err(Refusal::invalid)?;
                let extras = extras.map(|hash| format!(" {hash}")).unwrap_or_default();
                format!("{} {model}{extras}", endpoint.address())
            }
        })
    }
}
