//! The graph attention network of Veličković et al. (2018): eight heads, then one.

use tch::{Tensor, nn};

use super::{Agent, DROPOUT, Edges, HIDDEN_UNITS, Inputs, glorot};

const HEADS: i64 = 8;
const NEGATIVE_SLOPE: f64 = 0.2;

struct Layer {
    weight: Tensor,
    source_attention: Tensor,
    target_attention: Tensor,
    bias: Tensor,
}

impl Layer {
    fn new(path: &nn::Path, inputs: i64, heads: i64, units_a_head: i64) -> Self {
        Self {
            weight: glorot(path, "weight", [inputs, heads * units_a_head]),
            source_attention: glorot(path, "source_attention", [heads, units_a_head]),
            target_attention: glorot(path, "target_attention", [heads, units_a_head]),
            bias: path.zeros("bias", &[heads * units_a_head]),
        }
    }

    /// `projected` is the input times this layer's weight.
    fn attend(&self, projected: &Tensor, edges: &Edges, is_training: bool) -> Tensor {
        let by_head = projected.unflatten(1, self.source_attention.size());
        let score = |attention: &Tensor| (&by_head * attention).sum_dim_intlist(-1, false, None);
        let scores =
            edges.at_sources(&score(&self.source_attention)) + edges.at_targets(&score(&self.target_attention));
        let attention = edges.softmax(&scores.maximum(&(&scores * NEGATIVE_SLOPE)));
        edges.aggregate(&by_head, &attention.dropout(DROPOUT, is_training)).flatten(1, 2) + &self.bias
    }
}

pub(super) struct Gat([Layer; 2]);

impl Gat {
    pub fn new(path: &nn::Path, feature_count: i64, class_count: i64) -> Self {
        Self([
            Layer::new(&(path / 1), feature_count, HEADS, HIDDEN_UNITS / HEADS),
            Layer::new(&(path / 2), HIDDEN_UNITS, 1, class_count),
        ])
    }
}

impl Agent for Gat {
    fn logits(&self, Inputs { features, edges }: &Inputs, is_training: bool) -> Tensor {
        let [first, second] = &self.0;
        let hidden = first.attend(&features.times(&first.weight, is_training), edges, is_training);
        second.attend(&hidden.elu().dropout(DROPOUT, is_training).matmul(&second.weight), edges, is_training)
    }
}
