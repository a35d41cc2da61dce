//! Labelling the nodes that an analysis asks for, and what an Update made of those labels.

use serde::{Deserialize, Serialize};

use crate::dataset::CaseId;
use crate::gmagent::{Accuracy, LabelChange};

/// A node that the queue offers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct QueuedNode {
    pub case: CaseId,
    pub id: String,
    /// The models' answer.
    pub suggestion: Vec<String>,
    pub confidence: f64,
}

impl QueuedNode {
    /// The most that one request may ask for.
    pub const MAX_COUNT: usize = 1000;
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct LabellingProgress {
    pub accuracy: Accuracy,
    /// `None` unless the analysis is an Update of one that is still stored.
    pub before: Option<BeforeUpdate>,
    /// The newest Update of the same labelling that is finished or under way, if that is a later one.
    pub later_update: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct BeforeUpdate {
    pub accuracy: Accuracy,
    /// Among the nodes that have no label of the user's.
    pub changes: Vec<LabelChange>,
}
