//! A model's `config.json`, and the rotary frequencies that it implies.

use std::path::Path;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::Value;

use crate::error::{ConfigError, ModelError};
use crate::files::read_json;

const MODEL_TYPES: [&str; 3] = ["llama", "qwen2", "smollm3"];
/// Far above any real size.
const MAX_SIZE: i64 = 1 << 24;

#[derive(Clone, Debug, Deserialize)]
pub(super) struct Config {
    pub hidden_size: i64,
    pub intermediate_size: i64,
    pub num_hidden_layers: usize,
    pub num_attention_heads: i64,
    num_key_value_heads: Option<i64>,
    head_dim: Option<i64>,
    pub vocab_size: i64,
    pub rms_norm_eps: f64,
    pub max_position_embeddings: usize,
    rope_theta: Option<f64>,
    #[serde(default)]
    rope_scaling: Value,
    /// Where transformers 5 keeps both of the above.
    #[serde(default)]
    rope_parameters: Value,
    /// SmolLM3's, by layer. In spite of the name, 1 means that the layer does rotate by position.
    no_rope_layers: Option<Vec<u8>>,
    #[serde(default)]
    pub eos_token_id: Value,
}

/// Linear modules that have the same input, and so are applied as one.
pub(super) struct ModuleGroup {
    /// The part of the block that they are in.
    part: &'static str,
    pub inputs: i64,
    /// Each module's name, with its number of outputs.
    pub modules: Vec<(&'static str, i64)>,
}

impl ModuleGroup {
    pub fn path(&self, layer: usize) -> String {
        format!("model.layers.{layer}.{}", self.part)
    }
}

/// A feature of the model that the decoder lacks.
fn unsupported_feature(json: &Value) -> Option<&'static str> {
    if !json["quantization_config"].is_null() {
        Some("quantized weights")
    } else if json["model_type"] == "smollm3" && json["no_rope_layers"].is_null() {
        Some("no list of no_rope_layers")
    } else if json["use_sliding_window"] == true {
        Some("sliding-window attention")
    } else if json["hidden_act"].as_str().is_some_and(|activation| activation != "silu") {
        Some("an activation other than SiLU")
    } else {
        None
    }
}

impl Config {
    pub fn read(folder: &Path) -> Result<Self, ModelError> {
        let path = folder.join("config.json");
        let json = read_json(&path)?;
        Self::parse(json).map_err(|cause| ModelError::Config { path, cause })
    }

    pub fn check(folder: &Path) -> Result<(), ModelError> {
        Self::read(folder)?;
        Ok(())
    }

    fn parse(json: Value) -> Result<Self, ConfigError> {
        let model_type = &json["model_type"];
        if !MODEL_TYPES.iter().any(|known| model_type == known) {
            return Err(ConfigError::ModelType(model_type.clone()));
        }
        if let Some(feature) = unsupported_feature(&json) {
            return Err(ConfigError::Feature(feature));
        }
        let config: Self = serde_json::from_value(json).map_err(|error| ConfigError::Fields(Arc::new(error)))?;
        if !config.sizes_fit_together() {
            return Err(ConfigError::Sizes);
        }
        if !matches!(config.rope_type(), "default" | "llama3" | "linear") {
            return Err(ConfigError::PositionScaling(config.rope_type().to_owned()));
        }
        Ok(config)
    }

    fn sizes_fit_together(&self) -> bool {
        let sizes = [
            self.num_attention_heads,
            self.kv_heads(),
            self.hidden_size,
            self.intermediate_size,
            self.vocab_size,
            self.num_hidden_layers as i64,
        ];
        sizes.iter().all(|size| (1..MAX_SIZE).contains(size))
            && self.num_attention_heads % self.kv_heads() == 0
            && self.head_size() >= 1
    }

    pub fn kv_heads(&self) -> i64 {
        self.num_key_value_heads.unwrap_or(self.num_attention_heads)
    }

    pub fn head_size(&self) -> i64 {
        self.head_dim.unwrap_or(self.hidden_size / self.num_attention_heads)
    }

    pub fn has_positions(&self, layer: usize) -> bool {
        self.no_rope_layers.as_ref().and_then(|layers| layers.get(layer)) != Some(&0)
    }

    /// A block's linear modules, in the order of their use.
    pub fn module_groups(&self) -> [ModuleGroup; 4] {
        let hidden = self.hidden_size;
        let inner = self.intermediate_size;
        let queries = self.num_attention_heads * self.head_size();
        let keys = self.kv_heads() * self.head_size();
        let group = |part, inputs, modules: &[_]| ModuleGroup { part, inputs, modules: modules.to_vec() };
        [
            group("self_attn", hidden, &[("q_proj", queries), ("k_proj", keys), ("v_proj", keys)]),
            group("self_attn", queries, &[("o_proj", hidden)]),
            group("mlp", hidden, &[("gate_proj", inner), ("up_proj", inner)]),
            group("mlp", inner, &[("down_proj", hidden)]),
        ]
    }

    fn rope(&self, key: &str) -> &Value {
        if self.rope_parameters[key].is_null() { &self.rope_scaling[key] } else { &self.rope_parameters[key] }
    }

    fn rope_type(&self) -> &str {
        self.rope("rope_type").as_str().or(self.rope("type").as_str()).unwrap_or("default")
    }

    /// Radians per position, for each pair of a head's channels.
    pub fn rotary_frequencies(&self) -> Vec<f32> {
        let number = |key, default| self.rope(key).as_f64().unwrap_or(default);
        let theta = number("rope_theta", self.rope_theta.unwrap_or(10_000.0));
        let factor = number("factor", 1.0);
        let low = number("low_freq_factor", 1.0);
        let high = number("high_freq_factor", 4.0);
        let frequency = |pair: i64| {
            let plain = theta.powf(-2.0 * pair as f64 / self.head_size() as f64);
            // Llama 3 slows the long waves by `factor`, leaves the short ones, and blends those between.
            let turns = number("original_max_position_embeddings", 8192.0) * plain / std::f64::consts::TAU;
            let unscaled_share = match self.rope_type() {
                "llama3" => ((turns - low) / (high - low)).clamp(0.0, 1.0),
                "linear" => 0.0,
                _ => 1.0,
            };
            (plain * (unscaled_share + (1.0 - unscaled_share) / factor)) as f32
        };
        (0..self.head_size() / 2).map(frequency).collect()
    }
}
