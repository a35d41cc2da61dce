//! The pairs that are worth scoring as missing links. Scoring all pairs would take the square of the nodes, so each node
//! gets those that are best joined to it by two steps, by three steps, and by rare words.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashSet};

use super::labelled_graph::Dataset;
use super::link_sampling::word_graph;
use super::links::links_of_predicted_type;
use super::tf_idf::TfIdf;
use crate::graph::{Neighbours, NodeId, ordered};

/// In a larger graph, those with the most edges get candidates.
const MAX_NODES_WITH_CANDIDATES: usize = 50_000;
const MAX_PAIRS: usize = 600_000;
/// For one node, from each of the three ways.
const MAX_PER_WAY: usize = 8;
/// A step goes from at most this many nodes, to at most this many neighbours of each.
const BREADTH: usize = 32;

/// Nodes, each with the weight of the paths that reach it.
type Reached = Vec<(NodeId, f32)>;

/// Follows the strongest few paths from a node, so that a hub costs no more than any other node.
struct Walker {
    neighbours: Neighbours,
    /// By node: its neighbours with the most edges, since those are the likeliest to gain one.
    onward: Vec<Vec<NodeId>>,
    /// Zero between steps.
    weights: Vec<f32>,
}

fn strongest(mut reached: Reached, count: usize) -> Reached {
    if reached.len() > count {
        reached.select_nth_unstable_by(count, |a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
        reached.truncate(count);
    }
    reached.sort_unstable_by_key(|&(node, _)| node);
    reached
}

impl Walker {
    fn new(neighbours: Neighbours) -> Self {
        let onward_from = |node: u32| {
            let by_degree = neighbours.of(NodeId(node)).iter().map(|&next| (next, neighbours.degree(next) as f32));
            strongest(by_degree.collect(), BREADTH).into_iter().map(|(next, _)| next).collect()
        };
        let onward = (0..neighbours.node_count() as u32).map(onward_from).collect();
        Self { weights: vec![0.0; neighbours.node_count()], onward, neighbours }
    }

    fn over_words(dataset: &Dataset) -> Self {
        let texts: Vec<&str> = dataset.nodes.iter().map(|node| node.text.as_str()).collect();
        Self::new(word_graph(&TfIdf::of(&texts).rows(&texts)))
    }

    fn two_steps(&mut self, start: NodeId) -> Reached {
        let mut reached = self.step(self.neighbours.of(start).iter().map(|&node| (node, 1.0)).collect());
        reached.retain(|&(node, _)| node != start);
        reached
    }

    /// Each node shares its weight among its neighbours.
    fn step(&mut self, mut from: Reached) -> Reached {
        for (node, weight) in &mut from {
            *weight /= self.neighbours.degree(*node) as f32;
        }
        let mut reached = Vec::new();
        for (node, share) in strongest(from, BREADTH) {
            for &next in &self.onward[node.index()] {
                if self.weights[next.index()] == 0.0 {
                    reached.push(next);
                }
                self.weights[next.index()] += share;
            }
        }
        reached.into_iter().map(|node| (node, std::mem::take(&mut self.weights[node.index()]))).collect()
    }
}

pub struct LinkCandidates {
    /// Of the whole graph, with the held-out links.
    pub neighbours: Neighbours,
    /// The known links of the predicted type.
    pub link_count: usize,
    /// The nodes that candidates were sought for, sorted.
    pub sources: Vec<NodeId>,
    /// Sorted, and each with its lower end first. None is a known link, and each has the node types of some link.
    pub pairs: Vec<[NodeId; 2]>,
}

impl LinkCandidates {
    pub fn of(dataset: &Dataset) -> Self {
        let neighbours = Neighbours::new(dataset.nodes.len(), &dataset.edges);
        let type_of = |node: NodeId| dataset.node_types.index(node.index());
        let links = links_of_predicted_type(dataset);
        let linked_types: BTreeSet<[usize; 2]> = links.iter().map(|link| ordered(link.map(type_of))).collect();
        let mut sources: Vec<NodeId> = (0..dataset.nodes.len() as u32).map(NodeId).collect();
        sources.retain(|&node| linked_types.iter().any(|types| types.contains(&type_of(node))));
        sources.sort_by_key(|&node| Reverse(neighbours.degree(node)));
        sources.truncate(MAX_NODES_WITH_CANDIDATES);
        sources.sort_unstable();

        let test_links = dataset.links.test_pairs.iter().filter(|(_, is_link)| *is_link);
        let test_links: HashSet<[NodeId; 2]> = test_links.map(|&(ends, _)| ordered(ends)).collect();
        let may_be_missing = |ends: [NodeId; 2]| {
            let is_known = || neighbours.are_joined(ends) || test_links.contains(&ends);
            ends[0] != ends[1] && linked_types.contains(&ordered(ends.map(type_of))) && !is_known()
        };
        let per_way = (MAX_PAIRS / 3 / sources.len().max(1)).min(MAX_PER_WAY);
        let mut over_edges = Walker::new(neighbours.clone());
        let mut over_words = Walker::over_words(dataset);
        let mut pairs = Vec::new();
        for &source in &sources {
            let two_steps = over_edges.two_steps(source);
            let three_steps = over_edges.step(two_steps.clone());
            for mut reached in [two_steps, three_steps, over_words.two_steps(source)] {
                reached.retain(|&(target, _)| may_be_missing(ordered([source, target])));
                for (target, weight) in &mut reached {
                    // Of two that are reached alike, the one with more edges goes first.
                    *weight *= (neighbours.degree(*target) as f32 + 1.0).sqrt();
                }
                pairs.extend(strongest(reached, per_way).into_iter().map(|(target, _)| ordered([source, target])));
            }
        }
        pairs.sort_unstable();
        pairs.dedup();
        Self { neighbours, link_count: links.len(), sources, pairs }
    }
}
