//! The Heterogeneous Graph Transformer (Hu et al., 2020) in two layers of eight heads. The graphs here have no
//! timestamps, so there is no temporal encoding.

use std::collections::{BTreeMap, BTreeSet};

use tch::{Device, Tensor};

use super::{HIDDEN_UNITS, Network};
use crate::gnn::TrainingGraph;
use crate::gnn::autograd::{Pass, Value};
use crate::gnn::inputs::Features;
use crate::gnn::kernels::{Activation, LANES};
use crate::gnn::layers::HALF;
use crate::gnn::sparse::SparseMatrix;
use crate::gnn::weights::Weights;

const HEADS: i64 = LANES as i64;

/// The graph by types. A relation is a source's type, an edge's type and a target's type, and they are in that order.
pub(super) struct TypedGraph {
    node_types: Tensor,
    nodes_by_type: Vec<Tensor>,
    /// Where each node is once they are grouped by type.
    places: Tensor,
    /// The nodes that send along each relation.
    senders: Vec<Tensor>,
    /// A row for each node, and a column for each sender of each relation.
    edges: SparseMatrix,
}

impl TypedGraph {
    pub fn new(graph: &TrainingGraph, device: Device) -> Self {
        let node_type = |node: u32| graph.node_types.index(node as usize);
        let sender = |(target, source, edge)| {
            ((node_type(source), graph.supervision.edge_types.index(edge), node_type(target)), source)
        };
        let columns: BTreeMap<_, u32> =
            graph.arcs().map(sender).collect::<BTreeSet<_>>().into_iter().zip(0..).collect();
        let mut senders: BTreeMap<_, Vec<i64>> = BTreeMap::new();
        columns.keys().for_each(|&(relation, source)| senders.entry(relation).or_default().push(source.into()));
        // A graph without edges still has weights for one relation.
        let senders = if senders.is_empty() { vec![vec![0]] } else { senders.into_values().collect() };
        let entries: Vec<_> = graph.arcs().map(|arc| (arc.0, columns[&sender(arc)], 1.0)).collect();
        let on_device = |nodes: &Vec<i64>| Tensor::from_slice(nodes).to(device);
        let nodes_by_type: Vec<Tensor> = graph.nodes_by_type().iter().map(on_device).collect();
        Self {
            node_types: on_device(&(0..graph.node_count as u32).map(|node| node_type(node) as i64).collect()),
            places: Tensor::cat(&nodes_by_type, 0).argsort(0, false),
            nodes_by_type,
            senders: senders.iter().map(on_device).collect(),
            edges: SparseMatrix::new([graph.node_count, columns.len().max(1)], entries.into_iter(), device).0,
        }
    }

    fn typed_linear(&self, pass: &Pass, input: &Value, [weight, bias]: &[Value; 2]) -> Value {
        pass.libtorch([input, weight, bias], |[input, weight, bias]| {
            let project = |rows: &Tensor, node_type| bias.get(node_type).addmm(rows, &weight.get(node_type));
            if self.nodes_by_type.len() == 1 {
                return project(input, 0);
            }
            let grouped = input.index_select(0, &Tensor::cat(&self.nodes_by_type, 0));
            let groups =
                grouped.split_with_sizes(self.nodes_by_type.iter().map(|nodes| nodes.size()[0]).collect::<Vec<_>>(), 0);
            Tensor::cat(
                &groups.iter().zip(0..).map(|(rows, node_type)| project(rows, node_type)).collect::<Vec<_>>(),
                0,
            )
            .index_select(0, &self.places)
        })
    }

