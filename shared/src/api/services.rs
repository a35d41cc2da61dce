//! The services that host models, as the Models page shows and edits them.

use serde::{Deserialize, Serialize};

use crate::chat::Price;

/// Whose API a service imitates.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[derive(strum::Display, strum::VariantArray)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "lowercase")]
pub enum Protocol {
    #[default]
    #[strum(to_string = "OpenAI")]
    OpenAi,
    Anthropic,
    Ollama,
}

/// Where a service is defined. Of two services with one name, the one that comes first here is used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, strum::Display)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum ServiceOrigin {
    #[strum(to_string = "graphmoot.toml")]
    ConfigFile,
    #[strum(to_string = "environment variables")]
    Environment,
    /// Only these can be changed through the API.
    #[strum(to_string = "the Models page")]
    ModelsPage,
}

/// All that the server tells of a service. Its key is never sent back.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Service {
    /// Its models are named `NAME/MODEL`.
    pub name: String,
    pub origin: ServiceOrigin,
    pub protocol: Protocol,
    /// Without any password or query. Empty if its settings cannot be used.
    pub address: String,
    pub has_key: bool,
    /// Those that the forms offer.
    pub models: Vec<ServiceModel>,
    /// Why it cannot be used.
    pub problem: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct ServiceModel {
    /// As the service names it, such as `gpt-4o`.
    pub id: String,
    pub price: Option<Price>,
}

impl ServiceModel {
    /// Whether its id holds every word of the search, in any case and order.
    pub fn matches(&self, search: &str) -> bool {
        let id = self.id.to_lowercase();
        search.to_lowercase().split_whitespace().all(|word| id.contains(word))
    }
}

/// What the owner enters to add or change a service.
// It has no `Debug`, so that the key cannot reach a log.
#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct ServiceSettings {
    pub name: String,
    #[serde(default)]
    pub protocol: Protocol,
    /// Such as `https://openrouter.ai/api/v1`.
    pub address: String,
    /// Empty for a service that needs none. If it is left out, the stored key is kept, which is refused with a new
    /// address or protocol.
    #[cfg_attr(feature = "schema", schema(write_only))]
    pub key: Option<String>,
}

/// Names one of a service's models.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema, utoipa::IntoParams), into_params(parameter_in = Query))]
#[serde(deny_unknown_fields)]
pub struct ModelId {
    /// As the service names it, such as `gpt-4o`.
    pub id: String,
}

/// A model's reply to one short question.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Probe {
    /// Only its start.
    pub answer: String,
    pub seconds: f64,
}

impl Probe {
    /// Follows the model's name.
    pub fn in_words(&self) -> String {
        format!("replied {:?} in {:.1} s", self.answer, self.seconds)
    }
}
