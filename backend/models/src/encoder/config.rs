//! A BERT's `config.json`.

use std::path::Path;

use serde::Deserialize;

use crate::error::ModelError;
use crate::files::read_json;

#[derive(Deserialize)]
pub(super) struct Config {
    model_type: String,
    pub vocab_size: i64,
    pub hidden_size: i64,
    pub intermediate_size: i64,
    pub num_hidden_layers: usize,
    pub num_attention_heads: i64,
    pub max_position_embeddings: i64,
    pub type_vocab_size: i64,
    pub layer_norm_eps: f64,
}

impl Config {
    pub fn read(folder: &Path) -> Result<Self, ModelError> {
        let config: Self = read_json(&folder.join("config.json"))?;
        if config.model_type != "bert" {
            return Err(ModelError::EncoderIsNotBert { model_type: config.model_type });
        }
        Ok(config)
    }

    pub fn check(folder: &Path) -> Result<(), ModelError> {
        Self::read(folder)?;
        Ok(())
    }
}
