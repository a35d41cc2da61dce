//! The frozen language model, reading graph tokens: its logits for the classes, and its matching of texts to nodes.

use std::sync::Arc;

use tch::{Device, Kind, Tensor};

use super::prompts::{self, BEFORE_ANSWER, BEFORE_GRAPH_TOKENS, BEFORE_TEXT, MATCHING_INSTRUCTION, TEXT_TOKENS};
use crate::decoder::{FrozenDecoder, Prefix};
use crate::error::{ModelError, TrainingError};
use crate::gnn::job::{LanguageInput, TrainingJob};

/// A text is cut to this before it is tokenised.
const MAX_TEXT_WORDS: usize = 48;
const MAX_TEXT_BYTES: usize = 400;
/// The size of the words' embeddings is measured on this many tokens.
const MEASURED_TOKENS: usize = 4096;

/// What a prompt says of a node. Outside the ablation and a wrong match, both parts are of the same node.
pub(super) struct Prompt {
    /// The node whose neighbourhood gives the graph tokens.
    graph_node: usize,
    text: Vec<u32>,
}

/// The projector's weight and bias.
pub(super) type Projection<'a> = [&'a Tensor; 2];

pub(super) struct GraphLanguageModel {
    decoder: FrozenDecoder,
    input: Arc<LanguageInput>,
    /// By node: the graph encoder's outputs.
    pub embeddings: Tensor,
    neighbourhoods: Vec<Vec<i64>>,
    /// A typical value in the words' embeddings.
    unit: f64,
    matching_prefix: Prefix,
    task_prefix: Prefix,
    before_text: Tensor,
    before_answer: Tensor,
    class_tokens: Vec<u32>,
}

impl GraphLanguageModel {
    pub fn load(job: &TrainingJob, embeddings: Tensor, device: Device) -> Result<Self, ModelError> {
        let input = job.language.clone().ok_or(TrainingError::NoLanguageInput)?;
        if input.decoder.adapter.is_some() {
            return Err(TrainingError::DecoderIsAdapter.into());
        }
        let decoder = FrozenDecoder::load(&input.decoder, device)?;
        let classes = &job.graph.supervision.question.classes;
        let some_tokens: Vec<u32> = (0..decoder.vocabulary_size().min(MEASURED_TOKENS) as u32).collect();
        Ok(Self {
            neighbourhoods: prompts::neighbourhoods(&job.graph, job.seed),
            unit: decoder.embed(&some_tokens).square().mean(Kind::Float).sqrt().double_value(&[]),
            matching_prefix: decoder.prefix(MATCHING_INSTRUCTION, BEFORE_GRAPH_TOKENS)?,
            task_prefix: decoder.prefix(&prompts::task_instruction(classes), BEFORE_GRAPH_TOKENS)?,
            before_text: decoder.embed(&decoder.tokens(BEFORE_TEXT)?),
            before_answer: decoder.embed(&decoder.tokens(BEFORE_ANSWER)?),
            class_tokens: prompts::class_tokens(&decoder, classes)?,
            decoder,
            input,
            embeddings,
        })
    }

    pub fn token_width(&self) -> i64 {
        self.decoder.width()
    }

    pub fn revision(&self) -> &str {
        self.input.decoder.revision()
    }

    /// The nodes whose texts have a word.
    pub fn nodes_with_text(&self) -> Vec<usize> {
        (0..self.input.texts.len()).filter(|&node| self.input.texts[node].contains(char::is_alphabetic)).collect()
    }

    fn text_tokens(&self, node: usize) -> Result<Vec<u32>, ModelError> {
        let words = self.input.texts[node].split_whitespace().take(MAX_TEXT_WORDS);
        let text: String = words.flat_map(|word| [" ", word]).collect();
        self.decoder.tokens(&text[..text.floor_char_boundary(MAX_TEXT_BYTES)])
    }

    /// The mean embedding of the first words of a node's text, in the projector's units.
    pub fn mean_word(&self, node: usize) -> Result<Tensor, ModelError> {
        let tokens = self.text_tokens(node)?;
        let sum = self.decoder.embed(&tokens).sum_dim_intlist(0, false, Kind::Float);
        Ok(sum / (tokens.len().max(1) as f64 * self.unit))
    }

    pub fn prompt(&self, graph_node: usize, text_node: usize) -> Result<Prompt, ModelError> {
        let mut text = self.text_tokens(text_node)?;
        text.truncate(TEXT_TOKENS);
        Ok(Prompt { graph_node, text })
    }

    /// For each pair, four prompts: each node's graph tokens with its own text, and then with the other's.
    pub fn matching_prompts(&self, pairs: &[[usize; 2]]) -> Result<Vec<Prompt>, ModelError> {
        let combinations = pairs.iter().flat_map(|&[a, b]| [(a, a), (b, b), (a, b), (b, a)]);
        combinations.map(|(graph_node, text_node)| self.prompt(graph_node, text_node)).collect()
    }

    /// The prompt's graph tokens, and its text up to `text_length` tokens.
    fn embed(&self, [weight, bias]: Projection, prompt: &Prompt, text_length: usize) -> Tensor {
        let nodes = Tensor::from_slice(&self.neighbourhoods[prompt.graph_node]).to(self.embeddings.device());
        let graph_tokens = (self.embeddings.index_select(0, &nodes).matmul(weight) + bias) * self.unit;
        Tensor::cat(&[&graph_tokens, &self.before_text, &self.decoder.embed(&prompt.text[..text_length])], 0)
    }

    /// For each prompt, the logits of the classes' words as the answer, less their mean.
    pub fn class_logits(&self, projection: Projection, prompts: &[Prompt]) -> Tensor {
        let up_to_answer = |prompt: &Prompt| {
            let about_node = self.embed(projection, prompt, prompt.text.len());
            (Tensor::cat(&[&about_node, &self.before_answer], 0), 1)
        };
        let states = self.decoder.read(&self.task_prefix, &Vec::from_iter(prompts.iter().map(up_to_answer)));
        let logits = self.decoder.logits_of(&states, &self.class_tokens);
        &logits - logits.mean_dim(1, true, Kind::Float)
    }

    /// For each pair of [`Self::matching_prompts`], how much likelier the model finds its two texts in the right order
    /// than swapped, as a logarithm for each token.
    pub fn matching_margins(&self, projection: Projection, prompts: &[Prompt]) -> Tensor {
        let up_to_last_token =
            |prompt: &Prompt| (self.embed(projection, prompt, prompt.text.len().saturating_sub(1)), prompt.text.len());
        let states = self.decoder.read(&self.matching_prefix, &Vec::from_iter(prompts.iter().map(up_to_last_token)));
        let texts: Vec<u32> = prompts.iter().flat_map(|prompt| prompt.text.iter().copied()).collect();
        let texts = self.decoder.token_tensor(&texts).unsqueeze(1);
        let by_token = self.decoder.logits(&states).log_softmax(1, Kind::Float).gather(1, &texts, false);
        let lengths: Vec<i64> = prompts.iter().map(|prompt| prompt.text.len() as i64).collect();
        let by_prompt: Vec<Tensor> =
            by_token.split_with_sizes(lengths, 0).iter().map(|text| text.sum(Kind::Float)).collect();
        let by_order = Tensor::stack(&by_prompt, 0).view([-1, 2, 2]).sum_dim_intlist(2, false, Kind::Float);
        (by_order.select(1, 0) - by_order.select(1, 1)) / TEXT_TOKENS as f64
    }
}
