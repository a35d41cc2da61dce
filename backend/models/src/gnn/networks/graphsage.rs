//! GraphSAGE (Hamilton et al., 2017) in two layers, with the mean of all neighbours.

use super::network::{HIDDEN_UNITS, Network, Widths};
use crate::cpu::Activation;
use crate::gnn::autograd::{Pass, Value};
use crate::gnn::features::Features;
use crate::gnn::graph::TrainingGraph;
use crate::gnn::weights::{Linear, Scope};
use crate::sparse::SparseMatrix;

#[derive(Clone)]
pub(super) struct SageLayer {
    neighbours: Linear,
    own: Value,
}

impl SageLayer {
    pub fn new(mut weights: Scope, inputs: i64, outputs: i64) -> Self {
        Self {
            neighbours: weights.linear("neighbours", inputs, outputs),
            own: weights.glorot("own.weight", &[inputs, outputs]),
        }
    }

    /// It projects before it takes the mean. The two commute, and the projected rows are the shorter ones.
    pub fn apply(&self, pass: &Pass, mean: &SparseMatrix, input: &Features) -> Value {
        let messages = pass.feature_product(input, &self.neighbours.weight);
        let own = pass.feature_product(input, &self.own);
        pass.aggregate(mean, &messages, Some(&self.neighbours.bias), Some(own))
    }
}

pub(super) struct GraphSage {
    layer1: SageLayer,
    layer2: SageLayer,
    mean: SparseMatrix,
}

impl GraphSage {
    pub fn new(weights: &mut Scope, graph: &TrainingGraph, widths: Widths) -> Self {
        Self {
            layer1: SageLayer::new(weights.scope("layer1"), widths.inputs, HIDDEN_UNITS),
            layer2: SageLayer::new(weights.scope("layer2"), HIDDEN_UNITS, widths.outputs),
            mean: graph.neighbour_mean(weights.device()),
        }
    }
}

impl Network for GraphSage {
    fn encode(&self, pass: &Pass, features: &Features) -> Value {
        let mut hidden = self.layer1.apply(pass, &self.mean, features);
        hidden = pass.activate_with_dropout(hidden, Activation::Relu);
        self.layer2.apply(pass, &self.mean, &Features::Dense(hidden))
    }
}
