//! A simple undirected graph whose nodes keep their ids.

use petgraph::graphmap::UnGraphMap;
use serde::{Deserialize, Serialize};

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
    inner: UnGraphMap<NodeId, ()>,
    ids_issued: u32,
}

impl Graph {
    pub fn with_nodes(count: u32) -> Self {
        let mut graph = Self::default();
        for _ in 0..count {
            graph.add_node();
        }
        graph
    }

    /// Loops, repeats and edges to nodes that do not exist are left out.
    pub fn from_edges(node_count: u32, edges: impl IntoIterator<Item = [NodeId; 2]>) -> Self {
        let mut graph = Self::with_nodes(node_count);
        for [u, v] in edges {
            graph.add_edge(u, v);
        }
        graph
    }

    pub fn add_node(&mut self) -> NodeId {
        self.ids_issued += 1;
        self.inner.add_node(NodeId(self.ids_issued - 1))
    }

    pub fn remove_node(&mut self, node: NodeId) -> bool {
        self.inner.remove_node(node)
    }

    /// Whether the edge is new, and joins two different nodes that exist.
    pub fn add_edge(&mut self, u: NodeId, v: NodeId) -> bool {
        u != v && self.has_node(u) && self.has_node(v) && self.inner.add_edge(u, v, ()).is_none()
    }

    pub fn remove_edge(&mut self, u: NodeId, v: NodeId) -> bool {
        self.inner.remove_edge(u, v).is_some()
    }

    pub fn has_node(&self, node: NodeId) -> bool {
        self.inner.contains_node(node)
    }

    pub fn has_edge(&self, u: NodeId, v: NodeId) -> bool {
        self.inner.contains_edge(u, v)
    }

    pub fn node_count(&self) -> usize {
        self.inner.node_count()
    }

    pub fn edge_count(&self) -> usize {
        self.inner.edge_count()
    }

    pub fn non_edge_count(&self) -> usize {
        self.node_count() * self.node_count().saturating_sub(1) / 2 - self.edge_count()
    }

    /// One more than the highest id that a node has ever had.
    pub fn ids_issued(&self) -> u32 {
        self.ids_issued
    }

    pub fn nodes(&self) -> Vec<NodeId> {
        sorted(self.inner.nodes())
    }

    /// Each edge once, the lower id first.
    pub fn edges(&self) -> Vec<[NodeId; 2]> {
        sorted(self.inner.all_edges().map(|(u, v, ())| ordered([u, v])))
    }

    pub fn neighbours(&self, node: NodeId) -> Vec<NodeId> {
        sorted(self.inner.neighbors(node))
    }

    pub fn degree(&self, node: NodeId) -> usize {
        self.inner.neighbors(node).count()
    }

    pub fn has_cycle(&self) -> bool {
        petgraph::algo::is_cyclic_undirected(&self.inner)
    }

    pub fn component_count(&self) -> usize {
        petgraph::algo::connected_components(&self.inner)
    }
}

fn sorted<T: Ord>(values: impl Iterator<Item = T>) -> Vec<T> {
    let mut values: Vec<T> = values.collect();
    values.sort_unstable();
    values
}
