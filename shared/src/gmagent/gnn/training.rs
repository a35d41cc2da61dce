//! What training one agent produces.

use serde::{Deserialize, Serialize};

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
    /// For links, the slope and the intercept that calibrate its logits.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub scaling: Option<[f64; 2]>,
}
