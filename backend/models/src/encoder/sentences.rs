//! Turns texts into embeddings.

use tch::{Device, Kind, Tensor};
use tokenizers::{Encoding, PaddingParams, Tokenizer, TruncationParams};

use super::bert::Bert;
use super::config::Config;
use crate::error::ModelError;
use crate::files::{Checkpoint, DownloadProgress, ModelFiles};

pub const SENTENCE_ENCODER: &str = "sentence-transformers/all-MiniLM-L6-v2";
/// The length that MiniLM is meant for. Its tokenizer.json says 128, which sentence-transformers overrides too.
const MAX_TOKENS: usize = 256;
/// Far more than 256 tokens hold, so that a huge text is not tokenised only to be cut.
const MAX_BYTES: usize = 16_000;

/// Finds or downloads a sentence encoder. `name` is a folder, or `owner/model` on the hub.
pub async fn fetch_encoder(name: &str, progress: DownloadProgress) -> Result<ModelFiles, ModelError> {
    ModelFiles::fetch(name, progress, Config::check).await
}

pub(crate) struct Encoder {
    tokenizer: Tokenizer,
    model: Bert,
    device: Device,
}

fn tokenizer_error(error: tokenizers::Error) -> ModelError {
    ModelError::EncoderTokenizer(error.into())
}

impl Encoder {
    pub fn load(files: &ModelFiles, device: Device) -> Result<Self, ModelError> {
        let config = Config::read(&files.folder)?;
        let mut tokenizer = Tokenizer::from_file(files.folder.join("tokenizer.json")).map_err(tokenizer_error)?;
        let truncation = TruncationParams { max_length: MAX_TOKENS, ..TruncationParams::default() };
        tokenizer.with_padding(Some(PaddingParams::default()));
        tokenizer.with_truncation(Some(truncation)).map_err(tokenizer_error)?;
        let mut weights = Checkpoint::open(&files.weights, device, Kind::Float)?;
        let model = Bert::load(&mut weights, &config)?;
        Ok(Self { tokenizer, model, device })
    }

    /// The texts are padded to the longest, so texts of like length go best together.
    pub fn embed(&self, texts: &[String]) -> Result<Vec<Vec<f32>>, ModelError> {
        let starts: Vec<&str> = texts.iter().map(|text| text[..text.floor_char_boundary(MAX_BYTES)].trim()).collect();
        let encodings = self.tokenizer.encode_batch(starts, true).map_err(tokenizer_error)?;
        let tokens = self.matrix_of(&encodings, Encoding::get_ids);
        let mask = self.matrix_of(&encodings, Encoding::get_attention_mask);
        let states = self.model.forward(&tokens, &mask);
        let sums = (states * mask.unsqueeze(2)).sum_dim_intlist(1, false, None);
        let lengths = sums.norm_scalaropt_dim(2, 1, true).clamp_min(1e-12);
        let embeddings = (sums / lengths).to(Device::Cpu);
        let width = embeddings.size()[1] as usize;
        let values = Vec::<f32>::try_from(embeddings.view(-1))?;
        Ok(values.chunks(width).map(<[f32]>::to_vec).collect())
    }

    /// A row for each text.
    fn matrix_of(&self, encodings: &[Encoding], row: fn(&Encoding) -> &[u32]) -> Tensor {
        let values: Vec<i64> = encodings.iter().flat_map(row).map(|&value| value.into()).collect();
        Tensor::from_slice(&values).view([encodings.len() as i64, -1]).to(self.device)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::files::read_json;
    use crate::testing::{device, fixture, gap, tolerance};

    #[derive(serde::Deserialize)]
    struct Reference {
        texts: Vec<String>,
        embeddings: Vec<Vec<f32>>,
    }

    /// The reference values come from sentence-transformers, by `tests/oracles/encoder_reference.py`.
    #[tokio::test]
    async fn minilm_gives_its_reference_embeddings_alone_and_in_a_batch() {
        let Reference { texts, embeddings } = read_json(&fixture("minilm.json")).unwrap();
        let files = fetch_encoder(SENTENCE_ENCODER, std::sync::Arc::new(|_, _| ())).await.unwrap();
        let encoder = Encoder::load(&files, device()).unwrap();
        let alone = texts.chunks(1).flat_map(|text| encoder.embed(text).unwrap()).collect();
        for found in [encoder.embed(&texts).unwrap(), alone] {
            let gap = gap(&Tensor::from_slice2(&found), &Tensor::from_slice2(&embeddings));
            assert!(gap < tolerance(1e-5), "the embeddings differ by up to {gap}");
        }
    }
}
