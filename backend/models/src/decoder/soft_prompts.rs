//! A frozen language model that reads prompts of embeddings, so that gradients reach whatever made them.
//!
//! The prompts of a pass lie end to end, and each attends to itself and to a shared prefix that is computed once.

use graphmoot_core::chat::{Author, Message};
use tch::{Device, Kind, Tensor};

use super::llama::{Llama, token_tensor};
use super::projection::Precision;
use super::vocabulary::Vocabulary;
use crate::error::ModelError;
use crate::files::ModelFiles;

pub(crate) struct FrozenDecoder {
    model: Llama,
    vocabulary: Vocabulary,
}

/// The start that prompts share.
pub(crate) struct Prefix {
    length: i64,
    /// For each layer, `[heads, tokens, head size]`.
    keys_and_values: Vec<[Tensor; 2]>,
}

fn attend(heads: [Tensor; 3], mask: Option<&Tensor>) -> Tensor {
    let [queries, keys, values] = heads.map(|heads| heads.unsqueeze(0));
    Tensor::scaled_dot_product_attention(&queries, &keys, &values, mask, 0.0, mask.is_none(), None, true)
}

/// For prompts of these `lengths`: each token's position, and whether it sees each token of the prefix and of them all.
fn positions_and_mask(prefix_length: i64, lengths: &[i64], device: Device) -> (Tensor, Tensor) {
    let positions: Vec<i64> = lengths.iter().flat_map(|length| prefix_length..prefix_length + length).collect();
    let owners = Tensor::repeat_interleave(&Tensor::from_slice(lengths), None);
    let sees_own_past = owners.unsqueeze(1).eq_tensor(&owners).tril(0);
    let sees_prefix = Tensor::ones([positions.len() as i64, prefix_length], (Kind::Bool, Device::Cpu));
    let mask = Tensor::cat(&[sees_prefix, sees_own_past], 1);
    (Tensor::from_slice(&positions).to_kind(Kind::Float).to(device), mask.to(device))
}

impl FrozenDecoder {
    pub fn load(files: &ModelFiles, device: Device) -> Result<Self, ModelError> {
        let model = Llama::load(files, device, Precision::for_tuning(device))?;
        let vocabulary = Vocabulary::load(&files.folder, &model.config)?;
        Ok(Self { model, vocabulary })
    }

    pub fn width(&self) -> i64 {
        self.model.config.hidden_size
    }

    pub fn vocabulary_size(&self) -> usize {
        self.model.config.vocab_size as usize
    }

    pub fn tokens(&self, text: &str) -> Result<Vec<u32>, ModelError> {
        Ok(self.vocabulary.encode_untrusted(text)?)
    }

    pub fn token_tensor(&self, tokens: &[u32]) -> Tensor {
        token_tensor(tokens, self.model.device())
    }

    /// A row for each token.
    pub fn embed(&self, tokens: &[u32]) -> Tensor {
        self.model.embed(&self.token_tensor(tokens)).to_kind(Kind::Float)
    }

    /// The user's `instruction` in the chat template, and then the start of the model's `reply`.
    pub fn prefix(&self, instruction: &str, reply: &str) -> Result<Prefix, ModelError> {
        let mut tokens = self.vocabulary.encode_prompt(&[Message::new(Author::User, instruction)], false)?;
        tokens.extend(self.tokens(reply)?);
        let length = tokens.len() as i64;
        let positions = Tensor::arange(length, (Kind::Float, self.model.device()));
        let mut keys_and_values = Vec::new();
        let keep_and_attend = |_layer, heads: [Tensor; 3]| {
            keys_and_values.push([heads[1].contiguous(), heads[2].contiguous()]);
            attend(heads, None)
        };
        let inputs = self.model.embed(&self.token_tensor(&tokens));
        let first_row = self.token_tensor(&[0]);
        drop(self.model.hidden_states(inputs, &positions, &first_row, keep_and_attend));
        Ok(Prefix { length, keys_and_values })
    }

    /// Each prompt is its embeddings and a count. Gives the states after that many of its last tokens, end to end.
    pub fn read(&self, prefix: &Prefix, prompts: &[(Tensor, usize)]) -> Tensor {
        let device = self.model.device();
        let rows: Vec<&Tensor> = prompts.iter().map(|(rows, _)| rows).collect();
        let lengths: Vec<i64> = rows.iter().map(|rows| rows.size()[0]).collect();
        let mut wanted = Vec::new();
        let mut end = 0;
        for (length, (_, count)) in lengths.iter().zip(prompts) {
            end += length;
            wanted.extend(end - *count as i64..end);
        }
        let (positions, mask) = positions_and_mask(prefix.length, &lengths, device);
        let attend_after_prefix = |layer: usize, [queries, keys, values]: [Tensor; 3]| {
            let [earlier_keys, earlier_values] = &prefix.keys_and_values[layer];
            let keys = Tensor::cat(&[earlier_keys, &keys], 1);
            let values = Tensor::cat(&[earlier_values, &values], 1);
            attend([queries, keys, values], Some(&mask))
        };
        let inputs = Tensor::cat(&rows, 0).to_kind(self.model.kind());
        self.model.hidden_states(inputs, &positions, &Tensor::from_slice(&wanted).to(device), attend_after_prefix)
    }

    /// For each of the `states`, the logits of the next token.
    pub fn logits(&self, states: &Tensor) -> Tensor {
        self.model.logits(states)
    }

    /// As [`Self::logits`], with a column for only these tokens.
    pub fn logits_of(&self, states: &Tensor, tokens: &[u32]) -> Tensor {
        self.model.logits_of(states, &self.token_tensor(tokens))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{fixture, gap};

    #[test]
    fn prompts_read_together_after_a_prefix_get_the_logits_that_each_gets_alone() {
        let files = ModelFiles::in_folder(&fixture("decoder/tiny-llama3")).unwrap();
        let decoder = FrozenDecoder::load(&files, Device::Cpu).unwrap();
        let prefix = decoder.prefix("sort these", "first").unwrap();
        let mut start = decoder.vocabulary.encode_prompt(&[Message::new(Author::User, "sort these")], false).unwrap();
        start.extend(decoder.tokens("first").unwrap());
        let endings: [(&[u32], usize); 3] = [(&[5, 9, 7], 1), (&[11], 1), (&[20, 21, 8, 30, 6], 3)];

        let states = decoder.read(&prefix, &endings.map(|(tokens, count)| (decoder.embed(tokens), count)));
        let alone = endings.map(|(tokens, count)| decoder.model.forward_uncached(&[&start, tokens].concat(), count));
        let alone = Tensor::cat(&alone, 0);
        assert!(gap(&decoder.logits(&states), &alone) < 1e-4);
        assert!(gap(&decoder.logits_of(&states, &[3, 4]), &alone.narrow(1, 3, 2)) < 1e-4);
    }
}
