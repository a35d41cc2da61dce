//! The graph attention network of Veličković et al. (2018): eight heads, then one.

use tch::{Kind, Tensor};

use super::{HIDDEN_UNITS, Network};
use crate::gnn::TrainingGraph;
use crate::gnn::autograd::{Pass, Value};
use crate::gnn::inputs::Features;
use crate::gnn::kernels::{Activation, AdditiveAttention};
use crate::gnn::layers::HALF;
use crate::gnn::sparse::Rows;
use crate::gnn::weights::Weights;

pub(super) struct Gat {
    edges: Rows,
    /// Each has its projection, then the vectors that score a source and a target, and the bias.
    layers: [(Value, [Value; 3]); 2],
}

impl Gat {
    pub fn new(weights: &mut Weights, graph: &TrainingGraph, [inputs, outputs]: [i64; 2]) -> Self {
        let layers = [(inputs, HIDDEN_UNITS, 8), (HIDDEN_UNITS, outputs, 1)].map(|(inputs, outputs, heads)| {
            let projection = weights.glorot(&[inputs, outputs]);
            let bound = (6.0 / (heads + outputs / heads) as f64).sqrt();
            let [source, target] = [(); 2].map(|()| weights.uniform(&[outputs], bound));
            (projection, [source, target, weights.filled(&[outputs], 0.0)])
        });
        Self { edges: graph.normalised(weights.device).rows, layers }
    }
}

impl Network for Gat {
    fn encode(&self, pass: &Pass, features: &Features) -> Value {
        let [first, second] = &self.layers;
        let hidden = pass.additive_attention(&self.edges, pass.project(features, &first.0, None), &first.1, false);
        let hidden = pass.activate(hidden, Activation::Elu, pass.dropout(HALF));
        pass.additive_attention(&self.edges, pass.product(&hidden, &second.0), &second.1, true)
    }

    fn attention(&self, pass: &Pass, features: &Features, graph: &TrainingGraph) -> Option<Tensor> {
        let (projection, [of_source, of_target, _]) = &self.layers[0];
        let projected = pass.project(features, projection, None).tensor;
        let loops = (0..graph.node_count as i64).map(|node| (node, node));
        let (targets, sources): (Vec<i64>, Vec<i64>) =
            graph.arcs().map(|(target, source, _)| (target.into(), source.into())).chain(loops).unzip();
        let [targets, sources] = [targets, sources].map(|ends| Tensor::from_slice(&ends).to(projected.device()));
        let score = |vector: &Value, ends| {
            (&projected * &vector.tensor)
                .unflatten(1, [-1, 8])
                .sum_dim_intlist(1, false, Kind::Double)
                .index_select(0, ends)
        };
        let scores = score(of_source, &sources) + score(of_target, &targets);
        // Doubles hold the exponential of any score that training reaches.
        let weights =
            scores.maximum(&(&scores * f64::from(AdditiveAttention::NEGATIVE_SLOPE))).clamp(-600.0, 600.0).exp();
        let sums = Tensor::zeros([graph.node_count as i64, 8], (Kind::Double, weights.device()))
            .index_add(0, &targets, &weights);
        Some((weights / sums.index_select(0, &targets)).mean_dim(1, false, Kind::Float).narrow(
            0,
            0,
            2 * graph.supervision.edges.len() as i64,
        ))
    }
}

#[cfg(test)]
mod tests {
    use graphmoot_core::dataset::{Supervision, Types};
    use graphmoot_core::graph::NodeId;

    use super::*;

    /// With every head alike, the layer's output is the sum of the projected rows, weighted by the attention.
    #[test]
    fn the_attention_that_is_shown_is_the_one_that_the_layer_uses() {
        let _turn = crate::gnn::tests::alone();
        let edges = [[0, 1], [0, 2], [1, 2], [2, 3]].map(|ends| ends.map(NodeId)).to_vec();
        let graph = TrainingGraph {
            node_count: 4,
            node_types: Types::default(),
            supervision: Supervision { edges, ..Supervision::default() },
        };
        let mut gat = Gat::new(&mut Weights::new(tch::Device::Cpu), &graph, [5, 8]);
        let alike = |rows: i64| {
            Value::constant(Tensor::randn([rows, 8, 1], tch::kind::FLOAT_CPU).repeat([1, 1, 8]).flatten(1, 2).squeeze())
        };
        (gat.layers[0].0, gat.layers[0].1[0], gat.layers[0].1[1]) = (alike(5), alike(1), alike(1));
        let pass = Pass::inference(true);
        let features = Features::Dense(Value::constant(Tensor::randn([4, 5], tch::kind::FLOAT_CPU) * 0.2));
        let shares = Vec::<f32>::try_from(gat.attention(&pass, &features, &graph).unwrap()).unwrap();
        let projected = pass.project(&features, &gat.layers[0].0, None);
        let [own, first, second] = [0, 1, 2].map(|node| projected.tensor.get(node));
        let expected = &own + (first - &own) * f64::from(shares[0]) + (second - &own) * f64::from(shares[2]);
        assert!(
            pass.additive_attention(&gat.edges, projected, &gat.layers[0].1, false)
                .tensor
                .get(0)
                .allclose(&expected, 1e-4, 1e-5, false)
        );
    }
}
