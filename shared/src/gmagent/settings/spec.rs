//! Everything that defines one analysis: its data, models, settings and limits.

use serde::{Deserialize, Serialize};

use super::resolved::Settings;
use crate::chat::Limits;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct AnalysisSpec {
    pub dataset_id: String,
    pub dataset_name: String,
    /// `None` leaves every conflict to the GNN vote.
    pub model: Option<String>,
    pub summary_model: Option<String>,
    /// `None` unless TAPE is among the agents.
    pub tape_model: Option<String>,
    pub settings: Settings,
    pub limits: Limits,
    /// The run whose agents predicted this changed graph, if it is one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub revision_of: Option<String>,
}

impl AnalysisSpec {
    pub fn models(&self) -> impl Iterator<Item = &str> {
        [&self.model, &self.summary_model, &self.tape_model].into_iter().filter_map(Option::as_deref)
    }
}
