//! Splits a graph for link prediction: holds links out, and samples unlinked pairs as negatives.

use std::collections::{BTreeMap, HashSet};

use super::error::SupervisionError;
use super::labelled_graph::{Dataset, Split};
use super::link_sampling::{PairSampler, join_linked_nodes, link_counts, take_spare_links};
use super::lookalikes::Lookalikes;
use super::types::Types;
use crate::graph::{Neighbours, NodeId, ordered};
use crate::random::{Purpose, Stream};

const MIN_LINKS: usize = 10;
/// Fewer asked pairs than this say too little about what such pairs are like.
const MIN_ASKED_PAIRS: usize = 200;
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

/// The unlinked pairs that are held out beside links.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Negatives {
    /// A random one for each link.
    Random,
    /// Like those among the pairs that the data asks about, if it asks about enough to tell. Otherwise random.
    LikeAsked,
}

impl LinkSplit {
    pub fn of(dataset: &Dataset, negatives: Negatives, seed: u64) -> Result<Self, SupervisionError> {
        let plan = &dataset.links;
        let mut cases = BTreeMap::new();
        for &ends in &plan.candidates {
            cases.insert(ordered(ends), PairCase { split: Split::Unlabelled, is_link: false });
        }
        for &(ends, _) in &plan.test_pairs {
            cases.insert(ordered(ends), PairCase { split: Split::Test, is_link: false });
        }
        let asked: Vec<[NodeId; 2]> = cases.keys().copied().collect();
        let follows_asked = negatives == Negatives::LikeAsked && asked.len() >= MIN_ASKED_PAIRS;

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
        let held_out_count = (test_count + links.len() * plan.validation_percent / 100).min(links.len());

        let counts = link_counts(dataset.nodes.len(), &links);
        let asks_of_linked_nodes = follows_asked && join_linked_nodes(&asked, &counts);
        let spare = asks_of_linked_nodes.then(|| with_spare_links_first(&links, held_out_count, &counts)).flatten();
        let linked_nodes = spare.is_some().then_some(counts.as_slice());
        let mut held_out = spare.unwrap_or(links);
        let mut training_links = held_out.split_off(held_out_count);
        training_links.sort_unstable();

        let (test, validation) = held_out.split_at(test_count.min(held_out_count));
        let parts = [(Split::Test, test), (Split::Validation, validation)];
        for (split, links) in parts {
            cases.extend(links.iter().map(|&link| (link, PairCase { split, is_link: true })));
        }
        let mut split = Self { cases, training_links };
        let sampler = follows_asked.then(|| split.sampler(dataset, linked_nodes));
        let lookalikes = sampler.and_then(|sampler| Lookalikes::new(sampler, &asked, validation));
        split.add_negatives(dataset, parts, lookalikes.as_ref(), stream)?;
        Ok(split)
    }

    /// Draws from the graph that the agents see.
    fn sampler(&self, dataset: &Dataset, link_counts: Option<&[u32]>) -> PairSampler {
        let mut visible = dataset.edges.clone();
        visible.retain(|&ends| !self.cases.contains_key(&ordered(ends)));
        PairSampler::new(Neighbours::new(dataset.nodes.len(), &visible), &dataset.node_types, link_counts)
    }

    /// Gives each split's links their lookalikes, and random pairs until there are at least as many as links.
    fn add_negatives(
        &mut self,
        dataset: &Dataset,
        parts: [(Split, &[[NodeId; 2]]); 2],
        lookalikes: Option<&Lookalikes>,
        stream: Stream,
    ) -> Result<(), SupervisionError> {
        let all_edges: HashSet<[NodeId; 2]> = dataset.edges.iter().copied().map(ordered).collect();
        let mut sampler = NegativeSampler::new(dataset, stream);
        let cases = &mut self.cases;
        for (split, links) in parts {
            let case = PairCase { split, is_link: false };
            let is_free = |ends: &[NodeId; 2]| !all_edges.contains(ends) && !cases.contains_key(ends);
            let alike = lookalikes.map(|alike| alike.draw(links, is_free, &mut sampler.stream)).unwrap_or_default();
            cases.extend(alike.iter().map(|&ends| (ends, case)));
            for &link in links.iter().skip(alike.len()) {
                let negative =
                    sampler.draw_like(link, |ends| !all_edges.contains(ends) && !cases.contains_key(ends))?;
                cases.insert(negative, case);
            }
        }
        Ok(())
    }
}

/// Reorders the links so that hiding the first `count` leaves every node one. `None` if too few can be spared.
fn with_spare_links_first(links: &[[NodeId; 2]], count: usize, counts: &[u32]) -> Option<Vec<[NodeId; 2]>> {
    let mut rest = links.to_vec();
    let spare = take_spare_links(&mut rest, count, counts.to_vec());
    (spare.len() == count).then(|| [spare, rest].concat())
}

pub(super) fn links_of_predicted_type(dataset: &Dataset) -> Vec<[NodeId; 2]> {
    let predicted_type = dataset.links.edge_type.as_deref();
    let is_predicted = |edge: &usize| {
        let edge_type = dataset.edge_types.name(*edge);
        predicted_type.is_none() || edge_type.is_none() || edge_type == predicted_type
    };
    (0..dataset.edges.len()).filter(is_predicted).map(|edge| ordered(dataset.edges[edge])).collect()
}
