//! A simple graph whose nodes keep their ids.

use std::collections::BTreeMap;

use petgraph::graphmap::{DiGraphMap, UnGraphMap};
use serde::{Deserialize, Serialize};

use super::kind::GraphKind;
use super::weight::Weight;

/// A node's identity. It survives the removal of other nodes and is never reused, unlike a
/// [`NodeNumber`](crate::graph::NodeNumber).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct NodeId(pub u32);

impl NodeId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// An edge's ends with the lower first.
pub fn ordered<T: Ord + Copy>([u, v]: [T; 2]) -> [T; 2] {
    [u.min(v), u.max(v)]
}

/// Everything that it lists comes sorted, so nothing downstream depends on the order of past edits.
#[derive(Clone, Debug, Default)]
pub struct Graph {
    kind: GraphKind,
    /// Which nodes are joined, in either direction.
    underlying: UnGraphMap<NodeId, ()>,
    /// Every edge of a directed or weighted graph. A plain graph leaves it empty, and so pays nothing for it.
    weights: BTreeMap<[NodeId; 2], Weight>,
    ids_issued: u32,
}

impl Graph {
    pub fn with_nodes(count: u32) -> Self {
        Self::of_kind(GraphKind::PLAIN, count)
    }

    /// A graph without edges.
    pub fn of_kind(kind: GraphKind, node_count: u32) -> Self {
        let mut graph = Self { kind, ..Self::default() };
        for _ in 0..node_count {
            graph.add_node();
        }
        graph
    }

    /// A plain graph. Loops, repeats and edges to nodes that do not exist are left out.
    pub fn from_edges(node_count: u32, edges: impl IntoIterator<Item = [NodeId; 2]>) -> Self {
        let mut graph = Self::with_nodes(node_count);
        for [u, v] in edges {
            graph.add_edge(u, v);
        }
        graph
    }

    pub fn kind(&self) -> GraphKind {
        self.kind
    }

    pub fn add_node(&mut self) -> NodeId {
        self.ids_issued += 1;
        self.underlying.add_node(NodeId(self.ids_issued - 1))
    }

    pub fn remove_node(&mut self, node: NodeId) -> bool {
        if !self.weights.is_empty() {
            for other in self.underlying.neighbors(node) {
                self.weights.remove(&[node, other]);
                self.weights.remove(&[other, node]);
            }
        }
        self.underlying.remove_node(node)
    }

    /// Whether the edge is new, and joins two different nodes that exist. Its weight is 1.
    pub fn add_edge(&mut self, u: NodeId, v: NodeId) -> bool {
        self.add_weighted_edge(u, v, Weight::ONE)
    }

    /// As [`Self::add_edge`]. An unweighted graph ignores the weight.
    pub fn add_weighted_edge(&mut self, u: NodeId, v: NodeId, weight: Weight) -> bool {
        if u == v || !self.has_node(u) || !self.has_node(v) {
            return false;
        }
        let were_apart = self.underlying.add_edge(u, v, ()).is_none();
        if self.kind.is_plain() {
            return were_apart;
        }
        let is_new = !self.has_edge(u, v);
        if is_new {
            self.weights.insert(self.kind.edge([u, v]), if self.kind.weighted { weight } else { Weight::ONE });
        }
        is_new
    }

    pub fn remove_edge(&mut self, u: NodeId, v: NodeId) -> bool {
        if self.kind.is_plain() {
            return self.underlying.remove_edge(u, v).is_some();
        }
        let existed = self.weights.remove(&self.kind.edge([u, v])).is_some();
        if !self.has_edge(v, u) {
            self.underlying.remove_edge(u, v);
        }
        existed
    }

    pub fn has_node(&self, node: NodeId) -> bool {
        self.underlying.contains_node(node)
    }

    /// In a directed graph, whether there is an edge from `u` to `v`.
    pub fn has_edge(&self, u: NodeId, v: NodeId) -> bool {
        self.weight(u, v).is_some()
    }

    /// `None` if there is no such edge. Each edge of an unweighted graph weighs 1.
    pub fn weight(&self, u: NodeId, v: NodeId) -> Option<Weight> {
        if self.kind.is_plain() {
            return self.underlying.contains_edge(u, v).then_some(Weight::ONE);
        }
        self.weights.get(&self.kind.edge([u, v])).copied()
    }

    pub fn node_count(&self) -> usize {
        self.underlying.node_count()
    }

    pub fn edge_count(&self) -> usize {
        if self.kind.directed { self.weights.len() } else { self.underlying.edge_count() }
    }

    pub fn non_edge_count(&self) -> usize {
        let ordered_pairs = self.node_count() * self.node_count().saturating_sub(1);
        let possible = if self.kind.directed { ordered_pairs } else { ordered_pairs / 2 };
        possible - self.edge_count()
    }

    /// One more than the highest id that a node has ever had.
    pub fn ids_issued(&self) -> u32 {
        self.ids_issued
    }

    pub fn nodes(&self) -> Vec<NodeId> {
        sorted(self.underlying.nodes())
    }

    /// Each edge once: `[from, to]` in a directed graph, and otherwise the lower id first.
    pub fn edges(&self) -> Vec<[NodeId; 2]> {
        if self.kind.is_plain() {
            let mut edges: Vec<_> = self.underlying.all_edges().map(|(u, v, ())| ordered([u, v])).collect();
            // In wasm that is built for size, comparing two arrays is several calls, and comparing two numbers is none.
            edges.sort_unstable_by_key(|[u, v]| (u64::from(u.0) << 32) | u64::from(v.0));
            return edges;
        }
        self.weights.keys().copied().collect()
    }

    /// The weight of each of [`Self::edges`], or `None` if the graph is unweighted.
    pub fn weights(&self) -> Option<Vec<Weight>> {
        self.kind.weighted.then(|| self.weights.values().copied().collect())
    }

    /// In a directed graph, the nodes that it has an edge to.
    pub fn neighbours(&self, node: NodeId) -> Vec<NodeId> {
        sorted(self.underlying.neighbors(node).filter(|&other| !self.kind.directed || self.has_edge(node, other)))
    }

    /// The nodes that have an edge to it. In an undirected graph, these are its neighbours.
    pub fn predecessors(&self, node: NodeId) -> Vec<NodeId> {
        sorted(self.underlying.neighbors(node).filter(|&other| !self.kind.directed || self.has_edge(other, node)))
    }

    /// How many edges it has. In a directed graph, the incoming and the outgoing ones together.
    pub fn degree(&self, node: NodeId) -> usize {
        if self.kind.directed {
            return self.in_degree(node) + self.out_degree(node);
        }
        self.underlying.neighbors(node).count()
    }

    pub fn in_degree(&self, node: NodeId) -> usize {
        self.predecessors(node).len()
    }

    pub fn out_degree(&self, node: NodeId) -> usize {
        self.neighbours(node).len()
    }

    /// In a directed graph a cycle follows the directions, and two opposite edges make one.
    pub fn has_cycle(&self) -> bool {
        if !self.kind.directed {
            return petgraph::algo::is_cyclic_undirected(&self.underlying);
        }
        let directed: DiGraphMap<NodeId, ()> = self.weights.keys().map(|&[u, v]| (u, v)).collect();
        petgraph::algo::toposort(&directed, None).is_err()
    }

    /// Directions are ignored.
    pub fn component_count(&self) -> usize {
        petgraph::algo::connected_components(&self.underlying)
    }
}

fn sorted<T: Ord>(values: impl Iterator<Item = T>) -> Vec<T> {
    let mut values: Vec<T> = values.collect();
    values.sort_unstable();
    values
}
