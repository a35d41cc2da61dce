//! GraphModQA: asking one item in the playground, and a benchmark run's quote and items.

use serde::{Deserialize, Serialize};

use super::runs::Progress;
use crate::chat::{Price, Reply};
use crate::modqa::run::{Forecast, GradedItem};
use crate::modqa::{Problem, Prompting};

/// The server writes the prompt itself, so that it is no proxy for other text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct AskItem {
    pub model: String,
    pub problem: Problem,
    pub prompting: Prompting,
}

impl AskItem {
    /// The most JSON that the server takes. The playground's largest item, with every directed edge and the longest
    /// weights and names, is under 3 MiB.
    pub const MAX_BYTES: usize = 4 << 20;
}

/// One server-sent message about a reply that is being written.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum ReplyUpdate {
    Progress(Progress),
    Text(String),
    Reasoning(String),
    /// The text so far is void.
    Restart,
    Done(Reply),
    Failed(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Quote {
    pub forecast: Forecast,
    pub price: Option<Price>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct ItemPage {
    /// How many items pass the filter.
    pub total: usize,
    pub items: Vec<GradedItem>,
}
