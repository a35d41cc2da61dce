//! What training each kind of network takes on a CPU.
//!
//! The figures are fitted to runs on random graphs of 60,000 nodes, in which the edges, the classes and the features
//! were varied in turn. A change to a network or a kernel calls for new ones; `./dev bench limits` checks some of them.

use graphmoot_core::gmagent::{GnnKind, NetworkSize};

use super::graph_size::GraphSize;

const HIDDEN_UNITS: f64 = 64.0;
/// RevGNN was measured with this many. Its time grows with them, and its memory does not.
const MEASURED_REVGNN_LAYERS: f64 = 3.0;

/// SeHGNN's time was measured on IMDB, which has this many. It tells at most twice as many apart.
const MEASURED_NODE_TYPES: f64 = 4.0;
/// What trying all sizes multiplies the memory and the time by.
const SIZES_MEMORY_FACTOR: f64 = 4.0;
const SIZES_TIME_FACTOR: f64 = 3.0;
/// GraphGPT's default language model in 32 bits, with one step's activations.
const DECODER_BYTES: f64 = 1.1e9;
/// With that model: its tuning and its ablation together, and predicting one node.
const GRAPHGPT_TUNING_NANOSECONDS: f64 = 180e9;
const GRAPHGPT_NODE_NANOSECONDS: f64 = 50e6;

#[derive(Clone, Copy)]
enum Resource {
    Memory,
    Time,
}

/// An amount for each node, for each edge, and for each of a node's outputs.
pub struct Rates {
    kind: GnnKind,
    resource: Resource,
    node: f64,
    edge: f64,
    output: f64,
}

impl Rates {
    pub fn on(&self, size: &GraphSize) -> f64 {
        let network = size.nodes * (self.node + self.output * size.outputs) + size.edges * self.edge;
        network * self.factor(size) + self.for_decoder(size)
    }

    fn factor(&self, size: &GraphSize) -> f64 {
        let tries_sizes = size.tries_sizes && NetworkSize::varies_for(self.kind);
        match (self.kind, self.resource) {
            (GnnKind::Sehgnn, _) => (size.node_types / MEASURED_NODE_TYPES).clamp(1.0, 2.0),
            (_, Resource::Memory) if tries_sizes => SIZES_MEMORY_FACTOR,
            (_, Resource::Time) if tries_sizes => SIZES_TIME_FACTOR,
            _ => 1.0,
        }
    }

    /// GraphGPT's language model works once and not in each epoch, so its time is spread over the epochs.
    fn for_decoder(&self, size: &GraphSize) -> f64 {
        let nanoseconds = GRAPHGPT_TUNING_NANOSECONDS + GRAPHGPT_NODE_NANOSECONDS * size.predicted_cases;
        match (self.kind, self.resource) {
            (GnnKind::GraphGpt, Resource::Memory) => size.decoder_scale * DECODER_BYTES,
            (GnnKind::GraphGpt, Resource::Time) => size.decoder_scale * nanoseconds / (size.max_epochs * size.fits),
            _ => 0.0,
        }
    }
}

/// At the peak, beside the features and the weights.
pub fn bytes(kind: GnnKind) -> Rates {
    let (node, edge, output) = match kind {
        GnnKind::Mlp => (1100.0, 8.0, 12.0),
        GnnKind::Gcn => (1100.0, 24.0, 12.0),
        // Most of an edge's share is for the attention that the explorer shows.
        GnnKind::Gat => (1100.0, 600.0, 12.0),
        GnnKind::GraphSage => (1550.0, 40.0, 12.0),
        // These two keep the outputs of all ten steps of PageRank.
        GnnKind::Appnp => (900.0, 26.0, 90.0),
        GnnKind::Sgc => (1750.0, 26.0, 84.0),
        // Not measured: these two are taken to need as much as the MLP and the SGC.
        GnnKind::Logreg => (1100.0, 8.0, 12.0),
        GnnKind::Lp => (1750.0, 26.0, 84.0),
        GnnKind::RevGnn => (1750.0, 40.0, 12.0),
        GnnKind::Hgt => (9300.0, 48.0, 4.0),
        GnnKind::Hinormer => (2500.0, 24.0, 12.0),
        // Not measured: three GCNs, and each node's explanation with its embedding.
        GnnKind::Tape => (12_000.0, 72.0, 36.0),
        // Not measured: about twenty rows of hidden units for each node.
        GnnKind::Sehgnn => (5000.0, 60.0, 60.0),
        // Not measured: a GCN, and each neighbourhood's mean embedding.
        GnnKind::GraphGpt => (3200.0, 40.0, 24.0),
    };
    Rates { kind, resource: Resource::Memory, node, edge, output }
}

