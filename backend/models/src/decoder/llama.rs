//! The Llama architecture. Qwen2 adds biases to its queries, keys and values, and SmolLM3 has layers without positions.

use tch::{Device, Kind, Tensor};

use super::adapter::{Adapter, LowRank};
use super::cache::{Slot, TokenCache};
use super::config::{Config, ModuleGroup};
use super::int8_cache::Int8Cache;
use super::projection::{Precision, Projection};
use crate::cpu::release_freed_memory;
use crate::error::ModelError;
use crate::files::{Checkpoint, ModelFiles, StackedLayers};

pub(super) fn token_tensor(tokens: &[u32], device: Device) -> Tensor {
    let ids: Vec<i64> = tokens.iter().copied().map(i64::from).collect();
    Tensor::from_slice(&ids).to(device)
}

/// A projection, with what an adapter adds to it.
struct AdaptedProjection {
    base: Projection,
    low_rank: Option<LowRank>,
}

impl AdaptedProjection {
    fn apply(&self, input: &Tensor) -> Tensor {
        let result = self.base.apply(input);
        match &self.low_rank {
            Some(low_rank) => low_rank.added_to(result, input),
            None => result,
        }
    }
}

struct Block {
    attention_norm: Tensor,
    /// Queries, keys and values in one product.
    attention_input: AdaptedProjection,
    attention_output: AdaptedProjection,
    mlp_norm: Tensor,
    gate_and_up: AdaptedProjection,
    down: AdaptedProjection,
}

impl Block {
    fn load(
        weights: &mut Checkpoint,
        config: &Config,
        layer: usize,
        cache: Option<&Int8Cache>,
    ) -> Result<Self, ModelError> {
        let mut norm = |name: &str| weights.take(&format!("model.layers.{layer}.{name}.weight"), &[config.hidden_size]);
        let attention_norm = norm("input_layernorm")?;
        let mlp_norm = norm("post_attention_layernorm")?;
        let mut projection = |group: ModuleGroup| -> Result<_, ModelError> {
            let layers = StackedLayers::under(&group.path(layer), group.inputs, &group.modules);
            Ok(AdaptedProjection { base: Projection::load(weights, &layers, cache)?, low_rank: None })
        };
        let [attention_input, attention_output, gate_and_up, down] = config.module_groups();
        Ok(Self {
            attention_norm,
            attention_input: projection(attention_input)?,
            attention_output: projection(attention_output)?,
            mlp_norm,
            gate_and_up: projection(gate_and_up)?,
            down: projection(down)?,
        })
    }

    /// In the order of [`Config::module_groups`].
    fn projections_mut(&mut self) -> [&mut AdaptedProjection; 4] {
        [&mut self.attention_input, &mut self.attention_output, &mut self.gate_and_up, &mut self.down]
    }
}

/// The rotary position embedding of one pass's tokens.
struct Rotation {
    cos: Tensor,
    sin: Tensor,
}

impl Rotation {
    fn new(positions: &Tensor, frequencies: &Tensor, kind: Kind) -> Self {
        let angles = positions.outer(frequencies).unsqueeze(1);
        Self {
            cos: Tensor::cat(&[angles.cos(), angles.cos()], 2).to_kind(kind),
            sin: Tensor::cat(&[-angles.sin(), angles.sin()], 2).to_kind(kind),
        }
    }

    /// `heads` is `[tokens, heads, head size]`. A channel's partner is half a head away.
    fn apply(&self, heads: &Tensor) -> Tensor {
        let half = heads.size()[2] / 2;
        (heads * &self.cos).addcmul(&heads.roll([half], [2]), &self.sin)
    }
}

pub(super) struct Llama {
    pub config: Config,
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
        let adapter = match &files.adapter {
            Some(adapter) => Some(Adapter::read(&adapter.folder, &config, device)?),
            None => None,
        };
        let mut weights = Checkpoint::open(&files.weights, device, precision.kind())?;
        let cache = (precision == Precision::Int8).then(|| Int8Cache::for_weights(&files.weights));

        // The largest matrices are converted first, while little else is in memory.
        let has_unembeddings = weights.has("lm_head.weight");
        let mut by_token = |name| {
            let layers = StackedLayers::one(name, config.hidden_size, config.vocab_size);
            Projection::load(&mut weights, &layers, cache.as_ref())
        };
        let embeddings = by_token("model.embed_tokens")?;
        let unembeddings = if has_unembeddings { Some(by_token("lm_head")?) } else { None };
        let mut blocks = Vec::new();
        for layer in 0..config.num_hidden_layers {
            blocks.push(Block::load(&mut weights, &config, layer, cache.as_ref())?);
            release_freed_memory();
        }
        let final_norm = weights.take("model.norm.weight", &[config.hidden_size])?;
        let frequencies = Tensor::from_slice(&config.rotary_frequencies()).to(device);

