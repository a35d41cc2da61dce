//! What the trained GNN agents predict, their vote, and how likely that vote is to be wrong.

mod calibration;
mod label_queue;
mod outputs;
mod training;

pub use calibration::Calibration;
pub(super) use calibration::{MIN_PROBABILITY, clamp_probability};
pub use label_queue::label_queue;
pub(super) use outputs::riskiest_first;
pub use outputs::{GnnOutputs, Opinion};
pub use training::{TrainedAgent, Training, TrainingRecord};
