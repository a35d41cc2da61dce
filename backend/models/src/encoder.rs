//! A sentence encoder: BERT, the mean over its tokens, and a length of 1, as sentence-transformers has MiniLM.

use std::path::Path;

use serde::Deserialize;
use tch::{Device, Kind, Tensor};
use tokenizers::{PaddingParams, Tokenizer, TruncationParams};

use crate::checkpoint::{Checkpoint, Linear};
use crate::hub::read_json;
use crate::{ModelError, ModelFiles};

/// The length that MiniLM is meant for. Its tokenizer.json says 128, which sentence-transformers overrides too.
const MAX_TOKENS: usize = 256;
/// Far more than 256 tokens hold, so that a huge text is not tokenised only to be cut.
const MAX_BYTES: usize = 16_000;

#[derive(Deserialize)]
struct Config {
    model_type: String,
    vocab_size: i64,
    hidden_size: i64,
    intermediate_size: i64,
    num_hidden_layers: usize,
    num_attention_heads: i64,
    max_position_embeddings: i64,
    type_vocab_size: i64,
    layer_norm_eps: f64,
}

impl Config {
    fn read(folder: &Path) -> Result<Self, ModelError> {
        match read_json::<Self>(&folder.join("config.json"))? {
            config if config.model_type == "bert" => Ok(config),
            config => Err(ModelError::Unusable(format!(
                "a sentence encoder must be a BERT, and this is {}",
                config.model_type
            ))),
        }
    }
}

pub(crate) fn check_config(folder: &Path) -> Result<(), ModelError> {
    Config::read(folder).map(drop)
}

struct Block {
    /// Queries, keys and values in one product.
    projections: Linear,
    attention_output: Linear,
    up: Linear,
    down: Linear,
    /// After the attention, and after the block.
    norms: [[Tensor; 2]; 2],
}

pub(crate) struct Encoder {
    config: Config,
    tokenizer: Tokenizer,
    words: Tensor,
    /// With the first segment's embedding added.
    positions: Tensor,
    norm: [Tensor; 2],
    blocks: Vec<Block>,
}

fn unusable(error: tokenizers::Error) -> ModelError {
    ModelError::Unusable(format!("the sentence encoder's tokenizer failed: {error}"))
}

impl Encoder {
    pub fn load(files: &ModelFiles, device: Device) -> Result<Self, ModelError> {
        let config = Config::read(&files.folder)?;
        let mut tokenizer = Tokenizer::from_file(files.folder.join("tokenizer.json")).map_err(unusable)?;
        let truncation = TruncationParams { max_length: MAX_TOKENS, ..TruncationParams::default() };
        tokenizer.with_padding(Some(PaddingParams::default())).with_truncation(Some(truncation)).map_err(unusable)?;
        let mut weights = Checkpoint::read(&files.weights, device, Kind::Float)?;
        let hidden = config.hidden_size;
        let inner = config.intermediate_size;
        let norm = |weights: &mut Checkpoint, prefix: &str| {
            let [scale, shift] =
                ["weight", "bias"].map(|part| weights.take(&format!("{prefix}.LayerNorm.{part}"), &[hidden]));
            Ok::<_, ModelError>([scale?, shift?])
        };
        let block = |layer: usize| {
            let layer = format!("encoder.layer.{layer}");
            let attended = format!("{layer}.attention.output");
            Ok(Block {
                projections: weights.linear(
                    &format!("{layer}.attention.self"),
                    hidden,
                    &["query", "key", "value"].map(|name| (name, hidden)),
                )?,
                attention_output: weights.linear(&attended, hidden, &[("dense", hidden)])?,
                up: weights.linear(&layer, hidden, &[("intermediate.dense", inner)])?,
                down: weights.linear(&layer, inner, &[("output.dense", hidden)])?,
                norms: [norm(&mut weights, &attended)?, norm(&mut weights, &format!("{layer}.output"))?],
            })
        };
        let blocks = (0..config.num_hidden_layers).map(block).collect::<Result<_, ModelError>>()?;
        let mut table =
            |name: &str, rows: i64| weights.take(&format!("embeddings.{name}_embeddings.weight"), &[rows, hidden]);
        let positions =
            table("position", config.max_position_embeddings)? + table("token_type", config.type_vocab_size)?.get(0);
        Ok(Self {
            words: table("word", config.vocab_size)?,
            norm: norm(&mut weights, "embeddings")?,
            positions,
            blocks,
            tokenizer,
            config,
        })
    }

