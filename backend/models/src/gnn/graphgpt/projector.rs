//! The linear layer that turns graph embeddings into tokens. It is all that instruction tuning changes.

use tch::{Kind, Tensor};

use crate::gnn::autograd::Value;
use crate::gnn::networks::HIDDEN_UNITS;
use crate::gnn::weights::{Linear, Scope};

/// The penalty of the regression that it starts from, for each example.
const RIDGE: f64 = 0.1;
/// How much the tokens vary at first, beside the size of a word's embedding.
const INITIAL_SPREAD: f64 = 0.7;

pub(super) struct Projector {
    /// Its outputs are in units of a typical value in the words' embeddings.
    pub layer: Linear,
    /// Added to the logits of the classes' words, which the language model does not find equally likely.
    pub class_bias: Value,
}

impl Projector {
    pub fn new(mut weights: Scope, token_width: i64, class_count: usize) -> Self {
        Self {
            layer: weights.linear("projector", HIDDEN_UNITS, token_width),
            class_bias: weights.filled("class_bias", &[class_count as i64], 0.0),
        }
    }

    /// Starts from a ridge regression of the mean of a node's `words` on its graph embedding, so that a graph token
    /// resembles the words of its node. From a random start, graph matching would need many times more steps.
    pub fn start_from_words(&mut self, embeddings: &Tensor, words: &Tensor) {
        let mean = words.mean_dim(0, false, Kind::Float);
        let penalty = Tensor::eye(HIDDEN_UNITS, (Kind::Float, words.device())) * RIDGE * words.size()[0];
        let weight =
            (embeddings.tr().matmul(embeddings) + penalty).inverse().matmul(&embeddings.tr().matmul(&(words - &mean)));
        let spread = embeddings.matmul(&weight).square().mean(Kind::Float).sqrt().clamp_min(1e-6);
        self.layer.weight.tensor.copy_(&(weight / spread * INITIAL_SPREAD));
        self.layer.bias.tensor.copy_(&mean);
    }

    pub fn start_from(&mut self, other: &Linear) {
        self.layer.weight.tensor.copy_(&other.weight.tensor);
        self.layer.bias.tensor.copy_(&other.bias.tensor);
    }

    /// Scales its gradient to a length of 1. Through a deep frozen model, a few batches' are far longer than the rest.
    pub fn normalise_gradient(&self) {
        let weights = [&self.layer.weight, &self.layer.bias, &self.class_bias];
        let parts: Vec<_> = weights.iter().filter_map(|weight| Some((weight, weight.gradient.take()?))).collect();
        let squares = parts.iter().map(|(_, part)| part.square().sum(Kind::Double).double_value(&[]));
        let length = squares.sum::<f64>().sqrt().max(1e-12);
        for (weight, part) in parts {
            weight.gradient.add(|| part / length);
        }
    }
}
