//! A model's `config.json`, and the rotary frequencies that it implies.

use std::path::Path;

use serde::Deserialize;
use serde_json::Value;

use crate::ModelError;
use crate::hub::read_json;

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
pub(super) struct Product {
    part: &'static str,
    pub inputs: i64,
    /// Each with its number of outputs.
    pub modules: Vec<(&'static str, i64)>,
}

impl Product {
    pub fn path(&self, layer: usize) -> String {
        format!("model.layers.{layer}.{}", self.part)
    }
}

impl Config {
    pub fn read(folder: &Path) -> Result<Self, ModelError> {
        let path = folder.join("config.json");
        let unusable = |cause: String| ModelError::Unusable(format!("{}: {cause}", path.display()));
        let json: Value = read_json(&path)?;
        if !matches!(json["model_type"].as_str(), Some("llama" | "qwen2" | "smollm3")) {
            return Err(unusable(format!(
                "the model's type is {}, and only llama, qwen2 and smollm3 run locally; Ollama or llama-server can serve \
                 it",
                json["model_type"]
            )));
        }
        let unsupported = [
            (!json["quantization_config"].is_null(), "quantized weights"),
            (json["model_type"] == "smollm3" && json["no_rope_layers"].is_null(), "no list of no_rope_layers"),
            (json["use_sliding_window"] == true, "sliding-window attention"),
            (
                json["hidden_act"].as_str().is_some_and(|activation| activation != "silu"),
                "an activation other than SiLU",
            ),
        ];
        if let Some((_, feature)) = unsupported.iter().find(|(is_used, _)| *is_used) {
            return Err(unusable(format!("a model with {feature} cannot run locally")));
        }
        let config: Self = serde_json::from_value(json).map_err(|error| unusable(error.to_string()))?;
        let sizes = [
            config.num_attention_heads,
            config.kv_heads(),
            config.hidden_size,
            config.intermediate_size,
            config.vocab_size,
            config.num_hidden_layers as i64,
        ];
        if sizes.iter().any(|&size| !(1..1 << 24).contains(&size))
            || config.num_attention_heads % config.kv_heads() != 0
            || config.head_size() < 1
        {
            return Err(unusable("the sizes and the numbers of layers and heads do not fit together".to_owned()));
        }
        match config.rope_type() {
            "default" | "llama3" | "linear" => Ok(config),
            other => Err(unusable(format!("a model with {other:?} position scaling cannot run locally"))),
        }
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

    /// A block's four products, in the order of their use.
    pub fn products(&self) -> [Product; 4] {
        let hidden = self.hidden_size;
        let inner = self.intermediate_size;
        let queries = self.num_attention_heads * self.head_size();
        let keys = self.kv_heads() * self.head_size();
        let product = |part, inputs, modules: &[_]| Product { part, inputs, modules: modules.to_vec() };
        [
            product("self_attn", hidden, &[("q_proj", queries), ("k_proj", keys), ("v_proj", keys)]),
            product("self_attn", queries, &[("o_proj", hidden)]),
            product("mlp", hidden, &[("gate_proj", inner), ("up_proj", inner)]),
            product("mlp", inner, &[("down_proj", hidden)]),
        ]
    }

    fn rope(&self, key: &str) -> &Value {
        if self.rope_parameters[key].is_null() { &self.rope_scaling[key] } else { &self.rope_parameters[key] }
    }

    fn rope_type(&self) -> &str {
        self.rope("rope_type").as_str().or(self.rope("type").as_str()).unwrap_or("default")
    }

    /// Radians a position, for each pair of a head's channels.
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
