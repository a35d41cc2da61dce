//! The Heterogeneous Graph Transformer (Hu et al., 2020) in layers of eight heads. The graphs here have no
//! timestamps, so there is no temporal encoding.

use std::collections::{BTreeMap, BTreeSet};

use graphmoot_core::gmagent::NetworkSize;
use tch::{Device, Tensor};

use super::network::{Network, Widths};
use crate::cpu::{Activation, LANES};
use crate::gnn::autograd::{Pass, Value};
use crate::gnn::features::Features;
use crate::gnn::graph::{DirectedEdge, TrainingGraph};
use crate::gnn::weights::{LayerNorm, Linear, Scope};
use crate::sparse::SparseMatrix;

const HEADS: i64 = LANES as i64;

/// A relation's weights are stored at its position in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Relation {
    source_type: usize,
    edge_type: usize,
    target_type: usize,
}

/// A node that sends along a relation. Its key and its value depend on both.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Sender {
    relation: Relation,
    node: u32,
}

impl Sender {
    fn of(arc: DirectedEdge, graph: &TrainingGraph) -> Self {
        let relation = Relation {
            source_type: graph.node_types.index(arc.source as usize),
            edge_type: graph.supervision.edge_types.index(arc.edge),
            target_type: graph.node_types.index(arc.target as usize),
        };
        Self { relation, node: arc.source }
    }
}

/// Nodes in groups, each of which has weights of its own.
struct NodeGroups {
    /// The groups end to end.
    nodes: Tensor,
    sizes: Vec<i64>,
}

impl NodeGroups {
    fn new(groups: &[Vec<i64>], device: Device) -> Self {
        let sizes = groups.iter().map(|group| group.len() as i64).collect();
        Self { nodes: Tensor::from_slice(&groups.concat()).to(device), sizes }
    }

    fn count(&self) -> i64 {
        self.sizes.len() as i64
    }

    /// Each group's rows of `input`.
    fn split(&self, input: &Tensor) -> Vec<Tensor> {
        input.index_select(0, &self.nodes).split_with_sizes(&self.sizes, 0)
    }
}

pub(super) struct TypedGraph {
    type_by_node: Tensor,
    nodes_by_type: NodeGroups,
    /// Where each node is in `nodes_by_type`.
    places: Tensor,
    senders_by_relation: NodeGroups,
    /// A row for each node, and a column for each sender.
    edges: SparseMatrix,
}

impl TypedGraph {
    pub fn new(graph: &TrainingGraph, device: Device) -> Self {
        let senders: BTreeSet<Sender> = graph.arcs().map(|arc| Sender::of(arc, graph)).collect();
        let mut by_relation: BTreeMap<Relation, Vec<i64>> = BTreeMap::new();
        for sender in &senders {
            by_relation.entry(sender.relation).or_default().push(sender.node.into());
        }
        let mut senders_by_relation: Vec<Vec<i64>> = by_relation.into_values().collect();
        if senders_by_relation.is_empty() {
            // A graph without edges still has weights for one relation.
            senders_by_relation.push(vec![0]);
        }
        let columns: BTreeMap<Sender, u32> = senders.into_iter().zip(0..).collect();
        let entries: Vec<_> = graph.arcs().map(|arc| (arc.target, columns[&Sender::of(arc, graph)], 1.0)).collect();
        let nodes_by_type = NodeGroups::new(&graph.nodes_by_type(), device);
        Self {
            type_by_node: graph.type_by_node(device),
            places: nodes_by_type.nodes.argsort(0, false),
            nodes_by_type,
            senders_by_relation: NodeGroups::new(&senders_by_relation, device),
            edges: SparseMatrix::new([graph.node_count, columns.len().max(1)], entries.iter().copied(), device),
        }
    }

    /// Applies to each node the layer of its type.
    fn typed_linear(&self, pass: &Pass, input: &Value, layers: &Linear) -> Value {
        pass.libtorch([input, &layers.weight, &layers.bias], |[input, weight, bias]| {
            let project = |rows: &Tensor, node_type| bias.get(node_type).addmm(rows, &weight.get(node_type));
            if self.nodes_by_type.count() == 1 {
                return project(input, 0);
            }
            let groups = self.nodes_by_type.split(input);
            let projected: Vec<Tensor> =
                groups.iter().zip(0..).map(|(rows, node_type)| project(rows, node_type)).collect();
            Tensor::cat(&projected, 0).index_select(0, &self.places)
        })
    }

