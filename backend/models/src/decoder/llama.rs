//! The Llama architecture. Qwen2 is the same with biases on its queries, keys and values.

use std::collections::HashMap;

use tch::{Device, Kind, Tensor};

use super::cache::{Pass, TokenCache};
use super::config::Config;
use crate::{ModelError, ModelFiles};

struct Linear {
    weight: Tensor,
    bias: Option<Tensor>,
}

impl Linear {
    fn apply(&self, input: &Tensor) -> Tensor {
        input.linear(&self.weight, self.bias.as_ref())
    }
}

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

struct Weights {
    by_name: HashMap<String, Tensor>,
    device: Device,
}

impl Weights {
    fn take(&mut self, name: &str, shape: &[i64]) -> Result<Tensor, ModelError> {
        let tensor =
            self.by_name.remove(name).ok_or_else(|| ModelError::Unusable(format!("the weights lack {name}")))?;
        if tensor.size() != shape {
            return Err(ModelError::Unusable(format!(
                "{name} should have the shape {shape:?}, and has {:?}",
                tensor.size()
            )));
        }
        // On a CPU, half precision is several times slower.
        let kind = if self.device.is_cuda() { Kind::BFloat16 } else { Kind::Float };
        Ok(tensor.f_to_device_(self.device, kind, false, false)?)
    }

    /// Layers with the same input, stacked into one; each is given with its number of outputs.
    fn linear(&mut self, prefix: &str, inputs: i64, layers: &[(&str, i64)]) -> Result<Linear, ModelError> {
        let has_bias = self.by_name.contains_key(&format!("{prefix}.{}.bias", layers[0].0));
        let mut stack = |part: &str, columns: &[i64]| {
            let take = |&(layer, outputs): &(&str, i64)| {
                self.take(&format!("{prefix}.{layer}.{part}"), &[&[outputs], columns].concat())
            };
            Ok::<_, ModelError>(Tensor::f_cat(&layers.iter().map(take).collect::<Result<Vec<_>, _>>()?, 0)?)
        };
        Ok(Linear { weight: stack("weight", &[inputs])?, bias: has_bias.then(|| stack("bias", &[])).transpose()? })
    }
}

impl Llama {
    pub fn load(files: &ModelFiles, device: Device) -> Result<Self, ModelError> {
        let config = Config::read(&files.folder)?;
        let mut weights = Weights { by_name: HashMap::new(), device };
        for path in &files.weights {
            let tensors = Tensor::read_safetensors(path);
            weights.by_name.extend(
                tensors.map_err(|error| ModelError::Unusable(format!("{} is damaged: {error}", path.display())))?,
            );
        }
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
        let unembeddings = match weights.by_name.contains_key("lm_head.weight") {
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
