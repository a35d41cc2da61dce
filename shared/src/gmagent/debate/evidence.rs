//! What the experts are told about one case, and which part of it each one sees.

use serde::{Deserialize, Serialize};

use crate::gmagent::settings::Focus;
use crate::graph::NodeId;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Evidence {
    /// The neighbours that were shown.
    pub neighbours: Vec<NodeId>,
    /// Random walks, each of which starts at a node of the case.
    pub walks: Vec<Vec<NodeId>>,
    /// All the evidence, in words.
    pub description: String,
    /// `None` in a stored run whose experts all saw everything.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub parts: Option<EvidenceParts>,
}

/// The description's parts, in its order.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct EvidenceParts {
    /// The text of the node, or of the two.
    pub subject: String,
    pub neighbours: String,
    pub walks: String,
    pub centrality: String,
}

impl Evidence {
    pub(super) fn of(parts: EvidenceParts, neighbours: Vec<NodeId>, walks: Vec<Vec<NodeId>>) -> Self {
        let description = [parts.subject.as_str(), &parts.neighbours, &parts.walks, &parts.centrality].concat();
        Self { neighbours, walks, description, parts: Some(parts) }
    }

    /// The part that every expert sees.
    pub(crate) fn subject(&self) -> &str {
        self.parts.as_ref().map_or(&self.description, |parts| &parts.subject)
    }

    /// The part that an expert with this focus sees after the subject.
    pub(crate) fn part_for(&self, focus: Focus) -> &str {
        let Some(parts) = &self.parts else { return "" };
        match focus {
            Focus::Everything => self.description.strip_prefix(&parts.subject).unwrap_or_default(),
            Focus::Text | Focus::Audience => "",
            Focus::Neighbours => &parts.neighbours,
            Focus::Walks if parts.walks.is_empty() => "There are no random walks, for lack of neighbours.",
            Focus::Walks => &parts.walks,
            Focus::Centrality => &parts.centrality,
        }
    }
}
