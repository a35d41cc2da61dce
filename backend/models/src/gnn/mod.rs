//! GNN agents that classify nodes and predict links.

mod adam;
mod agent_training;
mod autograd;
mod by_kind;
mod calibration;
mod design;
mod early_stopping;
mod features;
mod fit;
mod graph;
mod graphgpt;
mod job;
mod kept_epoch;
mod label_threshold;
mod link_practice;
mod links;
mod member;
mod nameless_weights;
mod networks;
mod objective;
mod operations;
mod recipe;
mod saved_weights;
mod self_training;
mod size_search;
#[cfg(test)]
mod tests;
mod trainer;
mod weights;

pub(crate) use agent_training::{AgentTraining, TrainingStep};
pub(crate) use by_kind::start_training;
pub use design::Design;
pub use graph::TrainingGraph;
pub use job::{Frozen, LanguageInput, TrainingJob};
pub use nameless_weights::{ConversionError, convert_nameless_weights};
pub use trainer::{TRAINING_VERSION, Trainer};