/// For one epoch with its validation, on one core.
pub fn nanoseconds(kind: GnnKind, revgnn_layers: usize) -> Rates {
    let depth = revgnn_layers as f64 / MEASURED_REVGNN_LAYERS;
    let (node, edge, output) = match kind {
        GnnKind::Mlp | GnnKind::Logreg => (650.0, 0.0, 15.0),
        GnnKind::Gcn => (450.0, 160.0, 31.0),
        GnnKind::Gat => (1150.0, 620.0, 30.0),
        GnnKind::GraphSage => (1450.0, 130.0, 36.0),
        GnnKind::Appnp => (300.0, 250.0, 320.0),
        GnnKind::Sgc | GnnKind::Lp => (300.0, 120.0, 340.0),
        GnnKind::RevGnn => (16_800.0 * depth, 220.0 * depth, 38.0),
        GnnKind::Hgt => (34_000.0, 2400.0, 60.0),
        GnnKind::Hinormer => (20_000.0, 270.0, 15.0),
        GnnKind::Tape => (5000.0, 480.0, 93.0),
        GnnKind::Sehgnn => (4500.0, 400.0, 60.0),
        GnnKind::GraphGpt => (450.0, 160.0, 0.0),
    };
    Rates { kind, resource: Resource::Time, node, edge, output }
}

/// The first layer's weights for each column of the features. No other layer grows with the graph.
pub fn weights_a_column(kind: GnnKind, size: &GraphSize) -> f64 {
    match kind {
        GnnKind::GraphSage => 2.0 * HIDDEN_UNITS,
        GnnKind::Sgc | GnnKind::Logreg => size.outputs,
        GnnKind::Lp => 0.0,
        _ if size.tries_sizes && NetworkSize::varies_for(kind) => {
            NetworkSize::CANDIDATES.iter().map(|candidate| f64::from(candidate.width)).sum()
        }
        _ => HIDDEN_UNITS,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::runs::analysis::estimate::tests::size;

    #[test]
    fn graphgpts_language_model_counts_once_whatever_the_epochs() {
        let cora = |max_epochs| GraphSize {
            predicted_cases: 2708.0,
            decoder_scale: 1.0,
            max_epochs,
            ..size(2708.0, 5278.0, 7.0)
        };
        for max_epochs in [120.0, 1000.0] {
            let seconds = nanoseconds(GnnKind::GraphGpt, 3).on(&cora(max_epochs)) * max_epochs / 1e9;
            assert!((300.0..330.0).contains(&seconds), "{seconds}");
        }
        assert!(bytes(GnnKind::GraphGpt).on(&cora(200.0)) > 1e9);
        assert!(bytes(GnnKind::Gcn).on(&cora(200.0)) < 1e8);
    }

    #[test]
    fn only_the_networks_whose_size_is_chosen_cost_more_for_it() {
        let plain = size(20e3, 40e3, 8.0);
        let trying = GraphSize { tries_sizes: true, ..size(20e3, 40e3, 8.0) };
        let costs_more = |kind| nanoseconds(kind, 3).on(&trying) > 2.0 * nanoseconds(kind, 3).on(&plain);
        assert_eq!([GnnKind::Hgt, GnnKind::Hinormer, GnnKind::Gcn].map(costs_more), [true, true, false]);
    }
}
