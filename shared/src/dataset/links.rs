//! Splits a graph for link prediction: holds links out, and samples as many unlinked pairs as negatives.

use std::collections::{BTreeMap, HashSet};

use super::error::SupervisionError;
use super::labelled_graph::{Dataset, Split};
use super::types::Types;
use crate::graph::{NodeId, ordered};
use crate::random::{Purpose, Stream};

const MIN_LINKS: usize = 10;
/// After this many failed draws for one negative, the graph is taken to have no unlinked pair left.
const MAX_DRAWS: usize = 1000;

pub(super) struct NegativeSampler<'a> {
    types: &'a Types,
    nodes_by_type: Vec<Vec<NodeId>>,
    stream: Stream,
}

impl<'a> NegativeSampler<'a> {
    pub fn new(dataset: &'a Dataset, stream: Stream) -> Self {
        let types = &dataset.node_types;
        let mut nodes_by_type = vec![Vec::new(); types.count()];
        for node in 0..dataset.nodes.len() {
            nodes_by_type[types.index(node)].push(NodeId(node as u32));
        }
        Self { types, nodes_by_type, stream }
    }

    /// Draws a pair with the same node types as `link`. Otherwise the types alone would tell links from negatives.
    pub fn draw_like(
        &mut self,
        link: [NodeId; 2],
        is_free: impl Fn(&[NodeId; 2]) -> bool,
    ) -> Result<[NodeId; 2], SupervisionError> {
        for _ in 0..MAX_DRAWS {
            let ends = ordered(link.map(|end| self.node_like(end)));
            if ends[0] != ends[1] && is_free(&ends) {
                return Ok(ends);
            }
        }
        Err(SupervisionError::TooDense)
    }

    fn node_like(&mut self, node: NodeId) -> NodeId {
        let same_type = &self.nodes_by_type[self.types.index(node.index())];
        self.stream.choose(same_type).unwrap_or(node)
    }
}

#[derive(Clone, Copy)]
pub(super) struct PairCase {
    pub split: Split,
    /// Only read for validation pairs.
    pub is_link: bool,
}

pub(super) struct LinkSplit {
    /// Sorted by their ends, so that a case's position says nothing of its answer.
    pub cases: BTreeMap<[NodeId; 2], PairCase>,
    pub training_links: Vec<[NodeId; 2]>,
}

impl LinkSplit {
    pub fn of(dataset: &Dataset, seed: u64) -> Result<Self, SupervisionError> {
        let plan = &dataset.links;
        let mut cases = BTreeMap::new();
        for &ends in &plan.candidates {
            cases.insert(ordered(ends), PairCase { split: Split::Unlabelled, is_link: false });
        }
        for &(ends, _) in &plan.test_pairs {
            cases.insert(ordered(ends), PairCase { split: Split::Test, is_link: false });
        }

        let mut links = links_of_predicted_type(dataset);
        links.retain(|ends| !cases.contains_key(ends));
        if links.len() < MIN_LINKS {
            return Err(SupervisionError::TooFewLinks { found: links.len(), min: MIN_LINKS });
        }
        // Sorted first, so that the order of a file's rows does not change what a seed holds out.
        links.sort_unstable();
        let mut stream = Stream::new(seed, Purpose::Split, [1, 0]);
        stream.shuffle(&mut links);
        let test_count = if plan.test_pairs.is_empty() { links.len() * plan.test_percent / 100 } else { 0 };
        let validation_count = links.len() * plan.validation_percent / 100;
        let mut training_links = links.split_off((test_count + validation_count).min(links.len()));
        training_links.sort_unstable();

        let all_edges: HashSet<[NodeId; 2]> = dataset.edges.iter().copied().map(ordered).collect();
        let mut sampler = NegativeSampler::new(dataset, stream);
        for (rank, &link) in links.iter().enumerate() {
            let split = if rank < test_count { Split::Test } else { Split::Validation };
            let negative = sampler.draw_like(link, |ends| !all_edges.contains(ends) && !cases.contains_key(ends))?;
            cases.insert(link, PairCase { split, is_link: true });
            cases.insert(negative, PairCase { split, is_link: false });
        }
        Ok(Self { cases, training_links })
    }
}

fn links_of_predicted_type(dataset: &Dataset) -> Vec<[NodeId; 2]> {
    let predicted_type = dataset.links.edge_type.as_deref();
    let is_predicted = |edge: &usize| {
        let edge_type = dataset.edge_types.name(*edge);
        predicted_type.is_none() || edge_type.is_none() || edge_type == predicted_type
    };
    (0..dataset.edges.len()).filter(is_predicted).map(|edge| ordered(dataset.edges[edge])).collect()
}
