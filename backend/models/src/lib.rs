//! Everything in Graphmoot that touches tensors: the GNN agents, the sentence encoder and the local language model.
//!
//! `Tensor` is not `Sync` and libtorch's seed is global, so all models live on the [`Engine`]'s one thread.

mod checkpoint;
mod cpu;
mod decoder;
mod encoder;
mod engine;
mod gnn;
mod hub;
mod memory;

pub use cpu::int8::int8_instructions;
pub use decoder::{TuningJob, logits_after, perplexity, prompt_tokens, tune};
pub use engine::{Engine, Generation, Manner, Priority, TrainingUpdate};
pub use gnn::{Frozen, TRAINING_VERSION, Trainer, TrainingGraph, TrainingJob};
pub use hub::{DownloadProgress, ModelFiles, adapter_version};
pub use memory::memory_for_models;

pub const SENTENCE_ENCODER: &str = "sentence-transformers/all-MiniLM-L6-v2";

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum ModelError {
    /// The model cannot be had or cannot run, whatever it is asked.
    #[error("{0}")]
    Unusable(String),
    /// This one request cannot be served.
    #[error("{0}")]
    Rejected(String),
}

impl From<tch::TchError> for ModelError {
    fn from(error: tch::TchError) -> Self {
        // libtorch follows its message with a C++ stack.
        Self::Unusable(format!("libtorch failed: {}", error.to_string().lines().next().unwrap_or_default()))
    }
}

/// "cuda" where a GPU can be used, and otherwise "cpu".
pub fn device_name() -> &'static str {
    if device().is_cuda() { "cuda" } else { "cpu" }
}

/// Multiplies two matrices on the device, and describes what did so.
pub fn self_check() -> Result<String, ModelError> {
    let ones = tch::Tensor::f_ones([8, 8], (tch::Kind::Float, device()))?;
    let sum = ones.f_matmul(&ones)?.f_sum(None)?.f_double_value(&[])?;
    if sum != 512.0 {
        return Err(ModelError::Unusable(format!("libtorch gave {sum} for a product whose sum is 512")));
    }
    let build = if tch::utils::has_cuda() { "CUDA" } else { "CPU" };
    Ok(format!("{build} build, {} threads, {}", tch::get_num_threads(), int8_instructions()))
}

fn device() -> tch::Device {
    tch::Device::cuda_if_available()
}
