//! Closeness and betweenness centrality, by Brandes's algorithm.

use super::simple::{Graph, NodeId};
use crate::random::{Purpose, Stream};

/// Up to this many nodes the figures are exact; beyond it they are estimated from this many source nodes.
const MAX_SOURCES: usize = 512;

/// Each measure is indexed by node id, and scaled as NetworkX scales it.
pub struct Centrality {
    pub closeness: Vec<f64>,
    pub betweenness: Vec<f64>,
}

impl Centrality {
    /// Costs O(min(n, 512) × (n + m)).
    pub fn of(graph: &Graph, seed: u64) -> Self {
        let size = graph.ids_issued() as usize;
        let adjacency: Vec<Vec<NodeId>> = (0..graph.ids_issued()).map(|id| graph.neighbours(NodeId(id))).collect();
        let mut sources = graph.nodes();
        Stream::new(seed, Purpose::Pivots, [0, 0]).shuffle(&mut sources);
        sources.truncate(MAX_SOURCES);

        let mut betweenness = vec![0.0; size];
        let mut reached_by = vec![0.0_f64; size];
        let mut distance_sum = vec![0.0; size];
        let mut other_sources = vec![sources.len() as f64; size];
        for source in &sources {
            other_sources[source.index()] -= 1.0;
            for (node, distance, dependency) in shortest_paths(&adjacency, source.index()) {
                reached_by[node] += 1.0;
                distance_sum[node] += f64::from(distance);
                betweenness[node] += dependency;
            }
        }

        let ratio = |numerator: f64, denominator: f64| if denominator > 0.0 { numerator / denominator } else { 0.0 };
        let other_targets = graph.node_count() as f64 - 2.0;
        Self {
            closeness: (0..size).map(|v| ratio(reached_by[v].powi(2), distance_sum[v] * other_sources[v])).collect(),
            betweenness: (0..size).map(|v| ratio(betweenness[v], other_sources[v] * other_targets)).collect(),
        }
    }
}

/// For each other node that `source` reaches: its distance, and the share of shortest paths that pass through it.
fn shortest_paths(adjacency: &[Vec<NodeId>], source: usize) -> Vec<(usize, u32, f64)> {
    let mut distance = vec![u32::MAX; adjacency.len()];
    let mut paths = vec![0.0_f64; adjacency.len()];
    distance[source] = 0;
    paths[source] = 1.0;
    let mut order = vec![source];
    let mut visited = 0;
    while let Some(&node) = order.get(visited) {
        visited += 1;
        for next in adjacency[node].iter().map(|id| id.index()) {
            if distance[next] == u32::MAX {
                distance[next] = distance[node] + 1;
                order.push(next);
            }
            if distance[next] == distance[node] + 1 {
                paths[next] += paths[node];
            }
        }
    }
    let mut dependency = vec![0.0; adjacency.len()];
    for &node in order.iter().rev() {
        for next in adjacency[node].iter().map(|id| id.index()).filter(|&next| distance[next] == distance[node] + 1) {
            dependency[node] += paths[node] / paths[next] * (1.0 + dependency[next]);
        }
    }
    order[1..].iter().map(|&node| (node, distance[node], dependency[node])).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_square_with_a_tail_and_a_loner_has_the_textbook_values() {
        let edges = [[0, 1], [1, 2], [2, 3], [3, 0], [3, 4]].map(|ends| ends.map(NodeId));
        let found = Centrality::of(&Graph::from_edges(6, edges), 0);
        // Betweenness is over the 10 pairs of other nodes; closeness is scaled by the 4 of 5 nodes reached.
        let betweenness = [1.0, 0.5, 1.0, 3.5, 0.0, 0.0].map(|pairs| pairs / 10.0);
        let closeness = [6.0, 7.0, 6.0, 5.0, 8.0, f64::INFINITY].map(|distance_sum| 0.8 * 4.0 / distance_sum);
        for node in 0..6 {
            assert!((found.betweenness[node] - betweenness[node]).abs() < 1e-12, "betweenness of {node}");
            assert!((found.closeness[node] - closeness[node]).abs() < 1e-12, "closeness of {node}");
        }
    }

    #[test]
    fn sampling_still_finds_the_hub_of_a_large_star() {
        let found = Centrality::of(&Graph::from_edges(2000, (1..2000).map(|leaf| [NodeId(0), NodeId(leaf)])), 0);
        assert!((found.betweenness[0] - 1.0).abs() < 1e-9);
        assert!((found.closeness[7] - 0.5).abs() < 0.01);
    }
}
