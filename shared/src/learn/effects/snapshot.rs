//! A scene's graph at one step, with the words for its parts.

use crate::graph::{Graph, NodeId, ordered};
use crate::learn::editing::{Key, Scene};

const MOST_LISTED: usize = 8;

pub(super) struct Snapshot {
    pub graph: Graph,
    /// By node id, as are the labels.
    keys: Vec<Key>,
    labels: Vec<String>,
}

/// The items with `separator` between them. A long list loses its middle.
pub(super) fn shortened(mut items: Vec<String>, separator: &str) -> String {
    if items.len() > MOST_LISTED {
        items.splice(MOST_LISTED - 3..items.len() - 1, ["…".to_owned()]);
    }
    items.join(separator)
}

impl Snapshot {
    pub fn of(scene: &Scene, step: usize) -> Self {
        let (graph, keys) = Scene { step, ..scene.clone() }.shown_graph();
        let labels = scene.frame(step).present_nodes().map(|node| node.label.clone()).collect();
        Self { graph: graph.build().unwrap_or_default(), keys, labels }
    }

    pub fn key(&self, node: NodeId) -> Key {
        self.keys[node.index()]
    }

    pub fn node(&self, key: Key) -> Option<NodeId> {
        self.keys.iter().position(|&known| known == key).map(|row| NodeId(row as u32))
    }

    /// For each of this graph's nodes, by id, the same node in `other`.
    pub fn nodes_in(&self, other: &Self) -> Vec<Option<NodeId>> {
        self.keys.iter().map(|&key| other.node(key)).collect()
    }

    pub fn label(&self, node: NodeId) -> &str {
        &self.labels[node.index()]
    }

    pub fn labels(&self, nodes: &[NodeId]) -> Vec<String> {
        nodes.iter().map(|&node| self.label(node).to_owned()).collect()
    }

    /// "0–3–4", or with arrows.
    pub fn walk_text(&self, nodes: &[NodeId]) -> String {
        shortened(self.labels(nodes), self.graph.kind().edge_sign())
    }

    pub fn edges_text(&self, edges: &[[NodeId; 2]]) -> String {
        shortened(edges.iter().map(|edge| self.walk_text(edge)).collect(), ", ")
    }

    pub fn edge_keys(&self, edge: [NodeId; 2]) -> [Key; 2] {
        let keys = edge.map(|end| self.key(end));
        if self.graph.kind().directed { keys } else { ordered(keys) }
    }

    pub fn walk_keys(&self, nodes: &[NodeId]) -> Vec<[Key; 2]> {
        nodes.windows(2).map(|pair| self.edge_keys([pair[0], pair[1]])).collect()
    }
}
