//! The Llama architecture. Qwen2 is the same with biases on its queries, keys and values.

use tch::{Device, Kind, Tensor};

use super::cache::{Pass, TokenCache};
use super::config::Config;
use crate::checkpoint::{Checkpoint, Linear};
use crate::{ModelError, ModelFiles};

struct Block {
    attention_norm: Tensor,
    /// Queries, keys and values in one product.
    projections: Linear,
    output: Linear,
    mlp_norm: Tensor,
    gate_and_up: Linear,
    down: Linear,
}

pub(super) struct Llama {
    pub config: Config,
    embeddings: Tensor,
    blocks: Vec<Block>,
    final_norm: Tensor,
    unembeddings: Tensor,
    frequencies: Tensor,
}

impl Llama {
    pub fn load(files: &ModelFiles, device: Device) -> Result<Self, ModelError> {
        let config = Config::read(&files.folder)?;
        // On a CPU, half precision is several times slower.
        let mut weights = Checkpoint::read(files, device, if device.is_cuda() { Kind::BFloat16 } else { Kind::Float })?;
        let (hidden, inner) = (config.hidden_size, config.intermediate_size);
        let (queries, keys) = (config.num_attention_heads * config.head_size(), config.kv_heads() * config.head_size());
        let block = |layer: usize| {
            let (attention, mlp) = (format!("model.layers.{layer}.self_attn"), format!("model.layers.{layer}.mlp"));
            Ok(Block {
                attention_norm: weights.take(&format!("model.layers.{layer}.input_layernorm.weight"), &[hidden])?,
                projections: weights.linear(
                    &attention,
                    hidden,
                    &[("q_proj", queries), ("k_proj", keys), ("v_proj", keys)],
                )?,
                output: weights.linear(&attention, queries, &[("o_proj", hidden)])?,
                mlp_norm: weights.take(&format!("model.layers.{layer}.post_attention_layernorm.weight"), &[hidden])?,
                gate_and_up: weights.linear(&mlp, hidden, &[("gate_proj", inner), ("up_proj", inner)])?,
                down: weights.linear(&mlp, inner, &[("down_proj", hidden)])?,
            })
        };
        let blocks = (0..config.num_hidden_layers).map(block).collect::<Result<_, ModelError>>()?;
        let embeddings = weights.take("model.embed_tokens.weight", &[config.vocab_size, hidden])?;
        let unembeddings = match weights.has("lm_head.weight") {
            true => weights.take("lm_head.weight", &[config.vocab_size, hidden])?,
            false => embeddings.shallow_clone(),
        };
        let frequencies = Tensor::from_slice(&config.rotary_frequencies()).to(device);
        Ok(Self {
            final_norm: weights.take("model.norm.weight", &[hidden])?,
            config,
            embeddings,
            blocks,
            unembeddings,
            frequencies,
        })
    }

    pub fn empty_cache(&self) -> TokenCache {
        TokenCache::new(self.blocks.len(), self.config.kv_heads(), self.config.head_size(), &self.embeddings)
    }

    /// Computes the tokens that were added to the cache since the last pass, and returns the logits after `wanted` slots.
    pub fn forward(&self, cache: &mut TokenCache, wanted: &[usize]) -> Tensor {
        let _no_gradients = tch::no_grad_guard();
        let (heads, kv_heads, head_size) =
            (self.config.num_attention_heads, self.config.kv_heads(), self.config.head_size());
        let pass: Pass = cache.begin_pass(heads / kv_heads);
        let angles = pass.positions.outer(&self.frequencies).unsqueeze(1);
        let kind = self.embeddings.kind();
        let cos = Tensor::cat(&[angles.cos(), angles.cos()], 2).to_kind(kind);
        let sin = Tensor::cat(&[-angles.sin(), angles.sin()], 2).to_kind(kind);

        let mut hidden = self.embeddings.index_select(0, &pass.tokens);
        for (layer, block) in self.blocks.iter().enumerate() {
            let projected = block.projections.apply(&self.norm(&hidden, &block.attention_norm)).view([
                -1,
                heads + 2 * kv_heads,
                head_size,
            ]);
            let unrotated = projected.narrow(1, 0, heads + kv_heads);
            let rotated = (&unrotated * &cos).addcmul(&unrotated.roll([head_size / 2], [2]), &sin).transpose(0, 1);
            let new_values = projected.narrow(1, heads + kv_heads, kv_heads).transpose(0, 1);
            let (keys, values) = cache.extend_layer(layer, &pass, &rotated.narrow(0, heads, kv_heads), &new_values);
            // The heads that share keys are laid end to end, so that the keys need no copying.
            let queries = rotated.narrow(0, 0, heads).reshape([1, kv_heads, -1, head_size]);
            let attended = Tensor::scaled_dot_product_attention(
                &queries,
                &keys,
                &values,
                pass.mask.as_ref(),
                0.0,
                false,
                None,
                false,
            );
            hidden += block.output.apply(&attended.reshape([heads, -1, head_size]).transpose(0, 1).flatten(1, 2));
            let halves = block.gate_and_up.apply(&self.norm(&hidden, &block.mlp_norm)).chunk(2, 1);
            hidden += block.down.apply(&(halves[0].silu() * &halves[1]));
        }
        let chosen = hidden.index_select(0, &pass.rows_of(wanted));
        self.norm(&chosen, &self.final_norm).linear::<Tensor>(&self.unembeddings, None).to_kind(Kind::Float)
    }

    fn norm(&self, hidden: &Tensor, weight: &Tensor) -> Tensor {
        hidden.rms_norm([self.config.hidden_size], Some(weight), self.config.rms_norm_eps)
    }
}
