//! The graph attention network of Veličković et al. (2018): eight heads, then one.

use tch::{Kind, Tensor};

use super::network::{HIDDEN_UNITS, Network, Widths};
use crate::cpu::{Activation, AttentionWeights, Heads};
use crate::gnn::autograd::{Pass, Value};
use crate::gnn::features::Features;
use crate::gnn::graph::TrainingGraph;
use crate::gnn::operations::leaky_relu;
use crate::gnn::weights::Scope;
use crate::sparse::Rows;

struct GatLayer {
    projection: Value,
    attention: AttentionWeights<Value>,
    heads: Heads,
}

impl GatLayer {
    fn new(mut weights: Scope, inputs: i64, outputs: i64, heads: Heads) -> Self {
        let projection = weights.glorot("weight", &[inputs, outputs]);
        // Glorot's bound for a matrix of heads by units.
        let bound = (6.0 / (heads.count() + outputs / heads.count()) as f64).sqrt();
        let attention = AttentionWeights {
            source: weights.uniform("source_attention", &[outputs], bound),
            target: weights.uniform("target_attention", &[outputs], bound),
            bias: weights.filled("bias", &[outputs], 0.0),
        };
        Self { projection, attention, heads }
    }

    fn apply(&self, pass: &Pass, edges: &Rows, input: &Features) -> Value {
        let projected = pass.feature_product(input, &self.projection);
        pass.additive_attention(edges, projected, &self.attention, self.heads)
    }
}

pub(super) struct Gat {
    layer1: GatLayer,
    layer2: GatLayer,
    edges: Rows,
}

impl Gat {
    pub fn new(weights: &mut Scope, graph: &TrainingGraph, widths: Widths) -> Self {
        Self {
            layer1: GatLayer::new(weights.scope("layer1"), widths.inputs, HIDDEN_UNITS, Heads::Eight),
            layer2: GatLayer::new(weights.scope("layer2"), HIDDEN_UNITS, widths.outputs, Heads::One),
            edges: graph.normalised_adjacency(weights.device()).rows,
        }
    }
}

impl Network for Gat {
    fn encode(&self, pass: &Pass, features: &Features) -> Value {
        let mut hidden = self.layer1.apply(pass, &self.edges, features);
        hidden = pass.activate_with_dropout(hidden, Activation::Elu);
        self.layer2.apply(pass, &self.edges, &Features::Dense(hidden))
    }

    /// The first layer's attention, averaged over its heads.
    fn attention(&self, pass: &Pass, features: &Features, graph: &TrainingGraph) -> Option<Tensor> {
        let layer = &self.layer1;
        let heads = layer.heads.count();
        let projected = pass.feature_product(features, &layer.projection).tensor;
        let device = projected.device();

        let arcs = graph.arcs().map(|arc| (i64::from(arc.target), i64::from(arc.source)));
        let loops = (0..graph.node_count as i64).map(|node| (node, node));
        let (targets, sources): (Vec<i64>, Vec<i64>) = arcs.chain(loops).unzip();
        let targets = Tensor::from_slice(&targets).to(device);
        let sources = Tensor::from_slice(&sources).to(device);

        let score = |vector: &Value, nodes: &Tensor| {
            let by_head = (&projected * &vector.tensor).unflatten(1, [-1, heads]);
            by_head.sum_dim_intlist(1, false, Kind::Double).index_select(0, nodes)
        };
        let scores = score(&layer.attention.source, &sources) + score(&layer.attention.target, &targets);
        // Doubles hold the exponential of any score that training reaches.
        let exponentials = leaky_relu(&scores).clamp(-600.0, 600.0).exp();
        let zeros = Tensor::zeros([graph.node_count as i64, heads], (Kind::Double, device));
        let sums = zeros.index_add(0, &targets, &exponentials);
        let shares = (exponentials / sums.index_select(0, &targets)).mean_dim(1, false, Kind::Float);
        let arc_count = 2 * graph.supervision.edges.len() as i64;
        Some(shares.narrow(0, 0, arc_count))
    }
}

#[cfg(test)]
mod tests {
    use graphmoot_core::dataset::{Supervision, Types};
    use graphmoot_core::graph::NodeId;

    use super::*;
    use crate::gnn::tests::lock_libtorch_seed;
    use crate::gnn::weights::Weights;
    use crate::testing::{device, tolerance};

    fn alike_in_every_head(rows: i64) -> Value {
        let one_head = Tensor::randn([rows, 8, 1], (Kind::Float, device()));
        Value::constant(one_head.repeat([1, 1, 8]).flatten(1, 2).squeeze())
    }

    /// With every head alike, the layer's output is the sum of the projected rows, weighted by the attention.
    #[test]
    fn the_attention_that_is_shown_is_the_one_that_the_layer_uses() {
        let _lock = lock_libtorch_seed();
        let edges = [[0, 1], [0, 2], [1, 2], [2, 3]].map(|ends| ends.map(NodeId)).to_vec();
        let graph = TrainingGraph {
            node_count: 4,
            node_types: Types::default(),
            supervision: Supervision { edges, ..Supervision::default() },
        };
        let mut weights = Weights::new(device());
        let mut gat = Gat::new(&mut weights.scope("gat"), &graph, Widths { inputs: 5, outputs: 8 });
        gat.layer1.projection = alike_in_every_head(5);
        gat.layer1.attention.source = alike_in_every_head(1);
        gat.layer1.attention.target = alike_in_every_head(1);
        let pass = Pass::inference(!device().is_cuda());
        let features = Features::Dense(Value::constant(Tensor::randn([4, 5], (Kind::Float, device())) * 0.2));
        let shares = Vec::<f32>::try_from(gat.attention(&pass, &features, &graph).unwrap()).unwrap();
        let projected = pass.feature_product(&features, &gat.layer1.projection).tensor;
        let [own, first, second] = [0, 1, 2].map(|node| projected.get(node));
        let expected = &own + (first - &own) * f64::from(shares[0]) + (second - &own) * f64::from(shares[2]);
        let found = gat.layer1.apply(&pass, &gat.edges, &features).tensor.get(0);
        assert!(found.allclose(&expected, tolerance(1e-4), tolerance(1e-5), false), "{found} against {expected}");
    }
}
