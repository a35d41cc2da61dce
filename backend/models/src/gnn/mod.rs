//! GNN agents that classify nodes and predict links.

mod adam;
mod autograd;
mod calibration;
mod early_stopping;
mod features;
mod fit;
mod graph;
mod job;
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
#[cfg(test)]
mod tests;
mod trainer;
mod weights;

pub use graph::TrainingGraph;
pub use job::{Frozen, TrainingJob};
pub use nameless_weights::{ConversionError, convert_nameless_weights};
pub use trainer::{TRAINING_VERSION, Trainer};
