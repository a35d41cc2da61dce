//! GraphSAGE (Hamilton et al., 2017) in two layers, with the mean of all neighbours.

use super::{HIDDEN_UNITS, Network};
use crate::gnn::TrainingGraph;
use crate::gnn::autograd::{Pass, Value};
use crate::gnn::inputs::Features;
use crate::gnn::kernels::Activation;
use crate::gnn::layers::HALF;
use crate::gnn::sparse::SparseMatrix;
use crate::gnn::weights::Weights;

#[derive(Clone)]
pub(super) struct SageLayer {
    neighbours: [Value; 2],
    own: Value,
}

impl SageLayer {
    pub fn new(weights: &mut Weights, inputs: i64, outputs: i64) -> Self {
        Self { neighbours: weights.linear(inputs, outputs), own: weights.glorot(&[inputs, outputs]) }
    }

    /// A mean commutes with a projection, and the projected rows are the shorter ones.
    pub fn apply(&self, pass: &Pass, mean: &SparseMatrix, input: &Features) -> Value {
        let [weight, bias] = &self.neighbours;
        pass.aggregate(mean, &pass.project(input, weight, None), Some(bias), Some(pass.project(input, &self.own, None)))
    }
}

pub(super) struct GraphSage {
    mean: SparseMatrix,
    layers: [SageLayer; 2],
}

impl GraphSage {
    pub fn new(weights: &mut Weights, graph: &TrainingGraph, [inputs, outputs]: [i64; 2]) -> Self {
        let layers = [SageLayer::new(weights, inputs, HIDDEN_UNITS), SageLayer::new(weights, HIDDEN_UNITS, outputs)];
        Self { mean: graph.mean(weights.device), layers }
    }
}

impl Network for GraphSage {
    fn encode(&self, pass: &Pass, features: &Features) -> Value {
        let hidden =
            pass.activate(self.layers[0].apply(pass, &self.mean, features), Activation::Relu, pass.dropout(HALF));
        self.layers[1].apply(pass, &self.mean, &Features::Dense(hidden))
    }
}
