//! APPNP (Gasteiger et al., 2019): a perceptron's outputs, spread by personalised PageRank.

use super::mlp::Mlp;
use super::network::{Network, Widths};
use crate::gnn::autograd::{Pass, Value};
use crate::gnn::features::Features;
use crate::gnn::graph::TrainingGraph;
use crate::gnn::weights::Scope;
use crate::sparse::SparseMatrix;

const STEPS: usize = 10;
/// The share of a node's own output that each step puts back.
const TELEPORT: f64 = 0.1;

pub(super) struct Appnp {
    edges: SparseMatrix,
    perceptron: Mlp,
}

impl Appnp {
    pub fn new(weights: &mut Scope, graph: &TrainingGraph, widths: Widths) -> Self {
        Self { edges: graph.normalised_adjacency(weights.device()), perceptron: Mlp::new(weights, widths) }
    }
}

impl Network for Appnp {
    fn encode(&self, pass: &Pass, features: &Features) -> Value {
        page_rank(pass, &self.edges, &self.perceptron.encode(pass, features))
    }
}

/// Spreads each node's row over the graph by personalised PageRank.
pub(super) fn page_rank(pass: &Pass, edges: &SparseMatrix, own: &Value) -> Value {
    let mut spread = own.clone();
    for _ in 0..STEPS {
        let received = pass.aggregate(edges, &spread, None, None);
        spread = pass.libtorch([&received, own], |[received, own]| received.lerp(own, TELEPORT));
    }
    spread
}
