//! Intermediate results, which the benchmarks compare with another library's.

use graphmoot_core::chat::Message;
use tch::{Device, Kind};

use super::config::Config;
use super::llama::Llama;
use super::projection::Precision;
use super::vocabulary::Vocabulary;
use crate::error::ModelError;
use crate::files::ModelFiles;

/// The messages as the model's chat template and tokenizer give them.
pub fn prompt_tokens(files: &ModelFiles, messages: &[Message]) -> Result<Vec<u32>, ModelError> {
    let config = Config::read(&files.folder)?;
    Vocabulary::load(&files.folder, &config)?.encode_prompt(messages, false)
}

/// The logits after the last of `tokens`, in full precision.
pub fn logits_after(files: &ModelFiles, tokens: &[u32]) -> Result<Vec<f32>, ModelError> {
    let model = Llama::load(files, Device::Cpu, Precision::Floats(Kind::Float))?;
    let mut cache = model.empty_cache();
    let mut last_slot = None;
    for &token in tokens {
        last_slot = Some(cache.add(last_slot, token));
    }
    let logits = model.forward(&mut cache, last_slot.as_slice());
    Ok(Vec::try_from(logits.view(-1))?)
}

/// The perplexity of the tokens after the first, in the precision that a CPU answers in.
pub fn perplexity(files: &ModelFiles, tokens: &[u32]) -> Result<f64, ModelError> {
    Ok(Llama::load(files, Device::Cpu, Precision::Int8)?.perplexity(tokens))
}
