//! Trains on links as they are tested: each epoch hides some training links, and the agent must find them.
//!
//! A network that passes messages along the very links that it scores learns to spot those links, which teaches it
//! nothing about missing ones.

use std::collections::HashSet;
use std::sync::Arc;

use graphmoot_core::dataset::{Negative, PairSampler, Supervision, join_linked_nodes, link_counts, take_spare_links};
use graphmoot_core::graph::{Neighbours, NodeId, ordered};
use graphmoot_core::random::Stream;
use tch::{Device, Tensor};

use super::graph::TrainingGraph;
use super::job::TrainingJob;

/// An epoch hides one training link in this many, up to the limit.
const HIDDEN_ONE_IN: usize = 4;
const MAX_HIDDEN_LINKS: usize = 4096;
/// The unlinked pairs for every two links. More hard ones cost accuracy on easy pairs, and with none an agent takes
/// every near or similar pair for a link.
const NEGATIVES: [&[Negative]; 2] =
    [&[Negative::Random, Negative::OneEnd, Negative::Near], &[Negative::Random, Negative::OneEnd, Negative::Similar]];

pub(super) struct LinkPractice {
    sampler: PairSampler,
    hideable: Vec<[NodeId; 2]>,
    /// Each node's training links. Only where nearly all nodes that are asked about have one: then so has every node
    /// of an exercise, since the rest would teach nothing of use.
    link_counts: Option<Vec<u32>>,
}

/// One epoch's task.
pub(super) struct Exercise {
    /// The job on the graph without `links`.
    pub job: TrainingJob,
    links: Vec<[NodeId; 2]>,
    negatives: Vec<[NodeId; 2]>,
}

impl Exercise {
    /// A row for each pair: its two nodes, and 1 for a link or else 0.
    pub fn tensors(&self, device: Device) -> (Tensor, Tensor) {
        let ends: Vec<i64> = self.links.iter().chain(&self.negatives).flatten().map(|node| node.0.into()).collect();
        let answers = [vec![1.0_f32; self.links.len()], vec![0.0; self.negatives.len()]].concat();
        (Tensor::from_slice(&ends).view([-1, 2]).to(device), Tensor::from_slice(&answers).view([-1, 1]).to(device))
    }
}

/// HGT has weights for each relation in its graph, so the first edge of each relation is never hidden.
fn hideable_links(graph: &TrainingGraph) -> Vec<[NodeId; 2]> {
    let Supervision { edges, edge_types, training_links, .. } = &graph.supervision;
    let mut relations = HashSet::new();
    let mut firsts = HashSet::new();
    for (edge, &ends) in edges.iter().enumerate() {
        let node_types = ordered(ends.map(|end| graph.node_types.index(end.index())));
        if relations.insert((edge_types.index(edge), node_types)) {
            firsts.insert(ends);
        }
    }
    training_links.iter().copied().filter(|link| !firsts.contains(link)).collect()
}

fn without_links(graph: &TrainingGraph, links: &[[NodeId; 2]]) -> TrainingGraph {
    let Supervision { question, edges, edge_types, .. } = &graph.supervision;
    let hidden: HashSet<&[NodeId; 2]> = links.iter().collect();
    let visible: Vec<usize> = (0..edges.len()).filter(|&edge| !hidden.contains(&edges[edge])).collect();
    let supervision = Supervision {
        question: question.clone(),
        edges: visible.iter().map(|&edge| edges[edge]).collect(),
        edge_types: edge_types.among(&visible),
        ..Supervision::default()
    };
    TrainingGraph { node_count: graph.node_count, node_types: graph.node_types.clone(), supervision }
}

impl LinkPractice {
    pub fn new(job: &TrainingJob) -> Self {
        let graph = &*job.graph;
        let Supervision { question, edges, training_links, .. } = &graph.supervision;
        let hideable = hideable_links(graph);
        let counts = link_counts(graph.node_count, training_links);
        let asked: Vec<[NodeId; 2]> = question.open_cases().map(|case| question.pairs[case.index()]).collect();
        let asks_of_linked_nodes = join_linked_nodes(&asked, &counts);
        let has_spare_links = hideable.iter().any(|link| link.iter().all(|end| counts[end.index()] > 1));
        let link_counts = (asks_of_linked_nodes && has_spare_links).then_some(counts);
        let neighbours = Neighbours::new(graph.node_count, edges);
        let sampler = PairSampler::new(neighbours, &graph.node_types, link_counts.as_deref());
        Self { sampler: sampler.with_words(&job.features[0]), hideable, link_counts }
    }

    /// It is smaller for a network that reads `max_nodes` at once. An unlinked pair may be a held-out link by chance: avoiding
    /// those would leak them.
    pub fn exercise(&self, job: &TrainingJob, max_nodes: Option<usize>, stream: &mut Stream) -> Exercise {
        let limit = max_nodes.map_or(MAX_HIDDEN_LINKS, |nodes| nodes / 4);
        let links = self.choose_links(self.hideable.len().div_ceil(HIDDEN_ONE_IN).min(limit), stream);
        let mut negatives = Vec::new();
        for (&link, kinds) in links.iter().zip(NEGATIVES.iter().cycle()) {
            negatives.extend(kinds.iter().filter_map(|&kind| self.sampler.draw(kind, link, stream)));
        }
        let graph = Arc::new(without_links(&job.graph, &links));
        Exercise { job: TrainingJob { graph, ..job.clone() }, links, negatives }
    }

    fn choose_links(&self, count: usize, stream: &mut Stream) -> Vec<[NodeId; 2]> {
        let mut links = self.hideable.clone();
        stream.shuffle(&mut links);
        if let Some(counts) = &self.link_counts {
            return take_spare_links(&mut links, count, counts.clone());
        }
        links.truncate(count);
        links
    }
}
