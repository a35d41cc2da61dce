//! What the trained GNN agents predict, their vote, and how likely that vote is to be wrong.

mod calibration;
mod class_shifts;
mod label_queue;
mod matching_shares;
mod missing_links;
mod nearby_opinions;
mod network_size;
mod outputs;
mod outside;
mod training;
mod views;
mod vote_weights;

pub use calibration::Calibration;
pub(super) use calibration::clamp_probability;
pub use class_shifts::EXAMPLES_A_CLASS_NAME;
pub use label_queue::label_queue;
pub use missing_links::{MissingLink, MissingLinks};
pub use network_size::{NetworkSize, TriedSize};
pub(super) use outputs::riskiest_first;
pub use outputs::{GnnOutputs, Opinion};
pub(super) use training::MIN_PROBABILITY;
pub use training::{GraphGptRecord, TrainedAgent, Training, TrainingRecord};
pub use vote_weights::VoteWeights;
