//! A simple graph convolution (Wu et al., 2019): one linear layer on features that are smoothed over the graph.
//!
//! The smoothing is personalised PageRank, and each smoothed row is scaled to one length, so that hubs do not outweigh
//! leaves. Both steps are linear, so the layer is applied first and wide features are never made dense.

use tch::{Device, Kind, Tensor};

use super::appnp::page_rank;
use super::network::Network;
use crate::gnn::autograd::{Pass, Value};
use crate::gnn::features::Features;
use crate::gnn::graph::TrainingGraph;
use crate::gnn::weights::{Linear, Scope};
use crate::sparse::SparseMatrix;

const ROW_LENGTH: f64 = 4.0;
/// A row's length is measured along this many random directions, which gives it to within about 6%.
const DIRECTIONS: i64 = 128;

pub(super) struct Sgc {
    edges: SparseMatrix,
    /// A column with the factor for each node's smoothed row.
    scales: Value,
    output: Linear,
}

impl Sgc {
    pub fn new(weights: &mut Scope, graph: &TrainingGraph, features: &Features, outputs: i64) -> Self {
        let edges = graph.normalised_adjacency(weights.device());
        let lengths = smoothed_row_lengths(&edges, features, weights.device());
        let scales = Value::constant(lengths.clamp_min(1e-6).reciprocal() * ROW_LENGTH);
        Self { edges, scales, output: weights.linear("output", features.width(), outputs) }
    }
}

fn smoothed_row_lengths(edges: &SparseMatrix, features: &Features, device: Device) -> Tensor {
    let pass = Pass::inference(device == Device::Cpu);
    let directions = Tensor::randn([features.width(), DIRECTIONS], tch::kind::FLOAT_CPU).to(device);
    let smoothed = page_rank(&pass, edges, &pass.feature_product(features, &Value::constant(directions)));
    smoothed.tensor.square().mean_dim(1, true, Kind::Float).sqrt()
}

impl Network for Sgc {
    fn encode(&self, pass: &Pass, features: &Features) -> Value {
        let mut hidden = pass.feature_product(features, &self.output.weight);
        hidden = page_rank(pass, &self.edges, &hidden);
        pass.libtorch([&hidden, &self.scales, &self.output.bias], |[smoothed, scales, bias]| smoothed * scales + bias)
    }
}
