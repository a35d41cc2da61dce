//! HINormer (Mao et al., 2023): a transformer over a sample of each node's surroundings. Propagation encodes local
//! structure, a small network the types nearby, and attention is GATv2's with a bias from those types.

use graphmoot_core::gmagent::NetworkSize;
use graphmoot_core::random::{Purpose, Stream};
use tch::{Kind, Tensor};

use super::network::{Network, Widths};
use crate::cpu::{Activation, LANES};
use crate::gnn::autograd::{Pass, Value};
use crate::gnn::features::Features;
use crate::gnn::graph::TrainingGraph;
use crate::gnn::weights::{LayerNorm, Linear, Scope};
use crate::sparse::SparseMatrix;

const CONTEXT_NODES: usize = 12;
/// Fills a context that has too few nodes.
const NO_NODE: i64 = -1;
const STRUCTURE_STEPS: usize = 4;
const HEADS: i64 = 2;
/// The paper's β.
const RELATION_WEIGHT: f64 = 0.1;
/// Attention within a context holds 12 × 12 values for each hidden unit.
const BATCH_NODES: usize = 512;

/// A row with the context of each node.
fn sample_contexts(graph: &TrainingGraph, seed: u64) -> Tensor {
    let mut neighbours = vec![Vec::new(); graph.node_count];
    for arc in graph.arcs() {
        neighbours[arc.target as usize].push(i64::from(arc.source));
    }
    let mut stream = Stream::new(seed, Purpose::Training, [0, 1]);
    for list in &mut neighbours {
        stream.shuffle(list);
    }
    let mut contexts = Vec::new();
    for node in 0..graph.node_count as i64 {
        contexts.extend(sample_context(node, &neighbours, &mut stream));
    }
    Tensor::from_slice(&contexts).view([-1, CONTEXT_NODES as i64])
}

/// The node, and then the nearest others by breadth-first search, chosen at random among those equally near.
fn sample_context(node: i64, neighbours: &[Vec<i64>], stream: &mut Stream) -> Vec<i64> {
    let mut context = vec![node];
    let mut expanded = 0;
    while expanded < context.len() && context.len() < CONTEXT_NODES {
        let candidates = &neighbours[context[expanded] as usize];
        // From a random start, so that the nodes around a hub do not all see the same few.
        let start = stream.below(candidates.len());
        for &next in candidates.iter().cycle().skip(start).take(candidates.len().min(CONTEXT_NODES)) {
            if context.len() < CONTEXT_NODES && !context.contains(&next) {
                context.push(next);
            }
        }
        expanded += 1;
    }
    context.resize(CONTEXT_NODES, NO_NODE);
    context
}

/// Head, context, node, unit. With the head first, scoring is two large products and not thousands of small ones.
fn project_by_head(rows: &Tensor, weight: &Tensor) -> Tensor {
    rows.matmul(weight).unflatten(2, [HEADS, -1]).permute([2, 0, 1, 3]).contiguous()
}

/// GATv2's scores, by head, context, target and source.
fn gatv2_scores(targets: &Tensor, sources: &Tensor, attention: &Tensor) -> Tensor {
    let source_count = sources.size()[2];
    let score = |units: &Tensor, target_count: i64| {
        let heads = units.flatten(1, -2).unbind(0).into_iter().zip(attention.unbind(0));
        let by_head: Vec<Tensor> = heads.map(|(units, vector)| units.mv(&vector)).collect();
        Tensor::stack(&by_head, 0).view([HEADS, -1, target_count, source_count])
    };
    // LeakyReLU(x) is 0.8 ReLU(x) + 0.2 x. The target's linear part is the same for all sources, and cancels.
    let rectified = (targets.unsqueeze(3) + sources.unsqueeze(2)).relu_();
    score(&rectified, targets.size()[2]) * 0.8 + score(sources, 1) * 0.2
}

pub(super) struct TransformerLayer {
    /// Projects the node that attends.
    target: Value,
    /// Projects the node that is attended to.
    source: Value,
    output: Value,
    attention: Value,
    relation_query: Value,
    relation_key: Value,
    norm: LayerNorm,
}

impl TransformerLayer {
    pub fn new(mut weights: Scope, width: i64, relation_width: i64) -> Self {
        let relation_shape = [relation_width, HEADS * relation_width];
        Self {
            target: weights.glorot("target.weight", &[width, width]),
            source: weights.glorot("source.weight", &[width, width]),
            output: weights.glorot("output.weight", &[width, width]),
            attention: weights.glorot("attention", &[HEADS, width / HEADS]),
            relation_query: weights.glorot("relation_query.weight", &relation_shape),
            relation_key: weights.glorot("relation_key.weight", &relation_shape),
            norm: weights.layer_norm("norm", width),
        }
    }

