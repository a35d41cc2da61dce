//! The edges of a graph in words, as they were listed: once, or under both their ends.

use std::collections::{BTreeMap, BTreeSet};

use crate::graph::{GraphKind, Weight};

#[derive(Default)]
pub(super) struct ListedEdges {
    /// Each edge from the end that it was listed under, with its weight if one was given.
    arcs: BTreeMap<[u32; 2], Option<Weight>>,
    /// The nodes that have a line of their own.
    pub heads: BTreeSet<u32>,
    /// Whether any node has a list of neighbours, so that the graph is not only pairs.
    pub has_lists: bool,
    /// Whether an edge was listed from the same end with two different weights.
    has_two_weights: bool,
}

impl ListedEdges {
    pub fn is_empty(&self) -> bool {
        self.arcs.is_empty()
    }

    pub fn insert(&mut self, arc: [u32; 2], weight: Option<Weight>) {
        let held = self.arcs.entry(arc).or_default();
        self.has_two_weights |= differ(*held, weight);
        *held = held.or(weight);
    }

    /// Whether it gives some edge two different weights.
    pub fn contradicts_itself(&self, kind: GraphKind) -> bool {
        let differs_from_mirror =
            |(&[u, v], &weight): (&[u32; 2], _)| differ(weight, self.arcs.get(&[v, u]).copied().flatten());
        self.has_two_weights || !kind.directed && self.arcs.iter().any(differs_from_mirror)
    }

    /// Each edge once, and in a weighted graph their weights. An edge that was given no weight has 0.
    pub fn edges(&self, kind: GraphKind) -> (Vec<[u32; 2]>, Option<Vec<Weight>>) {
        let mut edges: BTreeMap<[u32; 2], Option<Weight>> = BTreeMap::new();
        for (&arc, &weight) in &self.arcs {
            let held = edges.entry(kind.edge(arc)).or_default();
            *held = held.or(weight);
        }
        let weights = kind.weighted.then(|| edges.values().map(|weight| weight.unwrap_or_default()).collect());
        (edges.into_keys().collect(), weights)
    }

    /// Lists may give each undirected edge once, or under both its ends. If they mostly do the latter, a list that
    /// leaves an edge out denies it. A graph that lists its nodes is in the prompt's own form, in which a node with no
    /// line has no neighbours, and one edge under both its ends is enough.
    pub fn one_sided(&self, lists_nodes: bool) -> Vec<[u32; 2]> {
        let is_returned = |&[u, v]: &[u32; 2]| self.arcs.contains_key(&[v, u]);
        let two_sided = self.arcs.keys().filter(|arc| is_returned(arc)).count() / 2;
        let is_denied = |arc: &[u32; 2]| !is_returned(arc) && (lists_nodes || self.heads.contains(&arc[1]));
        let one_sided: Vec<[u32; 2]> = self.arcs.keys().copied().filter(is_denied).collect();
        let needed = if lists_nodes { 1 } else { one_sided.len() };
        if self.has_lists && two_sided >= needed { one_sided } else { Vec::new() }
    }
}

fn differ(first: Option<Weight>, second: Option<Weight>) -> bool {
    first.zip(second).is_some_and(|(first, second)| first != second)
}
