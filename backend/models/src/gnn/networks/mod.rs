//! The networks, a file each.

mod appnp;
mod gat;
mod gcn;
mod graphsage;
mod hgt;
mod hinormer;
mod mlp;
#[cfg(test)]
mod reference_tests;
mod revgnn;
mod sgc;

use graphmoot_core::gmagent::GnnKind;
use tch::Tensor;

use super::autograd::{Pass, Value};
use super::inputs::Features;
use super::weights::Weights;
use super::{TrainingGraph, TrainingJob};

pub(super) const HIDDEN_UNITS: i64 = 64;

pub(super) trait Network {
    /// One row for each node.
    fn encode(&self, pass: &Pass, features: &Features) -> Value;

    /// The outputs of some nodes, from what `encode` gave.
    fn read_out(&self, pass: &Pass, encoded: &Value, nodes: &Tensor) -> Value {
        pass.select(encoded, nodes)
    }

    /// For each of the graph's arcs, the share of its target's attention that goes to its source.
    fn attention(&self, _pass: &Pass, _features: &Features, _graph: &TrainingGraph) -> Option<Tensor> {
        None
    }

    /// The most nodes to read out at once, for a network with a `read_out` of its own.
    fn batch_size(&self) -> Option<usize> {
        None
    }
}

/// `outputs` is a multiple of eight.
pub(super) fn build(job: &TrainingJob, weights: &mut Weights, features: &Features, outputs: i64) -> Box<dyn Network> {
    let graph = &*job.graph;
    let sizes = [features.width(), outputs];
    match job.agent.kind {
        // TAPE is a GCN on each of its three kinds of features.
        GnnKind::Gcn | GnnKind::Tape => Box::new(gcn::Gcn::new(weights, graph, sizes)),
        GnnKind::Gat => Box::new(gat::Gat::new(weights, graph, sizes)),
        GnnKind::GraphSage => Box::new(graphsage::GraphSage::new(weights, graph, sizes)),
        GnnKind::RevGnn => Box::new(revgnn::RevGnn::new(weights, graph, sizes, job.revgnn_layers)),
        GnnKind::Hgt => Box::new(hgt::Hgt::new(weights, graph, sizes)),
        GnnKind::Hinormer => Box::new(hinormer::Hinormer::new(weights, graph, sizes, job.seed)),
        GnnKind::Appnp => Box::new(appnp::Appnp::new(weights, graph, sizes)),
        GnnKind::Mlp => Box::new(mlp::Mlp::new(weights, sizes)),
        GnnKind::Sgc => Box::new(sgc::Sgc::new(weights, graph, features, outputs)),
    }
}
