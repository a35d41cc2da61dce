//! Each node's likeliest missing links: pairs that the graph does not join, and that the agents would.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::outputs::GnnOutputs;
use crate::dataset::{CaseId, LinkCandidates};
use crate::graph::{NodeId, ordered};

/// The scores add up to at most this share of the known links. The vote is calibrated on pairs of which many are
/// links, so as it stands nearly every candidate would score 0.99.
const MISSING_SHARE: f64 = 0.1;
const MIN_LOG_FACTOR: f64 = -30.0;
const BISECTIONS: usize = 20;

fn as_share(odds: f64) -> f64 {
    odds / (1.0 + odds)
}

/// The factor on all `odds`, of at most 1, with which their shares add up to `sum`.
fn factor_for_sum(odds: &[f64], sum: f64) -> f64 {
    let mut low = MIN_LOG_FACTOR;
    let mut high = 0.0;
    for _ in 0..BISECTIONS {
        let middle = f64::midpoint(low, high);
        let factor = middle.exp();
        if odds.iter().map(|odds| as_share(factor * odds)).sum::<f64>() > sum {
            high = middle;
        } else {
            low = middle;
        }
    }
    low.exp()
}

/// One entry in a node's list.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct MissingLink {
    /// The node whose list it is in. The same pair may also be in the target's list.
    pub source: NodeId,
    pub target: NodeId,
    /// From 0 to 1, by the agents' vote. It orders the pairs, and is not the chance that they are linked.
    pub score: f32,
    /// In the whole graph, with the held-out links.
    pub common_neighbours: u32,
}

/// Empty where nodes are classified, and in runs from before missing links were ranked.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct MissingLinks {
    /// By source, and each source's likeliest first.
    links: Vec<MissingLink>,
}

impl MissingLinks {
    /// The most that a node's list holds.
    pub const PER_NODE: usize = 5;

    /// Each source's best candidates, in the order of [`Self::all`]. `votes` has a case for each candidate pair.
    pub fn rank(candidates: &LinkCandidates, votes: &GnnOutputs) -> Vec<MissingLink> {
        let link_odds = |case: u32| {
            let vote = votes.vote(CaseId(case));
            let odds = vote.confidence / (1.0 - vote.confidence).max(f64::EPSILON);
            if vote.answer.is_link() { odds } else { odds.recip() }
        };
        let odds: Vec<f64> = (0..candidates.pairs.len() as u32).map(link_odds).collect();
        let factor = factor_for_sum(&odds, MISSING_SHARE * candidates.link_count as f64);
        let mut entries = Vec::new();
        for (&[u, v], odds) in candidates.pairs.iter().zip(odds) {
            let score = as_share(factor * odds) as f32;
            let is_listed = |(source, ..): &(NodeId, NodeId, f32)| candidates.sources.binary_search(source).is_ok();
            entries.extend([(u, v, score), (v, u, score)].into_iter().filter(is_listed));
        }
        entries.sort_by(|a, b| a.0.cmp(&b.0).then(b.2.total_cmp(&a.2)));
        let best = entries.chunk_by(|a, b| a.0 == b.0).flat_map(|list| list.iter().take(Self::PER_NODE));
        let link = |&(source, target, score): &(NodeId, NodeId, f32)| {
            let common_neighbours = candidates.neighbours.count_common([source, target]) as u32;
            MissingLink { source, target, score, common_neighbours }
        };
        best.map(link).collect()
    }

    /// Adds the lists of further nodes, which must be in the order of [`Self::all`].
    pub fn extend(&mut self, links: Vec<MissingLink>) {
        self.links.extend(links);
    }

    pub fn is_empty(&self) -> bool {
        self.links.is_empty()
    }

    /// By source, and each source's likeliest first.
    pub fn all(&self) -> &[MissingLink] {
        &self.links
    }

    /// The node's list, the likeliest first.
    pub fn of(&self, node: NodeId) -> &[MissingLink] {
        let from_node = &self.links[self.links.partition_point(|link| link.source < node)..];
        &from_node[..from_node.partition_point(|link| link.source == node)]
    }

    /// The `count` likeliest in the whole graph, each pair once.
    pub fn likeliest(&self, count: usize) -> Vec<MissingLink> {
        let mut links = self.links.clone();
        links.sort_by(|a, b| b.score.total_cmp(&a.score));
        let mut seen = BTreeSet::new();
        links.into_iter().filter(|link| seen.insert(ordered([link.source, link.target]))).take(count).collect()
    }
}