    /// Each sender's row, times its relation's matrix for each head.
    fn along_relations(&self, input: &Tensor, matrices: &Tensor) -> Tensor {
        // One product with the heads' matrices interleaved is faster than eight small ones.
        let width = input.size()[1];
        let heads_on_diagonal = matrices.permute([0, 2, 3, 1]).diag_embed(0, -2, -1);
        let interleaved = heads_on_diagonal.permute([0, 1, 3, 2, 4]).reshape([-1, width, width]);
        let groups = self.senders_by_relation.split(input);
        let products: Vec<Tensor> =
            groups.iter().zip(interleaved.unbind(0)).map(|(rows, matrix)| rows.mm(&matrix)).collect();
        Tensor::cat(&products, 0)
    }
}

pub(super) struct HgtLayer {
    // These four hold a layer for each node type.
    key: Linear,
    query: Linear,
    value: Linear,
    output: Linear,
    // These two hold a matrix for each relation and head.
    key_relations: Value,
    value_relations: Value,
    /// Scales the attention of each relation and head.
    priors: Value,
    /// For each node type, the logit of the update's share in the output.
    skips: Value,
}

fn linear_by_type(mut weights: Scope, types: i64, width: i64) -> Linear {
    Linear {
        weight: weights.glorot("weight", &[types, width, width]),
        bias: weights.filled("bias", &[types, width], 0.0),
    }
}

impl HgtLayer {
    pub fn new(mut weights: Scope, graph: &TypedGraph, width: i64) -> Self {
        let types = graph.nodes_by_type.count();
        let relations = graph.senders_by_relation.count();
        let by_relation = [relations, HEADS, width / HEADS, width / HEADS];
        Self {
            key: linear_by_type(weights.scope("key"), types, width),
            query: linear_by_type(weights.scope("query"), types, width),
            value: linear_by_type(weights.scope("value"), types, width),
            output: linear_by_type(weights.scope("output"), types, width),
            key_relations: weights.glorot("key_relations", &by_relation),
            value_relations: weights.glorot("value_relations", &by_relation),
            priors: weights.filled("priors", &[relations, HEADS], 1.0),
            skips: weights.filled("skips", &[types], 1.0),
        }
    }

    pub fn apply(&self, pass: &Pass, graph: &TypedGraph, input: &Value) -> Value {
        let mut update = self.attend(pass, graph, input);
        update = pass.libtorch([&update], |[update]| update.gelu("none"));
        update = graph.typed_linear(pass, &update, &self.output);
        update = pass.activate_with_dropout(update, Activation::Identity);
        pass.libtorch([input, &update, &self.skips], |[input, update, skips]| {
            let shares = skips.sigmoid().index_select(0, &graph.type_by_node).unsqueeze(1);
            input.lerp_tensor(update, &shares)
        })
    }

    fn attend(&self, pass: &Pass, graph: &TypedGraph, input: &Value) -> Value {
        let mut keys = graph.typed_linear(pass, input, &self.key);
        let queries = graph.typed_linear(pass, input, &self.query);
        let mut values = graph.typed_linear(pass, input, &self.value);
        keys = pass.libtorch([&keys, &self.key_relations, &self.priors], |[keys, matrices, priors]| {
            let head_size = matrices.size()[2];
            let scales = priors.view([-1, HEADS, 1, 1]) / (head_size as f64).sqrt();
            graph.along_relations(keys, &(matrices * scales))
        });
        values = pass
            .libtorch([&values, &self.value_relations], |[values, matrices]| graph.along_relations(values, matrices));
        pass.dot_attention(&graph.edges, &queries, &keys, &values)
    }
}

pub(super) struct Hgt {
    input: Linear,
    layers: Vec<(HgtLayer, LayerNorm)>,
    output: Linear,
    graph: TypedGraph,
}

impl Hgt {
    pub fn new(weights: &mut Scope, graph: &TrainingGraph, widths: Widths, size: NetworkSize) -> Self {
        let graph = TypedGraph::new(graph, weights.device());
        let width = i64::from(size.width);
        let input = weights.linear("input", widths.inputs, width);
        let mut layers = Vec::new();
        for number in 1..=size.depth {
            let layer = HgtLayer::new(weights.scope(&format!("layer{number}")), &graph, width);
            layers.push((layer, weights.layer_norm(&format!("norm{number}"), width)));
        }
        Self { input, layers, output: weights.linear("output", width, widths.outputs), graph }
    }
}

impl Network for Hgt {
    fn encode(&self, pass: &Pass, features: &Features) -> Value {
        let mut hidden = pass.feature_linear(features, &self.input);
        hidden = pass.libtorch([&hidden], |[hidden]| hidden.tanh());
        hidden = pass.activate_with_dropout(hidden, Activation::Identity);
        for (layer, norm) in &self.layers {
            hidden = layer.apply(pass, &self.graph, &hidden);
            hidden = pass.layer_norm(&hidden, norm);
        }
        pass.linear(&hidden, &self.output)
    }
}
