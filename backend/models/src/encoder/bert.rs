//! The BERT architecture (Devlin et al., 2019).

use tch::Tensor;

use super::config::Config;
use crate::error::ModelError;
use crate::files::{Checkpoint, Linear, StackedLayers};

struct LayerNorm {
    scale: Tensor,
    shift: Tensor,
    epsilon: f64,
}

impl LayerNorm {
    fn load(weights: &mut Checkpoint, prefix: &str, config: &Config) -> Result<Self, ModelError> {
        Ok(Self {
            scale: weights.take(&format!("{prefix}.LayerNorm.weight"), &[config.hidden_size])?,
            shift: weights.take(&format!("{prefix}.LayerNorm.bias"), &[config.hidden_size])?,
            epsilon: config.layer_norm_eps,
        })
    }

    fn apply(&self, input: &Tensor) -> Tensor {
        input.layer_norm(self.scale.size(), Some(&self.scale), Some(&self.shift), self.epsilon, false)
    }
}

struct Block {
    heads: i64,
    /// Queries, keys and values in one product.
    projections: Linear,
    attention_output: Linear,
    attention_norm: LayerNorm,
    up: Linear,
    down: Linear,
    output_norm: LayerNorm,
}

impl Block {
    fn load(weights: &mut Checkpoint, prefix: &str, config: &Config) -> Result<Self, ModelError> {
        let hidden = config.hidden_size;
        let inner = config.intermediate_size;
        let dense =
            |name: &str, inputs, outputs| StackedLayers::one(&format!("{prefix}.{name}.dense"), inputs, outputs);
        let projections = [("query", hidden), ("key", hidden), ("value", hidden)];
        let projections = StackedLayers::under(&format!("{prefix}.attention.self"), hidden, &projections);
        Ok(Self {
            heads: config.num_attention_heads,
            projections: weights.take_linear(&projections)?,
            attention_output: weights.take_linear(&dense("attention.output", hidden, hidden))?,
            attention_norm: LayerNorm::load(weights, &format!("{prefix}.attention.output"), config)?,
            up: weights.take_linear(&dense("intermediate", hidden, inner))?,
            down: weights.take_linear(&dense("output", inner, hidden))?,
            output_norm: LayerNorm::load(weights, &format!("{prefix}.output"), config)?,
        })
    }

    fn apply(&self, input: &Tensor, is_token: &Tensor) -> Tensor {
        let attended = self.attention_output.apply(&self.attend(input, is_token));
        let hidden = self.attention_norm.apply(&(attended + input));
        let expanded = self.up.apply(&hidden).gelu_("none");
        self.output_norm.apply(&(self.down.apply(&expanded) + hidden))
    }

    fn attend(&self, input: &Tensor, is_token: &Tensor) -> Tensor {
        // Projection, text, head, token, unit.
        let projected = self.projections.apply(input).unflatten(2, [3, self.heads, -1]).permute([2, 0, 3, 1, 4]);
        let queries = projected.get(0);
        let keys = projected.get(1);
        let values = projected.get(2);
        let by_head =
            Tensor::scaled_dot_product_attention(&queries, &keys, &values, Some(is_token), 0.0, false, None, false);
        by_head.transpose(1, 2).flatten(2, 3)
    }
}

pub(super) struct Bert {
    words: Tensor,
    /// With the first segment's embedding added.
    positions: Tensor,
    embedding_norm: LayerNorm,
    blocks: Vec<Block>,
}

impl Bert {
    pub fn load(weights: &mut Checkpoint, config: &Config) -> Result<Self, ModelError> {
        let mut blocks = Vec::new();
        for layer in 0..config.num_hidden_layers {
            blocks.push(Block::load(weights, &format!("encoder.layer.{layer}"), config)?);
        }
        let mut table = |name: &str, rows: i64| {
            weights.take(&format!("embeddings.{name}_embeddings.weight"), &[rows, config.hidden_size])
        };
        let positions = table("position", config.max_position_embeddings)?;
        let segments = table("token_type", config.type_vocab_size)?;
        let words = table("word", config.vocab_size)?;
        let embedding_norm = LayerNorm::load(weights, "embeddings", config)?;
        Ok(Self { words, positions: positions + segments.get(0), embedding_norm, blocks })
    }

    /// A state for each token. `tokens` and `mask` have a row for each text, and `mask` is 0 at padding.
    pub fn forward(&self, tokens: &Tensor, mask: &Tensor) -> Tensor {
        let words = Tensor::embedding(&self.words, tokens, -1, false, false);
        let positions = self.positions.narrow(0, 0, tokens.size()[1]);
        let mut hidden = self.embedding_norm.apply(&(words + positions));
        let is_token = mask.ne(0).unsqueeze(1).unsqueeze(1);
        for block in &self.blocks {
            hidden = block.apply(&hidden, &is_token);
        }
        hidden
    }
}
