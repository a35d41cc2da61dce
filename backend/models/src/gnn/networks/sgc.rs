//! A simple graph convolution (Wu et al., 2019): one linear layer on features that are smoothed over the graph.
//!
//! The smoothing is personalised PageRank, and each smoothed row is scaled to one length, so that hubs do not outweigh
//! leaves. Both steps are linear, so the layer is applied first and wide features are never made dense.

use tch::{Kind, Tensor};

use super::Network;
use super::appnp::page_rank;
use crate::gnn::TrainingGraph;
use crate::gnn::autograd::{Pass, Value};
use crate::gnn::inputs::Features;
use crate::gnn::sparse::SparseMatrix;
use crate::gnn::weights::Weights;

const ROW_LENGTH: f64 = 4.0;
/// A row's length is measured along this many random directions, which gives it to within about 6%.
const DIRECTIONS: i64 = 128;

pub(super) struct Sgc {
    edges: SparseMatrix,
    /// A column with the factor for each node's smoothed row.
    scales: Value,
    layer: [Value; 2],
}

impl Sgc {
    pub fn new(weights: &mut Weights, graph: &TrainingGraph, features: &Features, outputs: i64) -> Self {
        let edges = graph.normalised(weights.device);
        let pass = Pass::inference(weights.device == tch::Device::Cpu);
        let directions = Tensor::randn([features.width(), DIRECTIONS], tch::kind::FLOAT_CPU).to(weights.device);
        let smoothed = page_rank(&pass, &edges, &pass.project(features, &Value::constant(directions), None));
        let lengths = smoothed.tensor.square().mean_dim(1, true, Kind::Float).sqrt();
        let scales = Value::constant(lengths.clamp_min(1e-6).reciprocal() * ROW_LENGTH);
        Self { edges, scales, layer: weights.linear(features.width(), outputs) }
    }
}

impl Network for Sgc {
    fn encode(&self, pass: &Pass, features: &Features) -> Value {
        let [weight, bias] = &self.layer;
        let smoothed = page_rank(pass, &self.edges, &pass.project(features, weight, None));
        pass.libtorch([&smoothed, &self.scales, bias], |[smoothed, scales, bias]| smoothed * scales + bias)
    }
}