    /// Each sender's row, times its relation's matrix for each head.
    fn along_relations(&self, input: &Tensor, matrices: &Tensor) -> Tensor {
        // One product with the heads' matrices interleaved is faster than eight small ones.
        let width = input.size()[1];
        let interleaved =
            matrices.permute([0, 2, 3, 1]).diag_embed(0, -2, -1).permute([0, 1, 3, 2, 4]).reshape([-1, width, width]);
        let sizes: Vec<i64> = self.senders.iter().map(|nodes| nodes.size()[0]).collect();
        let groups = input.index_select(0, &Tensor::cat(&self.senders, 0)).split_with_sizes(sizes, 0);
        Tensor::cat(
            &groups.iter().zip(interleaved.unbind(0)).map(|(rows, matrix)| rows.mm(&matrix)).collect::<Vec<_>>(),
            0,
        )
    }
}

pub(super) struct HgtLayer {
    /// By node type: for keys, queries, values and the output.
    projections: [[Value; 2]; 4],
    /// By relation and head: for keys, and for values.
    relations: [Value; 2],
    priors: Value,
    skips: Value,
}

impl HgtLayer {
    pub fn new(weights: &mut Weights, graph: &TypedGraph, width: i64) -> Self {
        let types = graph.nodes_by_type.len() as i64;
        let relations = graph.senders.len() as i64;
        Self {
            projections: [(); 4]
                .map(|()| [weights.glorot(&[types, width, width]), weights.filled(&[types, width], 0.0)]),
            relations: [(); 2].map(|()| weights.glorot(&[relations, HEADS, width / HEADS, width / HEADS])),
            priors: weights.filled(&[relations, HEADS], 1.0),
            skips: weights.filled(&[types], 1.0),
        }
    }

    pub fn apply(&self, pass: &Pass, graph: &TypedGraph, input: &Value) -> Value {
        let [keys, queries, values] = [0, 1, 2].map(|index| graph.typed_linear(pass, input, &self.projections[index]));
        let keys = pass.libtorch([&keys, &self.relations[0], &self.priors], |[keys, matrices, priors]| {
            let scales = priors.view([-1, HEADS, 1, 1]) / (matrices.size()[2] as f64).sqrt();
            graph.along_relations(keys, &(matrices * scales))
        });
        let values =
            pass.libtorch([&values, &self.relations[1]], |[values, matrices]| graph.along_relations(values, matrices));
        let gathered = pass.dot_attention(&graph.edges, [&queries, &keys, &values]);
        let update = graph.typed_linear(
            pass,
            &pass.libtorch([&gathered], |[gathered]| gathered.gelu("none")),
            &self.projections[3],
        );
        let update = pass.activate(update, Activation::Identity, pass.dropout(HALF));
        pass.libtorch([input, &update, &self.skips], |[input, update, skips]| {
            input.lerp_tensor(update, &skips.sigmoid().index_select(0, &graph.node_types).unsqueeze(1))
        })
    }
}

pub(super) struct Hgt {
    graph: TypedGraph,
    input: [Value; 2],
    layers: [(HgtLayer, [Value; 2]); 2],
    output: [Value; 2],
}

impl Hgt {
    pub fn new(weights: &mut Weights, graph: &TrainingGraph, [inputs, outputs]: [i64; 2]) -> Self {
        let graph = TypedGraph::new(graph, weights.device);
        Self {
            input: weights.linear(inputs, HIDDEN_UNITS),
            layers: [(); 2].map(|()| (HgtLayer::new(weights, &graph, HIDDEN_UNITS), weights.layer_norm(HIDDEN_UNITS))),
            output: weights.linear(HIDDEN_UNITS, outputs),
            graph,
        }
    }
}

impl Network for Hgt {
    fn encode(&self, pass: &Pass, features: &Features) -> Value {
        let projected =
            pass.libtorch([&pass.project(features, &self.input[0], Some(&self.input[1]))], |[rows]| rows.tanh());
        let mut hidden = pass.activate(projected, Activation::Identity, pass.dropout(HALF));
        for (layer, norm) in &self.layers {
            hidden = pass.layer_norm(&layer.apply(pass, &self.graph, &hidden), norm);
        }
        pass.linear(&hidden, &self.output[0], &self.output[1])
    }
}
