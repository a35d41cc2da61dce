//! What the graph alone says of a pair of nodes: their degrees, and the short paths between them.
//!
//! A network's outputs describe each node apart, so no product of them can count the paths between two.

use graphmoot_core::graph::{Neighbours, NodeId};

pub(super) const PATH_FEATURES: usize = 8;
/// A path of three steps is not followed through a neighbour with more edges than this. It says little of the pair.
const HUB_DEGREE: usize = 1000;
/// About the most edges that are followed for one pair. Past that, its paths are estimated from a sample.
const MAX_STEPS: usize = 8192;
/// Brings a sum of weighted paths, which is mostly far below 1, into the range of the other features.
const WEIGHTED_SCALE: f32 = 10.0;

pub(super) struct Paths {
    neighbours: Neighbours,
    /// By node, one over the root of its degree.
    weights: Vec<f32>,
}

/// Sums over the paths of one length.
#[derive(Default)]
struct PathSums {
    count: f32,
    /// Each path counts as the product of its inner nodes' weights.
    weighted: f32,
}

impl Paths {
    pub fn new(neighbours: Neighbours) -> Self {
        let weight = |node: u32| (neighbours.degree(NodeId(node)).max(1) as f32).sqrt().recip();
        Self { weights: (0..neighbours.node_count() as u32).map(weight).collect(), neighbours }
    }

    /// The same whichever end comes first. No edge may join a pair.
    pub fn features(&self, pairs: &[[NodeId; 2]]) -> Vec<[f32; PATH_FEATURES]> {
        // Pairs are grouped by their greater end, so that a hub's neighbours are marked only once.
        let mut order: Vec<([NodeId; 2], usize)> =
            pairs.iter().map(|&ends| self.neighbours.by_degree(ends)).zip(0..).collect();
        order.sort_unstable_by_key(|([_, greater], _)| *greater);
        let mut rows = vec![[0.0; PATH_FEATURES]; pairs.len()];
        let mut marks = vec![0.0; self.weights.len()];
        for group in order.chunk_by(|(a, _), (b, _)| a[1] == b[1]) {
            let ([_, greater], _) = group[0];
            for neighbour in self.neighbours.of(greater) {
                marks[neighbour.index()] = self.weights[neighbour.index()];
            }
            for &(ends, position) in group {
                rows[position] = self.row(ends, &marks);
            }
            for neighbour in self.neighbours.of(greater) {
                marks[neighbour.index()] = 0.0;
            }
        }
        rows
    }

    /// `marks` has the weight of each of the greater end's neighbours, and 0 for other nodes.
    fn row(&self, [lesser, greater]: [NodeId; 2], marks: &[f32]) -> [f32; PATH_FEATURES] {
        let degree = |node: NodeId| self.neighbours.degree(node) as f32;
        let mut two_steps = PathSums::default();
        let mut adamic_adar = 0.0;
        for &common in self.neighbours.of(lesser).iter().filter(|node| marks[node.index()] > 0.0) {
            two_steps.count += 1.0;
            two_steps.weighted += degree(common).recip();
            adamic_adar += (degree(common) + 2.0).ln().recip();
        }
        let three_steps = self.three_steps(lesser, marks);
        let overlap = two_steps.count * self.weights[lesser.index()] * self.weights[greater.index()];
        [
            degree(lesser),
            degree(greater),
            two_steps.count,
            adamic_adar,
            WEIGHTED_SCALE * two_steps.weighted,
            WEIGHTED_SCALE * overlap,
            three_steps.count,
            WEIGHTED_SCALE * three_steps.weighted,
        ]
        .map(f32::ln_1p)
    }

    fn three_steps(&self, start: NodeId, marks: &[f32]) -> PathSums {
        let firsts = self.neighbours.of(start).iter().filter(|&&first| self.neighbours.degree(first) <= HUB_DEGREE);
        let steps: usize = firsts.clone().map(|&first| self.neighbours.degree(first)).sum();
        let stride = steps.div_ceil(MAX_STEPS).max(1);
        let mut sums = PathSums::default();
        for &first in firsts.step_by(stride) {
            let mut count = 0_u32;
            let mut weighted = 0.0;
            for second in self.neighbours.of(first) {
                count += u32::from(marks[second.index()] > 0.0);
                weighted += marks[second.index()];
            }
            sums.count += stride as f32 * count as f32;
            sums.weighted += stride as f32 * weighted * self.weights[first.index()];
        }
        sums
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_are_counted_and_weighted_the_same_from_either_end() {
        // From 0 to 1: two steps through 2 and through 3, and three steps through 2-3, 3-2 and 4-5.
        let edges =
            [[0, 2], [2, 1], [0, 3], [3, 1], [2, 3], [0, 4], [4, 5], [5, 1], [1, 6]].map(|ends| ends.map(NodeId));
        let paths = Paths::new(Neighbours::new(8, &edges));
        let rows = paths.features(&[[0, 1], [7, 1], [1, 0]].map(|ends| ends.map(NodeId)));
        let overlap = 2.0 / 12.0_f32.sqrt();
        let expected = [3.0, 4.0, 2.0, 2.0 / 5.0_f32.ln(), 20.0 / 3.0, 10.0 * overlap, 3.0, 10.0 * (2.0 / 3.0 + 0.5)];
        assert!(
            rows[0].iter().zip(expected).all(|(found, expected)| (found.exp_m1() - expected).abs() < 1e-4),
            "{rows:?}"
        );
        assert_eq!(rows[2], rows[0]);
        assert_eq!(rows[1][2..], [0.0; 6]);
    }
}
