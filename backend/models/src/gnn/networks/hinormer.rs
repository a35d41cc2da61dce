//! HINormer (Mao et al., 2023): a transformer over a sample of each node's surroundings. Propagation encodes local
//! structure, a small network the types nearby, and attention is GATv2's with a bias from those types.

use graphmoot_core::random::{Purpose, Stream};
use tch::{Kind, Tensor};

use super::{HIDDEN_UNITS, Network};
use crate::gnn::TrainingGraph;
use crate::gnn::autograd::{Pass, Value};
use crate::gnn::inputs::Features;
use crate::gnn::kernels::{Activation, LANES};
use crate::gnn::layers::HALF;
use crate::gnn::sparse::SparseMatrix;
use crate::gnn::weights::Weights;

const CONTEXT_NODES: usize = 12;
const STRUCTURE_STEPS: usize = 4;
const RELATION_LAYERS: usize = 2;
const HEADS: i64 = 2;
/// The paper's β.
const RELATION_WEIGHT: f64 = 0.1;
/// Attention within a context holds 12 × 12 × 64 values.
const BATCH_NODES: usize = 512;

/// Each node, then the nearest others, chosen at random among those equally near. A short context is filled with -1.
fn contexts(graph: &TrainingGraph, seed: u64) -> Vec<i64> {
    let mut neighbours = vec![Vec::new(); graph.node_count];
    graph.arcs().for_each(|(target, source, _)| neighbours[target as usize].push(i64::from(source)));
    let mut stream = Stream::new(seed, Purpose::Training, [0, 1]);
    neighbours.iter_mut().for_each(|list| stream.shuffle(list));
    let context = |node: i64| {
        let mut context = vec![node];
        let mut expanded = 0;
        while let Some(&nearer) = context.get(expanded).filter(|_| context.len() < CONTEXT_NODES) {
            let list = &neighbours[nearer as usize];
            // From a random start, so that the nodes around a hub do not all see the same few.
            for &next in list.iter().cycle().skip(stream.below(list.len())).take(list.len().min(CONTEXT_NODES)) {
                if context.len() < CONTEXT_NODES && !context.contains(&next) {
                    context.push(next);
                }
            }
            expanded += 1;
        }
        context.resize(CONTEXT_NODES, -1);
        context
    };
    (0..graph.node_count as i64).flat_map(context).collect()
}

pub(super) struct TransformerLayer {
    /// For the node that attends, the node attended to, and the output.
    projections: [Value; 3],
    attention: Value,
    /// For the relational bias's queries and keys.
    relations: [Value; 2],
    norm: [Value; 2],
}

impl TransformerLayer {
    pub fn new(weights: &mut Weights, width: i64, relation_width: i64) -> Self {
        Self {
            projections: [(); 3].map(|()| weights.glorot(&[width, width])),
            attention: weights.glorot(&[HEADS, width / HEADS]),
            relations: [(); 2].map(|()| weights.glorot(&[relation_width, HEADS * relation_width])),
            norm: weights.layer_norm(width),
        }
    }

    /// The new states of the first `asking` nodes of each context. `absent` is true where a context has no node.
    pub fn apply(&self, pass: &Pass, [states, relations]: [&Value; 2], absent: &Tensor, asking: i64) -> Value {
        let [left, right, output] = &self.projections;
        let [queries, keys] = &self.relations;
        let inputs = [states, relations, left, right, output, &self.attention, queries, keys];
        let update = pass.libtorch(inputs, |[states, relations, left, right, output, attention, queries, keys]| {
            // Head, context, node, unit. With the head first, scoring is two large products and not thousands of small ones.
            let by_head = |rows: &Tensor, weight: &Tensor| {
                rows.matmul(weight).unflatten(2, [HEADS, -1]).permute([2, 0, 1, 3]).contiguous()
            };
            let left = by_head(&states.narrow(1, 0, asking), left);
            let right = by_head(states, right);
            let scored = |units: &Tensor, rows: i64| {
                let heads = units
                    .flatten(1, -2)
                    .unbind(0)
                    .into_iter()
                    .zip(attention.unbind(0))
                    .map(|(units, vector)| units.mv(&vector));
                Tensor::stack(&heads.collect::<Vec<_>>(), 0).view([HEADS, -1, rows, absent.size()[1]])
            };
            // LeakyReLU(x) is 0.2 x + 0.8 ReLU(x). The asking node's linear part is the same for all, and cancels.
            let scores =
                scored(&(left.unsqueeze(3) + right.unsqueeze(2)).relu_(), asking) * 0.8 + scored(&right, 1) * 0.2;
            let bias =
                by_head(&relations.narrow(1, 0, asking), queries).matmul(&by_head(relations, keys).transpose(2, 3));
            let scores = (scores + bias * RELATION_WEIGHT).masked_fill(&absent.unsqueeze(1), f64::NEG_INFINITY);
            scores.softmax(3, Kind::Float).matmul(&right).permute([1, 2, 0, 3]).flatten(2, 3).matmul(output)
        });
        let update = pass.activate(update, Activation::Identity, pass.dropout(HALF));
        pass.layer_norm(
            &pass.libtorch([states, &update], |[states, update]| states.narrow(1, 0, asking) + update),
            &self.norm,
        )
    }
}