        let mut model = Self { config, embeddings, blocks, final_norm, unembeddings, frequencies };
        if let Some(adapter) = adapter {
            model.set_adapter(&adapter);
        }
        Ok(model)
    }

    pub fn device(&self) -> Device {
        self.final_norm.device()
    }

    /// The precision of the values between the layers.
    pub fn kind(&self) -> Kind {
        self.final_norm.kind()
    }

    pub fn set_adapter(&mut self, adapter: &Adapter) {
        let kind = self.kind();
        let device = self.device();
        for (layer, block) in self.blocks.iter_mut().enumerate() {
            for (projection, group) in block.projections_mut().into_iter().zip(self.config.module_groups()) {
                projection.low_rank = Some(adapter.low_rank(&group, layer, kind, device));
            }
        }
    }

    pub fn empty_cache(&self) -> TokenCache {
        TokenCache::new(&self.config, self.kind(), self.device())
    }

    /// Computes the tokens added to the cache since the last pass, and returns the logits after the `wanted` slots.
    pub fn forward(&self, cache: &mut TokenCache, wanted: &[Slot]) -> Tensor {
        let _no_gradients = tch::no_grad_guard();
        let new = cache.begin_pass();
        let attend = |layer, heads| cache.attend(layer, &new, heads);
        let hidden = self.hidden_states(self.embed(&new.tokens), &new.positions, &new.rows_of(wanted), attend);
        self.logits(&hidden)
    }

    /// The logits after each of the last `count` tokens of one text. With no cache, gradients can flow.
    pub fn forward_uncached(&self, tokens: &[u32], count: usize) -> Tensor {
        let device = self.device();
        let length = tokens.len() as i64;
        let positions = Tensor::arange(length, (Kind::Float, device));
        let wanted = Tensor::arange_start(length - count as i64, length, (Kind::Int64, device));
        let attend_causally = |_layer, heads: [Tensor; 3]| {
            let [queries, keys, values] = heads.map(|heads| heads.unsqueeze(0));
            Tensor::scaled_dot_product_attention(&queries, &keys, &values, None::<Tensor>, 0.0, true, None, true)
        };
        let inputs = self.embed(&token_tensor(tokens, device));
        let hidden = self.hidden_states(inputs, &positions, &wanted, attend_causally);
        self.logits(&hidden)
    }

    /// The perplexity of the tokens after the first.
    pub fn perplexity(&self, tokens: &[u32]) -> f64 {
        let _no_gradients = tch::no_grad_guard();
        let next_tokens = tokens.get(1..).unwrap_or_default();
        let logits = self.forward_uncached(&tokens[..next_tokens.len()], next_tokens.len());
        let loss = logits.cross_entropy_for_logits(&token_tensor(next_tokens, self.device()));
        loss.double_value(&[]).exp()
    }

    pub fn embed(&self, tokens: &Tensor) -> Tensor {
        self.embeddings.rows(tokens)
    }

    /// The states of the `wanted` rows of the embedded `inputs`. `attend` is given the layer, and its queries, keys and
    /// values by head.
    pub fn hidden_states(
        &self,
        inputs: Tensor,
        positions: &Tensor,
        wanted: &Tensor,
        mut attend: impl FnMut(usize, [Tensor; 3]) -> Tensor,
    ) -> Tensor {
        let rotation = Rotation::new(positions, &self.frequencies, self.kind());
        let by_head = [self.config.num_attention_heads, -1, self.config.head_size()];
        let mut hidden = inputs;
        for (layer, block) in self.blocks.iter().enumerate() {
            let heads = self.queries_keys_values(layer, &hidden, &rotation);
            let mut attended = attend(layer, heads).reshape(by_head).transpose(0, 1).flatten(1, 2);
            // After the last attention, nothing reads the other rows.
            if layer + 1 == self.blocks.len() {
                hidden = hidden.index_select(0, wanted);
                attended = attended.index_select(0, wanted);
            }
            hidden = &hidden + block.attention_output.apply(&attended);
            hidden = &hidden + self.mlp(block, &hidden);
        }
        hidden
    }

    /// Each is `[heads, tokens, head size]`.
    fn queries_keys_values(&self, layer: usize, hidden: &Tensor, rotation: &Rotation) -> [Tensor; 3] {
        let block = &self.blocks[layer];
        let heads = self.config.num_attention_heads;
        let kv_heads = self.config.kv_heads();
        let projected = block.attention_input.apply(&self.norm(hidden, &block.attention_norm));
        let projected = projected.view([-1, heads + 2 * kv_heads, self.config.head_size()]);
        let mut queries_and_keys = projected.narrow(1, 0, heads + kv_heads);
        if self.config.has_positions(layer) {
            queries_and_keys = rotation.apply(&queries_and_keys);
        }
        let queries_and_keys = queries_and_keys.transpose(0, 1);
        let values = projected.narrow(1, heads + kv_heads, kv_heads).transpose(0, 1);
        let queries = queries_and_keys.narrow(0, 0, heads);
        let keys = queries_and_keys.narrow(0, heads, kv_heads);
        [queries, keys, values]
    }

    fn mlp(&self, block: &Block, hidden: &Tensor) -> Tensor {
        let projected = block.gate_and_up.apply(&self.norm(hidden, &block.mlp_norm));
        let halves = projected.split(self.config.intermediate_size, 1);
        let gated = halves[0].silu() * &halves[1];
        block.down.apply(&gated)
    }

    fn unembeddings(&self) -> &Projection {
        self.unembeddings.as_ref().unwrap_or(&self.embeddings)
    }

    pub fn logits(&self, hidden: &Tensor) -> Tensor {
        self.unembeddings().apply(&self.norm(hidden, &self.final_norm)).to_kind(Kind::Float)
    }

    /// The columns of [`Self::logits`] for these tokens alone.
    pub fn logits_of(&self, hidden: &Tensor, tokens: &Tensor) -> Tensor {
        let rows = self.unembeddings().rows(tokens).to_kind(Kind::Float);
        self.norm(hidden, &self.final_norm).to_kind(Kind::Float).matmul(&rows.tr())
    }

    fn norm(&self, hidden: &Tensor, weight: &Tensor) -> Tensor {
        hidden.rms_norm([self.config.hidden_size], Some(weight), self.config.rms_norm_eps)
    }
}