    /// The new states of the first `target_count` nodes of each context. `absent` is true where a context has no node.
    pub fn apply(&self, pass: &Pass, states: &Value, relations: &Value, absent: &Tensor, target_count: i64) -> Value {
        let Self { target, source, output, attention, relation_query, relation_key, norm } = self;
        let inputs = [states, relations, target, source, output, attention, relation_query, relation_key];
        let mut update = pass.libtorch(inputs, |[states, relations, target, source, output, attention, query, key]| {
            let targets = project_by_head(&states.narrow(1, 0, target_count), target);
            let sources = project_by_head(states, source);
            let scores = gatv2_scores(&targets, &sources, attention);
            let queries = project_by_head(&relations.narrow(1, 0, target_count), query);
            let keys = project_by_head(relations, key);
            let biased = scores + queries.matmul(&keys.transpose(2, 3)) * RELATION_WEIGHT;
            let shares = biased.masked_fill(&absent.unsqueeze(1), f64::NEG_INFINITY).softmax(3, Kind::Float);
            let attended = shares.matmul(&sources).permute([1, 2, 0, 3]).flatten(2, 3);
            attended.matmul(output)
        });
        update = pass.activate_with_dropout(update, Activation::Identity);
        let updated = pass.libtorch([states, &update], |[states, update]| states.narrow(1, 0, target_count) + update);
        pass.layer_norm(&updated, norm)
    }
}

/// A graph convolution on the node types, which tells a node what types are near it.
struct RelationLayer {
    linear: Linear,
    /// How much a neighbour of each type counts.
    type_scales: Value,
}

impl RelationLayer {
    fn new(mut weights: Scope, type_width: i64) -> Self {
        Self {
            linear: weights.linear("linear", type_width, type_width),
            type_scales: weights.filled("type_scales", &[type_width, 1], 1.0),
        }
    }

    fn apply(&self, pass: &Pass, edges: &SparseMatrix, type_by_node: &Tensor, input: &Value) -> Value {
        let mut hidden =
            pass.libtorch([input, &self.type_scales], |[input, scales]| input * scales.index_select(0, type_by_node));
        hidden = pass.product(&hidden, &self.linear.weight);
        hidden = pass.aggregate(edges, &hidden, Some(&self.linear.bias), None);
        pass.activate(hidden, Activation::Relu, pass.dropout(0))
    }
}

pub(super) struct Hinormer {
    edges: SparseMatrix,
    contexts: Tensor,
    type_by_node: Tensor,
    /// The number of node types, padded to whole lanes.
    type_width: i64,
    width: i64,
    input: Linear,
    relation1: RelationLayer,
    relation2: RelationLayer,
    transformers: Vec<TransformerLayer>,
    output: Linear,
}

impl Hinormer {
    pub fn new(weights: &mut Scope, graph: &TrainingGraph, widths: Widths, size: NetworkSize, seed: u64) -> Self {
        let device = weights.device();
        let type_width = graph.node_types.count().next_multiple_of(LANES) as i64;
        let width = i64::from(size.width);
        let transformer = |weights: &mut Scope, number: u8| {
            TransformerLayer::new(weights.scope(&format!("transformer{number}")), width, type_width)
        };
        Self {
            edges: graph.normalised_adjacency(device),
            contexts: sample_contexts(graph, seed).to(device),
            type_by_node: graph.type_by_node(device),
            type_width,
            width,
            input: weights.linear("input", widths.inputs, width),
            relation1: RelationLayer::new(weights.scope("relation1"), type_width),
            relation2: RelationLayer::new(weights.scope("relation2"), type_width),
            transformers: (1..=size.depth).map(|number| transformer(weights, number)).collect(),
            output: weights.linear("output", width, widths.outputs),
        }
    }
}

impl Network for Hinormer {
    /// The structure's encoding, and beside it the relations'.
    fn encode(&self, pass: &Pass, features: &Features) -> Value {
        let mut structure = pass.feature_linear(features, &self.input);
        for _ in 0..STRUCTURE_STEPS {
            structure = pass.aggregate(&self.edges, &structure, None, None);
        }
        structure = pass.activate_with_dropout(structure, Activation::Identity);

        let mut relations = Value::constant(self.type_by_node.one_hot(self.type_width).to_kind(Kind::Float));
        relations = self.relation1.apply(pass, &self.edges, &self.type_by_node, &relations);
        relations = self.relation2.apply(pass, &self.edges, &self.type_by_node, &relations);
        pass.libtorch([&structure, &relations], |parts| Tensor::cat(&parts, 1))
    }

    fn read_out(&self, pass: &Pass, encoded: &Value, nodes: &Tensor) -> Value {
        let contexts = self.contexts.index_select(0, nodes);
        let absent = contexts.eq(NO_NODE);
        let length = CONTEXT_NODES as i64;
        let rows = pass.select_rows(encoded, &contexts.clamp_min(0).view(-1));
        let columns_by_context = |start: i64, width: i64| {
            pass.libtorch([&rows], |[rows]| rows.narrow(1, start, width).unflatten(0, [-1, length]))
        };
        let mut states = columns_by_context(0, self.width);
        let relations = columns_by_context(self.width, self.type_width);
        for (number, transformer) in (1..).zip(&self.transformers) {
            // Only the node itself is read from the last layer.
            let target_count = if number == self.transformers.len() { 1 } else { length };
            states = transformer.apply(pass, &states, &relations, &absent, target_count);
        }
        states = pass.libtorch([&states], |[states]| states.squeeze_dim(1));
        pass.linear(&states, &self.output)
    }

    fn batch_size(&self) -> Option<usize> {
        Some(BATCH_NODES)
    }
}
