//! Sparse aggregation: the one place where messages pass along edges. Everything here costs O(edges).

use graphmoot_core::graph::NodeId;
use tch::{Device, Kind, Tensor};

/// Each edge in both directions, and a loop at each node, in the order of their targets.
pub(super) struct Edges {
    sources: Tensor,
    targets: Tensor,
    first_edges: Tensor,
    node_count: i64,
}

impl Edges {
    pub fn new(node_count: i64, edges: &[[NodeId; 2]], device: Device) -> Self {
        let both_ways = edges.iter().map(|[u, v]| (i64::from(u.0), i64::from(v.0))).flat_map(|(u, v)| [(u, v), (v, u)]);
        let mut pairs: Vec<(i64, i64)> = both_ways.chain((0..node_count).map(|node| (node, node))).collect();
        pairs.sort_unstable();
        let (targets, sources): (Vec<i64>, Vec<i64>) = pairs.into_iter().unzip();
        let first_edges: Vec<i64> =
            (0..node_count).map(|node| targets.partition_point(|&target| target < node) as i64).collect();
        let [sources, targets, first_edges] =
            [sources, targets, first_edges].map(|indices| Tensor::from_slice(&indices).to(device));
        Self { sources, targets, first_edges, node_count }
    }

    pub fn at_sources(&self, by_node: &Tensor) -> Tensor {
        by_node.index_select(0, &self.sources)
    }

    pub fn at_targets(&self, by_node: &Tensor) -> Tensor {
        by_node.index_select(0, &self.targets)
    }

    /// For each node, the sum over the edges that end in it.
    pub fn sum(&self, by_edge: &Tensor) -> Tensor {
        let shape: Vec<i64> = [self.node_count].into_iter().chain(by_edge.size().into_iter().skip(1)).collect();
        Tensor::zeros(shape, (by_edge.kind(), by_edge.device())).index_add(0, &self.targets, by_edge)
    }

    /// Each node's neighbours' values, weighted by edge and summed.
    pub fn aggregate(&self, by_node: &Tensor, weights: &Tensor) -> Tensor {
        self.sum(&(self.at_sources(by_node) * weights.unsqueeze(-1)))
    }

    /// Softmax over the edges that end in each node, for each column of `scores`.
    pub fn softmax(&self, scores: &Tensor) -> Tensor {
        const MAX: i64 = 2;
        // tch does not bind scatter_reduce's maximum.
        let all = Tensor::arange(scores.size()[0], (Kind::Int64, scores.device()));
        let highest =
            Tensor::embedding_bag::<Tensor>(&scores.detach(), &all, &self.first_edges, false, MAX, false, None, false)
                .0;
        let exponentials = (scores - self.at_targets(&highest)).exp();
        &exponentials / self.at_targets(&self.sum(&exponentials))
    }

    /// 1 / sqrt(degree of source × degree of target), loops counted.
    pub fn symmetric_weights(&self) -> Tensor {
        let scale = self.sum(&self.targets.ones_like().to_kind(Kind::Float)).rsqrt();
        self.at_sources(&scale) * self.at_targets(&scale)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A path of three nodes and one alone, with the same graph as a dense matrix with loops.
    fn path() -> (Edges, Tensor) {
        let dense = [[1.0_f32, 1.0, 0.0, 0.0], [1.0, 1.0, 1.0, 0.0], [0.0, 1.0, 1.0, 0.0], [0.0, 0.0, 0.0, 1.0]];
        (Edges::new(4, &[[0, 1], [1, 2]].map(|ends| ends.map(NodeId)), Device::Cpu), Tensor::from_slice2(&dense))
    }

    #[test]
    fn aggregation_equals_the_dense_normalised_product() {
        let ((edges, dense), values) = (path(), Tensor::arange(8, tch::kind::FLOAT_CPU).view([4, 2]));
        let scale = dense.sum_dim_intlist(1, false, None).rsqrt().diag(0);
        let expected = scale.matmul(&dense).matmul(&scale).matmul(&values);
        assert!(edges.aggregate(&values, &edges.symmetric_weights()).allclose(&expected, 1e-6, 1e-6, false));
    }

    #[test]
    fn attention_equals_a_dense_masked_softmax_even_for_large_scores() {
        let ((edges, dense), scores) = (path(), Tensor::from_slice(&[500.0_f32, 501.0, -2.0, -900.0]).view([4, 1]));
        let attention = edges.softmax(&edges.at_sources(&scores)).squeeze();
        let expected = (dense.log() + scores.tr()).softmax(1, None);
        assert!(
            edges.aggregate(&Tensor::eye(4, tch::kind::FLOAT_CPU), &attention).allclose(&expected, 1e-6, 1e-6, false)
        );
    }
}
