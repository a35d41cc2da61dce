//! What the benchmarks set beside another library's results.

use graphmoot_core::chat::Message;
use tch::{Device, Kind, Tensor};

use super::config::Config;
use super::llama::Llama;
use super::projection::Precision;
use super::vocabulary::Vocabulary;
use crate::{ModelError, ModelFiles};

/// The messages as the model's chat template and tokenizer give them.
pub fn prompt_tokens(files: &ModelFiles, messages: &[Message]) -> Result<Vec<u32>, ModelError> {
    let vocabulary = Vocabulary::load(&files.folder, &Config::read(&files.folder)?)?;
    vocabulary.encode(&vocabulary.prompt(messages, false)?)
}

/// The logits after the last of `tokens`, in full precision.
pub fn logits_after(files: &ModelFiles, tokens: &[u32]) -> Result<Vec<f32>, ModelError> {
    let model = Llama::load(files, Device::Cpu, Precision::Floats(Kind::Float))?;
    let mut cache = model.empty_cache();
    let tip = tokens.iter().fold(None, |tip, &token| Some(cache.add(tip, token)));
    Ok(Vec::try_from(model.forward(&mut cache, tip.as_slice()).view(-1))?)
}

/// Of the tokens after the first, in the precision that a CPU answers in.
pub fn perplexity(files: &ModelFiles, tokens: &[u32]) -> Result<f64, ModelError> {
    Ok(Llama::load(files, Device::Cpu, Precision::Int8)?.perplexity(tokens))
}

impl Llama {
    pub(super) fn perplexity(&self, tokens: &[u32]) -> f64 {
        let _no_gradients = tch::no_grad_guard();
        let next: Vec<i64> = tokens.iter().skip(1).copied().map(i64::from).collect();
        let logits = self.forward_whole(&tokens[..next.len()], next.len());
        logits.cross_entropy_for_logits(&Tensor::from_slice(&next)).double_value(&[]).exp()
    }
}
