//! Tells whether two data sets are of one graph, whatever the order of their rows, and matches their nodes by id.

use std::collections::{BTreeSet, HashMap, HashSet};

use crate::dataset::{Dataset, Node};
use crate::graph::{NodeId, ordered};
use crate::stats::Share;

/// Two versions of one graph share at least this much of their nodes, of their edges and of their labels.
const MIN_SHARED: f64 = 0.5;
/// Where the texts differ too, the labels must agree far more often than by chance.
const MIN_SHARED_LABELS_WITHOUT_TEXTS: f64 = 0.9;

/// How much two data sets have in common.
pub(super) struct GraphMatch {
    /// For each node of the first, the node of the second that has its id.
    counterparts: Vec<Option<NodeId>>,
    /// This and `edges` are shares of the larger graph's.
    nodes: Share,
    edges: Share,
    /// Of the nodes that both have.
    texts: Share,
    /// Of the nodes that both label.
    labels: Share,
}

fn is_at_least(share: Share, least: f64) -> bool {
    share.value().is_none_or(|value| value >= least)
}

fn label_set(node: &Node) -> BTreeSet<&String> {
    node.labels.iter().collect()
}

impl GraphMatch {
    pub fn of(first: &Dataset, second: &Dataset) -> Self {
        let by_id: HashMap<&str, NodeId> =
            second.nodes.iter().zip(0..).map(|(node, index)| (node.id.as_str(), NodeId(index))).collect();
        let counterparts: Vec<_> = first.nodes.iter().map(|node| by_id.get(node.id.as_str()).copied()).collect();
        let mut texts = Share::default();
        let mut labels = Share::default();
        for (node, counterpart) in first.nodes.iter().zip(&counterparts) {
            let Some(other) = counterpart.map(|other| &second.nodes[other.index()]) else { continue };
            texts.record(node.text == other.text);
            if !node.labels.is_empty() && !other.labels.is_empty() {
                labels.record(label_set(node) == label_set(other));
            }
        }
        let nodes = Share { hits: texts.trials, trials: first.nodes.len().max(second.nodes.len()) as u64 };
        let mut matched = Self { counterparts, nodes, edges: Share::default(), texts, labels };
        matched.edges = matched.shared_edges(first, second);
        matched
    }

    fn shared_edges(&self, first: &Dataset, second: &Dataset) -> Share {
        let second_edges: HashSet<[NodeId; 2]> = second.edges.iter().copied().map(ordered).collect();
        let shared = first.edges.iter().filter_map(|&ends| self.pair(ends)).filter(|ends| second_edges.contains(ends));
        Share { hits: shared.count() as u64, trials: first.edges.len().max(second.edges.len()) as u64 }
    }

    pub fn node(&self, node: NodeId) -> Option<NodeId> {
        *self.counterparts.get(node.index())?
    }

    pub fn pair(&self, [u, v]: [NodeId; 2]) -> Option<[NodeId; 2]> {
        Some(ordered([self.node(u)?, self.node(v)?]))
    }

    pub fn shares_most_nodes_and_edges(&self) -> bool {
        is_at_least(self.nodes, MIN_SHARED) && is_at_least(self.edges, MIN_SHARED)
    }

    /// Ids such as 1, 2, 3 and regular edges can match by chance, so the nodes' contents must match too.
    pub fn shares_most_labels(&self) -> bool {
        let has_same_texts = is_at_least(self.texts, MIN_SHARED);
        is_at_least(self.labels, if has_same_texts { MIN_SHARED } else { MIN_SHARED_LABELS_WITHOUT_TEXTS })
    }

    /// How many of each thing are not the same in both, with its noun.
    pub fn differences(&self) -> Vec<(usize, &'static str)> {
        let shares = [(self.nodes, "node"), (self.edges, "edge"), (self.texts, "text"), (self.labels, "label")];
        let counts = shares.map(|(share, noun)| (share.trials.saturating_sub(share.hits) as usize, noun));
        counts.into_iter().filter(|&(count, _)| count > 0).collect()
    }
}
