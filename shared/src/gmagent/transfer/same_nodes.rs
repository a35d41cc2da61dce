//! Finds which nodes of a graph are those of an earlier one. Ids such as 1, 2, 3 also match by chance, so they count
//! only if the nodes' contents match too.

use std::collections::{HashMap, HashSet};

use crate::dataset::{Dataset, Node};
use crate::graph::{NodeId, ordered};
use crate::stats::Share;

const MOST: f64 = 0.5;
/// Where the texts differ, the edges and the labels must agree far more often than regular ones do by chance.
const NEARLY_ALL: f64 = 0.9;
/// And there must be this many of each.
const MIN_PROOF: u64 = 20;

pub(super) struct SameNodes {
    /// By node of the new graph: its position in the earlier one.
    pub originals: Vec<Option<NodeId>>,
    /// How many ids both graphs have for nodes that are not the same.
    pub ids_by_chance: usize,
}

impl SameNodes {
    pub fn of(new: &Dataset, earlier: &Dataset) -> Self {
        let by_id: HashMap<&str, NodeId> =
            earlier.nodes.iter().zip(0..).map(|(node, index)| (node.id.as_str(), NodeId(index))).collect();
        let originals: Vec<_> = new.nodes.iter().map(|node| by_id.get(node.id.as_str()).copied()).collect();
        if are_one_graph(new, earlier, &originals) {
            return Self { originals, ids_by_chance: 0 };
        }
        Self { ids_by_chance: originals.iter().flatten().count(), originals: vec![None; new.nodes.len()] }
    }
}

/// Only the nodes that both have are compared, since a graph may have grown or shrunk by any amount.
fn are_one_graph(new: &Dataset, earlier: &Dataset, originals: &[Option<NodeId>]) -> bool {
    let mut texts = Share::default();
    let mut labels = Share::default();
    for (node, original) in new.nodes.iter().zip(originals) {
        let Some(Node { text, labels: earlier_labels, .. }) = original.map(|it| &earlier.nodes[it.index()]) else {
            continue;
        };
        if !node.text.is_empty() && !text.is_empty() {
            texts.record(node.text == *text);
        }
        if !node.labels.is_empty() && !earlier_labels.is_empty() {
            labels.record(node.labels.iter().any(|label| earlier_labels.contains(label)));
        }
    }
    let edges = || kept_edges(new, earlier, originals);
    let is_not_against = |share: Share| share.value().is_none_or(|same| same >= MOST);
    let is_proof = |share: Share| share.trials >= MIN_PROOF && share.value().is_some_and(|same| same >= NEARLY_ALL);
    if texts.trials == 0 {
        return is_not_against(labels) && is_not_against(edges());
    }
    is_not_against(texts) || is_proof(labels) && is_proof(edges())
}

/// Of the earlier graph's edges between nodes that both have.
fn kept_edges(new: &Dataset, earlier: &Dataset, originals: &[Option<NodeId>]) -> Share {
    let shared: HashSet<NodeId> = originals.iter().flatten().copied().collect();
    let as_earlier = |&[u, v]: &[NodeId; 2]| Some(ordered([originals[u.index()]?, originals[v.index()]?]));
    let new_edges: HashSet<[NodeId; 2]> = new.edges.iter().filter_map(as_earlier).collect();
    let mut kept = Share::default();
    for &ends in earlier.edges.iter().filter(|ends| ends.iter().all(|end| shared.contains(end))) {
        kept.record(new_edges.contains(&ordered(ends)));
    }
    kept
}
