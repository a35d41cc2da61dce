//! APPNP (Gasteiger et al., 2019): a perceptron's outputs, spread by personalised PageRank.

use super::Network;
use super::mlp::Mlp;
use crate::gnn::TrainingGraph;
use crate::gnn::autograd::{Pass, Value};
use crate::gnn::inputs::Features;
use crate::gnn::sparse::SparseMatrix;
use crate::gnn::weights::Weights;

const STEPS: usize = 10;
/// The share of a node's own output that each step puts back.
const TELEPORT: f64 = 0.1;

pub(super) struct Appnp {
    edges: SparseMatrix,
    perceptron: Mlp,
}

impl Appnp {
    pub fn new(weights: &mut Weights, graph: &TrainingGraph, sizes: [i64; 2]) -> Self {
        Self { edges: graph.normalised(weights.device), perceptron: Mlp::new(weights, sizes) }
    }
}

impl Network for Appnp {
    fn encode(&self, pass: &Pass, features: &Features) -> Value {
        page_rank(pass, &self.edges, &self.perceptron.encode(pass, features))
    }
}

/// Spreads each node's row over the graph by personalised PageRank.
pub(super) fn page_rank(pass: &Pass, edges: &SparseMatrix, own: &Value) -> Value {
    (0..STEPS).fold(own.clone(), |spread, _| {
        let received = pass.aggregate(edges, &spread, None, None);
        pass.libtorch([&received, own], |[received, own]| received.lerp(own, TELEPORT))
    })
}
