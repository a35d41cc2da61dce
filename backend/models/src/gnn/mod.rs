//! GNN agents that classify nodes and predict links.

mod autograd;
mod calibration;
mod fit;
mod inputs;
mod job;
mod kernels;
mod layers;
mod networks;
mod objective;
mod self_training;
mod sparse;
#[cfg(test)]
mod tests;
mod trainer;
mod weights;

pub use inputs::TrainingGraph;
pub use job::{Frozen, TrainingJob};
pub use trainer::{TRAINING_VERSION, Trainer};
