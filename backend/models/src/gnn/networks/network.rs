//! What every network does.

use tch::Tensor;

use crate::gnn::autograd::{Pass, Value};
use crate::gnn::features::Features;
use crate::gnn::graph::TrainingGraph;

pub(in crate::gnn) const HIDDEN_UNITS: i64 = 64;

/// The widths of a network's first and last rows.
#[derive(Clone, Copy)]
pub(super) struct Widths {
    pub inputs: i64,
    /// A multiple of eight.
    pub outputs: i64,
}

pub(in crate::gnn) trait Network {
    /// One row for each node.
    fn encode(&self, pass: &Pass, features: &Features) -> Value;

    /// The outputs of some nodes, from what `encode` gave.
    fn read_out(&self, pass: &Pass, encoded: &Value, nodes: &Tensor) -> Value {
        pass.select_rows(encoded, nodes)
    }

    /// The most nodes to read out at once. A network with a `read_out` of its own must give one.
    fn batch_size(&self) -> Option<usize> {
        None
    }

    /// The bias that is added last to every node's outputs, for the linear networks.
    fn output_bias(&self) -> Option<&Value> {
        None
    }

    /// For each of the graph's arcs, the share of its target's attention that goes to its source.
    fn attention(&self, _pass: &Pass, _features: &Features, _graph: &TrainingGraph) -> Option<Tensor> {
        None
    }
}
