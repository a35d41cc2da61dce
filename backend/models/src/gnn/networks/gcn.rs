//! The graph convolutional network of Kipf and Welling (2017), in two layers.

use super::{HIDDEN_UNITS, Network};
use crate::gnn::TrainingGraph;
use crate::gnn::autograd::{Pass, Value};
use crate::gnn::inputs::Features;
use crate::gnn::kernels::Activation;
use crate::gnn::layers::HALF;
use crate::gnn::sparse::SparseMatrix;
use crate::gnn::weights::Weights;

pub(super) struct Gcn {
    edges: SparseMatrix,
    layers: [[Value; 2]; 2],
}

impl Gcn {
    pub fn new(weights: &mut Weights, graph: &TrainingGraph, [inputs, outputs]: [i64; 2]) -> Self {
        let layers = [weights.linear(inputs, HIDDEN_UNITS), weights.linear(HIDDEN_UNITS, outputs)];
        Self { edges: graph.normalised(weights.device), layers }
    }
}

impl Network for Gcn {
    fn encode(&self, pass: &Pass, features: &Features) -> Value {
        let [[first, first_bias], [second, second_bias]] = &self.layers;
        let hidden = pass.aggregate(&self.edges, &pass.project(features, first, None), Some(first_bias), None);
        let hidden = pass.activate(hidden, Activation::Relu, pass.dropout(HALF));
        pass.aggregate(&self.edges, &pass.product(&hidden, second), Some(second_bias), None)
    }
}