    /// The texts are padded to the longest, so texts of like length go best together.
    pub fn embed(&self, texts: &[String]) -> Result<Vec<Vec<f32>>, ModelError> {
        let starts: Vec<&str> = texts.iter().map(|text| text[..text.floor_char_boundary(MAX_BYTES)].trim()).collect();
        let encodings = self.tokenizer.encode_batch(starts, true).map_err(unusable)?;
        let [tokens, mask] = [tokenizers::Encoding::get_ids, tokenizers::Encoding::get_attention_mask].map(|part| {
            let values: Vec<i64> = encodings.iter().flat_map(part).map(|&value| value.into()).collect();
            Tensor::from_slice(&values).view([texts.len() as i64, -1]).to(self.words.device())
        });
        let normalised = |rows: Tensor, [scale, shift]: &[Tensor; 2]| {
            rows.layer_norm([self.config.hidden_size], Some(scale), Some(shift), self.config.layer_norm_eps, false)
        };
        let embedded =
            Tensor::embedding(&self.words, &tokens, -1, false, false) + self.positions.narrow(0, 0, tokens.size()[1]);
        let mut hidden = normalised(embedded, &self.norm);
        let is_token = mask.ne(0).unsqueeze(1).unsqueeze(1);
        for block in &self.blocks {
            let by_head = block
                .projections
                .apply(&hidden)
                .unflatten(2, [3, self.config.num_attention_heads, -1])
                .permute([2, 0, 3, 1, 4]);
            let [queries, keys, values] = [0, 1, 2].map(|part| by_head.get(part));
            let attended = Tensor::scaled_dot_product_attention(
                &queries,
                &keys,
                &values,
                Some(&is_token),
                0.0,
                false,
                None,
                false,
            );
            hidden = normalised(
                block.attention_output.apply(&attended.transpose(1, 2).flatten(2, 3)) + hidden,
                &block.norms[0],
            );
            hidden = normalised(block.down.apply(&block.up.apply(&hidden).gelu_("none")) + hidden, &block.norms[1]);
        }
        let sums = (hidden * mask.unsqueeze(2)).sum_dim_intlist(1, false, None);
        let unit = &sums / sums.norm_scalaropt_dim(2, 1, true).clamp_min(1e-12);
        let flat = Vec::<f32>::try_from(unit.to(Device::Cpu).view(-1))?;
        Ok(flat.chunks(self.config.hidden_size as usize).map(<[f32]>::to_vec).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Deserialize)]
    struct Reference {
        texts: Vec<String>,
        embeddings: Vec<Vec<f32>>,
    }

    /// The reference values come from sentence-transformers, by `tests/oracles/encoder_reference.py`.
    #[test]
    fn minilm_gives_its_reference_embeddings_alone_and_in_a_batch() {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/fixtures/minilm.json");
        let Reference { texts, embeddings } = read_json(&path).unwrap();
        let fetching = ModelFiles::fetch_encoder(crate::SENTENCE_ENCODER, std::sync::Arc::new(|_, _| ()));
        let encoder =
            Encoder::load(&tokio::runtime::Runtime::new().unwrap().block_on(fetching).unwrap(), Device::Cpu).unwrap();
        let alone = texts.chunks(1).flat_map(|text| encoder.embed(text).unwrap()).collect();
        for found in [encoder.embed(&texts).unwrap(), alone] {
            let gap = (Tensor::from_slice2(&found) - Tensor::from_slice2(&embeddings)).abs().max().double_value(&[]);
            assert!(gap < 1e-5, "{gap}");
        }
    }
}
