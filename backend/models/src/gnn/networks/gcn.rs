//! The graph convolutional network of Kipf and Welling (2017), in two layers.

use super::network::{HIDDEN_UNITS, Network, Widths};
use crate::cpu::Activation;
use crate::gnn::autograd::{Pass, Value};
use crate::gnn::features::Features;
use crate::gnn::graph::TrainingGraph;
use crate::gnn::weights::{Linear, Scope};
use crate::sparse::SparseMatrix;

pub(super) struct Gcn {
    layer1: Linear,
    layer2: Linear,
    edges: SparseMatrix,
}

impl Gcn {
    pub fn new(weights: &mut Scope, graph: &TrainingGraph, widths: Widths) -> Self {
        Self {
            layer1: weights.linear("layer1", widths.inputs, HIDDEN_UNITS),
            layer2: weights.linear("layer2", HIDDEN_UNITS, widths.outputs),
            edges: graph.normalised_adjacency(weights.device()),
        }
    }
}

impl Network for Gcn {
    fn encode(&self, pass: &Pass, features: &Features) -> Value {
        let mut hidden = pass.feature_product(features, &self.layer1.weight);
        hidden = pass.aggregate(&self.edges, &hidden, Some(&self.layer1.bias), None);
        hidden = pass.activate_with_dropout(hidden, Activation::Relu);
        hidden = pass.product(&hidden, &self.layer2.weight);
        pass.aggregate(&self.edges, &hidden, Some(&self.layer2.bias), None)
    }
}