pub(super) struct Hinormer {
    edges: SparseMatrix,
    contexts: Tensor,
    node_types: Tensor,
    input: [Value; 2],
    /// Each with a weight for each type of neighbour.
    relation_layers: [([Value; 2], Value); RELATION_LAYERS],
    transformer: [TransformerLayer; 2],
    output: [Value; 2],
}

impl Hinormer {
    pub fn new(weights: &mut Weights, graph: &TrainingGraph, [inputs, outputs]: [i64; 2], seed: u64) -> Self {
        let type_width = graph.node_types.count().next_multiple_of(LANES) as i64;
        let node_types: Vec<i64> = (0..graph.node_count).map(|node| graph.node_types.index(node) as i64).collect();
        Self {
            edges: graph.normalised(weights.device),
            contexts: Tensor::from_slice(&contexts(graph, seed)).view([-1, CONTEXT_NODES as i64]).to(weights.device),
            node_types: Tensor::from_slice(&node_types).to(weights.device),
            input: weights.linear(inputs, HIDDEN_UNITS),
            relation_layers: [(); RELATION_LAYERS]
                .map(|()| (weights.linear(type_width, type_width), weights.filled(&[type_width, 1], 1.0))),
            transformer: [(); 2].map(|()| TransformerLayer::new(weights, HIDDEN_UNITS, type_width)),
            output: weights.linear(HIDDEN_UNITS, outputs),
        }
    }
}

impl Network for Hinormer {
    /// The structure's encoding, and beside it the relations'.
    fn encode(&self, pass: &Pass, features: &Features) -> Value {
        let projected = pass.project(features, &self.input[0], Some(&self.input[1]));
        let spread = (0..STRUCTURE_STEPS).fold(projected, |hidden, _| pass.aggregate(&self.edges, &hidden, None, None));
        let structure = pass.activate(spread, Activation::Identity, pass.dropout(HALF));
        let one_hot = self.node_types.one_hot(self.relation_layers[0].1.tensor.size()[0]).to_kind(Kind::Float);
        let relations =
            self.relation_layers.iter().fold(Value::constant(one_hot), |hidden, ([weight, bias], by_type)| {
                let weighed = pass.libtorch([&hidden, by_type], |[hidden, by_type]| {
                    hidden * by_type.index_select(0, &self.node_types)
                });
                pass.activate(
                    pass.aggregate(&self.edges, &pass.product(&weighed, weight), Some(bias), None),
                    Activation::Relu,
                    pass.dropout(0),
                )
            });
        pass.libtorch([&structure, &relations], |parts| Tensor::cat(&parts, 1))
    }

    fn read_out(&self, pass: &Pass, encoded: &Value, nodes: &Tensor) -> Value {
        let contexts = self.contexts.index_select(0, nodes);
        let absent = contexts.lt(0);
        let length = CONTEXT_NODES as i64;
        let rows = pass.select(encoded, &contexts.clamp_min(0).view(-1));
        let [states, relations] = [(0, HIDDEN_UNITS), (HIDDEN_UNITS, encoded.tensor.size()[1])].map(|(start, end)| {
            pass.libtorch([&rows], |[rows]| rows.slice(1, start, end, 1).unflatten(0, [-1, length]))
        });
        let states = self.transformer[0].apply(pass, [&states, &relations], &absent, length);
        // Only the node itself is read from the last layer.
        let own = self.transformer[1].apply(pass, [&states, &relations], &absent, 1);
        pass.linear(&pass.libtorch([&own], |[own]| own.squeeze_dim(1)), &self.output[0], &self.output[1])
    }

    fn batch_size(&self) -> Option<usize> {
        Some(BATCH_NODES)
    }
}
