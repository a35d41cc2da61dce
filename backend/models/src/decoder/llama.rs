//! The Llama architecture. Qwen2 adds biases to its queries, keys and values, and SmolLM3 has layers without positions.

use tch::{Device, Kind, Tensor};

use super::adapter::{Adapter, LowRank};
use super::cache::TokenCache;
use super::config::Config;
use super::int8_cache::Int8Cache;
use super::projection::{Precision, Projection};
use crate::checkpoint::{Checkpoint, Layers};
use crate::cpu::raw::release_freed_memory;
use crate::{ModelError, ModelFiles};

struct Block {
    attention_norm: Tensor,
    mlp_norm: Tensor,
    /// As [`Config::products`] has them.
    products: Vec<Projection>,
}

pub(super) struct Llama {
    pub config: Config,
    /// What an adapter adds to each product of each block; empty without one.
    pub updates: Vec<[LowRank; 4]>,
    embeddings: Projection,
    blocks: Vec<Block>,
    final_norm: Tensor,
    /// `None` where the embeddings serve as these too.
    unembeddings: Option<Projection>,
    frequencies: Tensor,
}

impl Llama {
    pub fn load(files: &ModelFiles, device: Device, precision: Precision) -> Result<Self, ModelError> {
        let config = Config::read(&files.folder)?;
        let adapter =
            files.adapter.as_ref().map(|adapter| Adapter::read(&adapter.folder, &config, device)).transpose()?;
        let mut weights = Checkpoint::read(&files.weights, device, precision.kind())?;
        let cache = (precision == Precision::Int8).then(|| Int8Cache::of(&files.weights));
        let hidden = config.hidden_size;

        // The largest matrices are converted first, while little else is in memory.
        let has_unembeddings = weights.has("lm_head.weight");
        let mut by_token =
            |name| Projection::load(&mut weights, &Layers::one(name, hidden, config.vocab_size), cache.as_ref());
        let embeddings = by_token("model.embed_tokens")?;
        let unembeddings = has_unembeddings.then(|| by_token("lm_head")).transpose()?;
        let block = |layer: usize| {
            let products = config.products().map(|product| {
                let layers = Layers::under(&product.path(layer), product.inputs, &product.modules);
                Projection::load(&mut weights, &layers, cache.as_ref())
            });
            release_freed_memory();
            Ok(Block {
                attention_norm: weights.take(&format!("model.layers.{layer}.input_layernorm.weight"), &[hidden])?,
                mlp_norm: weights.take(&format!("model.layers.{layer}.post_attention_layernorm.weight"), &[hidden])?,
                products: products.into_iter().collect::<Result<_, _>>()?,
            })
        };
        let blocks = (0..config.num_hidden_layers).map(block).collect::<Result<_, ModelError>>()?;
        Ok(Self {
            updates: adapter.map(|adapter| adapter.updates(&config, precision.kind())).unwrap_or_default(),
            final_norm: weights.take("model.norm.weight", &[hidden])?,
            frequencies: Tensor::from_slice(&config.rotary_frequencies()).to(device),
            config,
            embeddings,
            blocks,
            unembeddings,
        })
    }

    pub fn empty_cache(&self) -> TokenCache {
        TokenCache::new(self.blocks.len(), self.config.kv_heads(), self.config.head_size(), &self.final_norm)
    }

    /// Computes the tokens that were added to the cache since the last pass, and returns the logits after `wanted` slots.
    pub fn forward(&self, cache: &mut TokenCache, wanted: &[usize]) -> Tensor {
        let _no_gradients = tch::no_grad_guard();
        let pass = cache.begin_pass();
        let attend = |layer, heads| cache.attend(layer, &pass, heads);
        let hidden = self.hidden_states(&pass.tokens, &pass.positions, &pass.rows_of(wanted), attend);
        self.logits(&hidden)
    }

    /// The logits after each of the last `count` tokens of one text, with no cache, so that gradients can flow.
    pub fn forward_whole(&self, tokens: &[u32], count: usize) -> Tensor {
        let device = self.final_norm.device();
        let ids = Tensor::from_slice(&tokens.iter().copied().map(i64::from).collect::<Vec<_>>()).to(device);
        let positions = Tensor::arange(tokens.len() as i64, (Kind::Float, device));
        let wanted = Tensor::arange_start((tokens.len() - count) as i64, tokens.len() as i64, (Kind::Int64, device));
        let hidden = self.hidden_states(&ids, &positions, &wanted, |_, heads| {
            let [queries, keys, values] = heads.map(|heads| heads.unsqueeze(0));
            Tensor::scaled_dot_product_attention(&queries, &keys, &values, None::<Tensor>, 0.0, true, None, true)
        });
        self.logits(&hidden)
    }

    /// Those of the `wanted` rows. `attend` is given the layer, and its queries, keys and values by head.
    fn hidden_states(
        &self,
        tokens: &Tensor,
        positions: &Tensor,
        wanted: &Tensor,
        mut attend: impl FnMut(usize, [Tensor; 3]) -> Tensor,
    ) -> Tensor {
        let heads = self.config.num_attention_heads;
        let kv_heads = self.config.kv_heads();
        let head_size = self.config.head_size();
        let angles = positions.outer(&self.frequencies).unsqueeze(1);
        let kind = self.final_norm.kind();
        let cos = Tensor::cat(&[angles.cos(), angles.cos()], 2).to_kind(kind);
        let sin = Tensor::cat(&[-angles.sin(), angles.sin()], 2).to_kind(kind);

        let mut hidden = self.embeddings.rows(tokens);
        for (layer, block) in self.blocks.iter().enumerate() {
            let [projections, output, gate_and_up, down] = [0, 1, 2, 3].map(|product| {
                move |input: &Tensor| {
                    let result = block.products[product].apply(input);
                    self.updates
                        .get(layer)
                        .into_iter()
                        .fold(result, |result, updates| updates[product].added_to(result, input))
                }
            });
            let projected =
                projections(&self.norm(&hidden, &block.attention_norm)).view([-1, heads + 2 * kv_heads, head_size]);
            let unrotated = projected.narrow(1, 0, heads + kv_heads);
            let rotated = if self.config.has_positions(layer) {
                (&unrotated * &cos).addcmul(&unrotated.roll([head_size / 2], [2]), &sin).transpose(0, 1)
            } else {
                unrotated.transpose(0, 1)
            };
            let values = projected.narrow(1, heads + kv_heads, kv_heads).transpose(0, 1);
            let attended = attend(layer, [rotated.narrow(0, 0, heads), rotated.narrow(0, heads, kv_heads), values]);
            let mut attended = attended.reshape([heads, -1, head_size]).transpose(0, 1).flatten(1, 2);
            if layer + 1 == self.blocks.len() {
                (hidden, attended) = (hidden.index_select(0, wanted), attended.index_select(0, wanted));
            }
            hidden = &hidden + output(&attended);
            let halves = gate_and_up(&self.norm(&hidden, &block.mlp_norm)).split(self.config.intermediate_size, 1);
            hidden = &hidden + down(&(halves[0].silu() * &halves[1]));
        }
        hidden
    }

    fn logits(&self, hidden: &Tensor) -> Tensor {
        let unembeddings = self.unembeddings.as_ref().unwrap_or(&self.embeddings);
        unembeddings.apply(&self.norm(hidden, &self.final_norm)).to_kind(Kind::Float)
    }

    fn norm(&self, hidden: &Tensor, weight: &Tensor) -> Tensor {
        hidden.rms_norm([self.config.hidden_size], Some(weight), self.config.rms_norm_eps)
    }
}
