//! The two linear agents: logistic regression on a node's own features, and a simple graph convolution (Wu et al.,
//! 2019), which first smooths the features over the graph by personalised PageRank.
//!
//! Each row is scaled to one length, so that hubs do not outweigh leaves. Dense features are smoothed and scaled once.
//! Sparse ones would become dense, so there the layer is applied first, which gives the same result.

use graphmoot_core::gmagent::GnnKind;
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
const NODES_AT_ONCE: usize = 1 << 16;

/// The edges that an agent of this kind smooths over.
fn edges_for(kind: GnnKind, graph: &TrainingGraph, device: Device) -> Option<SparseMatrix> {
    (kind == GnnKind::Sgc).then(|| graph.normalised_adjacency(device))
}

fn smoothed(pass: &Pass, edges: Option<&SparseMatrix>, rows: Value) -> Value {
    match edges {
        Some(edges) => page_rank(pass, edges, &rows),
        None => rows,
    }
}

/// A column with the factor for each node's smoothed row.
fn row_scales(edges: Option<&SparseMatrix>, features: &Features, device: Device) -> Tensor {
    let pass = Pass::inference(device == Device::Cpu);
    let directions = Tensor::randn([features.width(), DIRECTIONS], tch::kind::FLOAT_CPU).to(device);
    let projected = smoothed(&pass, edges, pass.feature_product(features, &Value::constant(directions)));
    let lengths = projected.tensor.square().mean_dim(1, true, Kind::Float).sqrt();
    lengths.clamp_min(1e-6).reciprocal() * ROW_LENGTH
}

/// The features as the agent's networks read them: for a linear agent, dense ones are smoothed and scaled.
pub(in crate::gnn) fn prepare_features(kind: GnnKind, graph: &TrainingGraph, features: Features) -> Features {
    let Features::Dense(matrix) = &features else { return features };
    if !kind.is_linear() {
        return features;
    }
    let device = matrix.tensor.device();
    let edges = edges_for(kind, graph, device);
    let scales = row_scales(edges.as_ref(), &features, device);
    // The kernels need whole lanes, which the features need not fill.
    let rows = smoothed(&Pass::inference(false), edges.as_ref(), matrix.clone());
    Features::Dense(Value::constant(rows.tensor * scales))
}

pub(super) fn linear_network(
    kind: GnnKind,
    weights: &mut Scope,
    graph: &TrainingGraph,
    features: &Features,
    outputs: i64,
) -> Box<dyn Network> {
    let device = weights.device();
    let mut layer = weights.scope("output");
    // From zero, a word that no labelled node has keeps no weight. A link's logit is a product, so it could not start.
    let shape = [features.width(), outputs];
    let weight =
        if graph.predicts_links() { layer.glorot("weight", &shape) } else { layer.filled("weight", &shape, 0.0) };
    let output = Linear { weight, bias: layer.filled("bias", &[outputs], 0.0) };
    match features {
        Features::Dense(matrix) => Box::new(OnDense { rows: matrix.clone(), output }),
        Features::Sparse { .. } => {
            let edges = edges_for(kind, graph, device);
            let scales = Value::constant(row_scales(edges.as_ref(), features, device));
            Box::new(OnSparse { edges, scales, output })
        }
    }
}

/// It works on only the nodes that are asked about, which makes an epoch on a few labels nearly free.
struct OnDense {
    rows: Value,
    output: Linear,
}

impl Network for OnDense {
    fn encode(&self, _pass: &Pass, _features: &Features) -> Value {
        self.rows.clone()
    }

    fn read_out(&self, pass: &Pass, encoded: &Value, nodes: &Tensor) -> Value {
        let rows = Value::constant(encoded.tensor.index_select(0, nodes));
        pass.linear(&rows, &self.output)
    }

    fn batch_size(&self) -> Option<usize> {
        Some(NODES_AT_ONCE)
    }

    fn output_bias(&self) -> Option<&Value> {
        Some(&self.output.bias)
    }
}

struct OnSparse {
    edges: Option<SparseMatrix>,
    scales: Value,
    output: Linear,
}

impl Network for OnSparse {
    fn encode(&self, pass: &Pass, features: &Features) -> Value {
        let hidden = smoothed(pass, self.edges.as_ref(), pass.feature_product(features, &self.output.weight));
        pass.libtorch([&hidden, &self.scales, &self.output.bias], |[hidden, scales, bias]| hidden * scales + bias)
    }

    fn output_bias(&self) -> Option<&Value> {
        Some(&self.output.bias)
    }
}
