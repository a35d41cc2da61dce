//! What training one agent produces.

use serde::{Deserialize, Serialize};

use super::network_size::{NetworkSize, TriedSize};
use crate::gmagent::settings::AnyAgent;

/// Probabilities are stored to five decimals.
pub const MIN_PROBABILITY: f64 = 1e-5;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Training {
    pub epoch: usize,
    /// Early stopping may end it sooner.
    pub max_epochs: usize,
    pub loss: f64,
    /// Micro-F1, or for links AUC.
    pub validation_score: Option<f64>,
}
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct TrainedAgent {
    pub agent: AnyAgent,
    /// By case, then by class.
    pub probabilities: Vec<Vec<f32>>,
    /// A GAT's attention in its first layer, averaged over its heads. For each visible edge: the share of its first
    /// node's attention that goes to the second, and the reverse.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub attention: Vec<[f32; 2]>,
    pub record: TrainingRecord,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct TrainingRecord {
    pub best_epoch: usize,
    /// At that epoch: Micro-F1, or for links AUC.
    pub validation_score: Option<f64>,
    /// Whether an earlier run had trained it.
    pub was_reused: bool,
    pub device: String,
    /// The time spent training in this run.
    pub training_seconds: f64,
    /// The time to predict all cases at once.
    pub inference_seconds: f64,
    /// The slope and the intercept that were applied to its logits. They calibrate a link's. With several labels, they
    /// also move `threshold` to one half.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub scaling: Option<[f64; 2]>,
    /// With several labels, the calibrated probability from which it gives a label.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub threshold: Option<f64>,
    /// The size that validation chose among `sizes_tried`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub size: Option<NetworkSize>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sizes_tried: Vec<TriedSize>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub graphgpt: Option<Box<GraphGptRecord>>,
}

/// Which language model GraphGPT was trained through, and whether that model uses the graph tokens.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct GraphGptRecord {
    pub model_revision: String,
    /// Pairs of nodes that the projector was not fitted on.
    pub matching_pairs: usize,
    /// The share of those pairs whose texts it matches to the right graph tokens. Chance is one half.
    pub matching_accuracy: Option<f64>,
    /// The validation nodes that both scores below are on.
    pub ablated_nodes: usize,
    /// Micro-F1.
    pub score_with_own_tokens: Option<f64>,
    /// Micro-F1 when each node keeps its text and gets another's graph tokens.
    pub score_with_shuffled_tokens: Option<f64>,
}
