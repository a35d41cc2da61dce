//! Everything in Graphmoot that touches tensors: the GNN agents, the sentence encoder and the local language model.
//!
//! `Tensor` is not `Sync` and libtorch's seed is global, so all models live on the [`Engine`]'s one thread.

mod cpu;
mod decoder;
mod device;
mod encoder;
mod engine;
mod error;
mod files;
mod generation;
mod gnn;
mod panics;
mod self_check;
mod sparse;
#[cfg(test)]
mod testing;

pub use cpu::int8_instructions;
pub use decoder::{TuningJob, fetch_decoder, logits_after, perplexity, prompt_tokens, tune};
pub use device::{check_device, choose_device, describe_device, device_name, memory_for_models};
pub use encoder::{SENTENCE_ENCODER, fetch_encoder};
pub use engine::{Engine, TrainingUpdate};
pub use error::{
    AdapterError, Cause, ConfigError, DeviceError, DownloadError, FileError, GpuError, HubError, ModelError,
    RequestError, SavedWeightsError, TrainingError, TuningError, VocabularyError, WeightError,
};
pub use files::{DownloadProgress, ModelFiles, adapter_version, is_offline};
pub use generation::{Generation, GenerationOptions, Priority};
pub use gnn::{
    ConversionError, Design, Frozen, LanguageInput, TRAINING_VERSION, Trainer, TrainingGraph, TrainingJob,
    convert_nameless_weights,
};
pub use self_check::self_check;
