//! The graph attention network of Veličković et al. (2018): eight heads, then one.

use super::{HIDDEN_UNITS, Network};
use crate::gnn::TrainingGraph;
use crate::gnn::autograd::{Pass, Value};
use crate::gnn::inputs::Features;
use crate::gnn::kernels::Activation;
use crate::gnn::layers::HALF;
use crate::gnn::sparse::Rows;
use crate::gnn::weights::Weights;

pub(super) struct Gat {
    edges: Rows,
    /// Each has its projection, then the vectors that score a source and a target, and the bias.
    layers: [(Value, [Value; 3]); 2],
}

impl Gat {
    pub fn new(weights: &mut Weights, graph: &TrainingGraph, [inputs, outputs]: [i64; 2]) -> Self {
        let layers = [(inputs, HIDDEN_UNITS, 8), (HIDDEN_UNITS, outputs, 1)].map(|(inputs, outputs, heads)| {
            let (projection, bound) =
                (weights.glorot(&[inputs, outputs]), (6.0 / (heads + outputs / heads) as f64).sqrt());
            let [source, target] = [(); 2].map(|()| weights.uniform(&[outputs], bound));
            (projection, [source, target, weights.filled(&[outputs], 0.0)])
        });
        Self { edges: graph.normalised(weights.device).rows, layers }
    }
}

impl Network for Gat {
    fn encode(&self, pass: &Pass, features: &Features) -> Value {
        let [first, second] = &self.layers;
        let hidden = pass.additive_attention(&self.edges, pass.project(features, &first.0, None), &first.1, false);
        let hidden = pass.activate(hidden, Activation::Elu, pass.dropout(HALF));
        pass.additive_attention(&self.edges, pass.product(&hidden, &second.0), &second.1, true)
    }
}
