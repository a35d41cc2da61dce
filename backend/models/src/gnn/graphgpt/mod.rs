//! GraphGPT (Tang et al., 2024), at a size that trains on a CPU.
//!
//! A graph encoder is aligned with the sentence encoder, and then frozen. A projector turns its outputs into tokens for
//! a frozen language model. The projector is tuned first on graph matching, and then on the task.

mod ablation;
mod graph_encoder;
mod learning;
mod model;
mod plan;
mod projector;
mod prompts;
#[cfg(test)]
mod tests;
mod trainer;

pub(super) use trainer::GraphGptTrainer;
