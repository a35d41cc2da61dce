//! What training takes and gives, in types that need no libtorch.

use std::sync::Arc;

use graphmoot_core::dataset::{Dataset, FeatureRows, Supervision};
use graphmoot_core::gmagent::{Agent, Settings, TrainedAgent, Training, TrainingRecord};
use graphmoot_core::tuning::{Example, Recipe};

/// The files of a local language model.
#[cfg(feature = "torch")]
pub type Decoder = graphmoot_models::ModelFiles;

/// A build without libtorch can have none.
#[cfg(not(feature = "torch"))]
#[derive(Clone)]
pub enum Decoder {}

#[cfg(not(feature = "torch"))]
impl Decoder {
    pub fn revision(&self) -> &str {
        match *self {}
    }
}

/// What one agent is to learn from.
#[cfg_attr(not(feature = "torch"), expect(dead_code, reason = "nothing trains without libtorch"))]
#[derive(Clone)]
pub struct TrainingInput<'a> {
    pub agent: Agent,
    pub dataset: &'a Dataset,
    pub supervision: &'a Supervision,
    pub settings: &'a Settings,
    pub features: Vec<Arc<FeatureRows>>,
    /// A row of features for each class, to be learnt as one more example of it.
    pub class_examples: Option<FeatureRows>,
    /// Only GraphGPT has one.
    pub decoder: Option<Decoder>,
    /// The weights that the same input gave before.
    pub saved: Option<Vec<u8>>,
    /// Where the graph was changed since: the features and the record of that training.
    pub frozen: Option<(Arc<FeatureRows>, &'a TrainingRecord)>,
}

#[cfg_attr(not(feature = "torch"), expect(dead_code, reason = "nothing trains without libtorch"))]
pub enum TrainingProgress {
    Epoch(Training),
    Predicting { done: usize, total: usize },
    Done { agent: TrainedAgent, weights: Vec<u8> },
}

/// What an adapter is to learn from, and where it goes.
#[cfg_attr(not(feature = "torch"), expect(dead_code, reason = "nothing trains without libtorch"))]
pub struct AdapterJob {
    pub base: String,
    pub examples: Vec<Example>,
    pub recipe: Recipe,
    pub folder: std::path::PathBuf,
}
