//! What the model thread needs of an agent in training.

use graphmoot_core::gmagent::{TrainedAgent, Training};

use crate::error::ModelError;

pub(crate) enum TrainingStep {
    Epoch(Training),
    Predicting { done: usize, total: usize },
}

pub(crate) trait AgentTraining {
    /// A short piece of work, or `None` once all is done.
    fn step(&mut self) -> Result<Option<TrainingStep>, ModelError>;

    /// The predictions, and the weights as safetensors.
    fn finish(&mut self) -> Result<(TrainedAgent, Vec<u8>), ModelError>;
}
