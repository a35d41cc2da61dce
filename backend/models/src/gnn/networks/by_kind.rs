//! The network for each kind of agent.

use graphmoot_core::dataset::{Answer, CaseId};
use graphmoot_core::gmagent::GnnKind;

use super::appnp::Appnp;
use super::gat::Gat;
use super::gcn::Gcn;
use super::graphsage::GraphSage;
use super::hgt::Hgt;
use super::hinormer::Hinormer;
use super::label_propagation::LabelPropagation;
use super::linear::linear_network;
use super::mlp::Mlp;
use super::network::{Network, Widths};
use super::revgnn::RevGnn;
use super::sehgnn::Sehgnn;
use crate::gnn::features::Features;
use crate::gnn::job::TrainingJob;
use crate::gnn::weights::Scope;

/// `outputs` is a multiple of eight. `labelled` are the nodes whose labels the network may use.
pub(in crate::gnn) fn build_network(
    job: &TrainingJob,
    labelled: &[(CaseId, Answer)],
    weights: &mut Scope,
    features: &Features,
    outputs: i64,
) -> Box<dyn Network> {
    let graph = &*job.graph;
    let widths = Widths { inputs: features.width(), outputs };
    match job.agent.kind {
        // TAPE is a GCN on each of its three kinds of features, and GraphGPT's graph encoder is one.
        GnnKind::Gcn | GnnKind::Tape | GnnKind::GraphGpt => Box::new(Gcn::new(weights, graph, widths)),
        GnnKind::Gat => Box::new(Gat::new(weights, graph, widths)),
        GnnKind::GraphSage => Box::new(GraphSage::new(weights, graph, widths)),
        GnnKind::RevGnn => Box::new(RevGnn::new(weights, graph, widths, job.revgnn_layers)),
        GnnKind::Hgt => Box::new(Hgt::new(weights, graph, widths, job.design.size)),
        GnnKind::Hinormer => Box::new(Hinormer::new(weights, graph, widths, job.design.size, job.seed)),
        GnnKind::Sehgnn => Box::new(Sehgnn::new(weights, graph, labelled, widths)),
        GnnKind::Appnp => Box::new(Appnp::new(weights, graph, widths)),
        GnnKind::Mlp => Box::new(Mlp::new(weights, widths)),
        GnnKind::Sgc | GnnKind::Logreg => linear_network(job.agent.kind, weights, graph, features, outputs),
        GnnKind::Lp => Box::new(LabelPropagation::new(graph, labelled, outputs, weights.device())),
    }
}
