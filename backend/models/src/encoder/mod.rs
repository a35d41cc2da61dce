//! A sentence encoder: BERT, the mean over its tokens, and a length of 1, as sentence-transformers has MiniLM.

mod bert;
mod config;
mod sentences;

pub(crate) use sentences::Encoder;
pub use sentences::{SENTENCE_ENCODER, fetch_encoder};
