//! A local language model that serves many requests at once, and the training of its adapters.

mod adapter;
mod attention;
mod batching;
mod cache;
mod config;
mod fetch;
mod inspection;
mod int8_cache;
mod llama;
mod lora_settings;
mod projection;
mod reply;
mod sampler;
mod soft_prompts;
#[cfg(test)]
mod tests;
mod tuner;
mod tuning_job;
#[cfg(test)]
mod tuning_tests;
mod vocabulary;

pub(crate) use batching::Decoder;
pub use fetch::fetch_decoder;
pub use inspection::{logits_after, perplexity, prompt_tokens};
pub(crate) use soft_prompts::{FrozenDecoder, Prefix};
pub use tuning_job::{TuningJob, tune};
