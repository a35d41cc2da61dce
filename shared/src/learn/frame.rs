//! What is drawn at one step of a scene.

use super::scene::Replay;
use super::{Key, Scene};
use crate::graph::NodeId;
use crate::modqa::Encoding;
use crate::wording::counted;

/// What the step did to a node or an edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    Kept,
    Added,
    Removed,
}

impl Fate {
    fn of(before: bool, after: bool) -> Self {
        match (before, after) {
            (false, _) => Self::Added,
            (true, false) => Self::Removed,
            (true, true) => Self::Kept,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Kept => "kept",
            Self::Added => "added",
            Self::Removed => "removed",
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct FrameNode {
    pub key: Key,
    pub label: String,
    /// Its label before the step, if that was another.
    pub was: Option<String>,
    pub fate: Fate,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FrameEdge {
    /// Positions in [`Frame::nodes`], the lower first.
    pub rows: [usize; 2],
    pub fate: Fate,
}

/// The graph at a step, together with what that step removed.
#[derive(Clone, Debug, PartialEq)]
pub struct Frame {
    /// In the order of the matrix's rows.
    pub nodes: Vec<FrameNode>,
    pub edges: Vec<FrameEdge>,
    /// The graph in [`Scene::text_encoding`].
    pub text: String,
}

impl Scene {
    /// The matrix has a view of its own, so beside it stand sentences that use its numbers.
    pub fn text_encoding(&self) -> Encoding {
        if self.encoding == Encoding::AdjacencyMatrix { Encoding::Incident } else { self.encoding }
    }

    pub fn frame(&self, step: usize) -> Frame {
        let before = self.replay(step.saturating_sub(1));
        let mut after = before.clone();
        if let Some(&change) = self.changes.get(step.wrapping_sub(1)) {
            let _ = after.apply(change);
        }
        let old = before.state.graph();
        let new = after.state.graph();
        let ids = if new.node_count() < old.node_count() { old.nodes() } else { new.nodes() };
        let node = |&id: &NodeId| {
            let label_in = |replay: &Replay| replay.state.number(id).map(|number| self.encoding.label(number));
            let was = label_in(&before);
            let is = label_in(&after);
            let fate = Fate::of(was.is_some(), is.is_some());
            let label = is.or(was.clone()).unwrap_or_default();
            FrameNode { key: after.keys[id.index()], was: was.filter(|was| *was != label), label, fate }
        };
        let edge = |ends: [NodeId; 2]| FrameEdge {
            rows: ends.map(|id| ids.partition_point(|&other| other < id)),
            fate: Fate::of(old.has_edge(ends[0], ends[1]), new.has_edge(ends[0], ends[1])),
        };
        let edges = if new.edge_count() < old.edge_count() { old.edges() } else { new.edges() };
        Frame {
            nodes: ids.iter().map(node).collect(),
            edges: edges.into_iter().map(edge).collect(),
            text: self.text_encoding().write_graph(&after.state),
        }
    }
}

impl Frame {
    pub fn present_nodes(&self) -> impl Iterator<Item = &FrameNode> {
        self.nodes.iter().filter(|node| node.fate != Fate::Removed)
    }

    pub fn present_edges(&self) -> impl Iterator<Item = [&FrameNode; 2]> {
        self.edges.iter().filter(|edge| edge.fate != Fate::Removed).map(|edge| edge.rows.map(|row| &self.nodes[row]))
    }

    pub fn row(&self, key: Key) -> Option<usize> {
        self.nodes.iter().position(|node| node.key == key && node.fate != Fate::Removed)
    }

    pub fn has_edge(&self, [u, v]: [Key; 2]) -> bool {
        self.present_edges().any(|[a, b]| [a.key, b.key] == [u, v] || [a.key, b.key] == [v, u])
    }

    /// "7 nodes and 9 edges".
    pub fn size(&self) -> String {
        format!(
            "{} and {}",
            counted(self.present_nodes().count(), "node"),
            counted(self.present_edges().count(), "edge")
        )
    }

    /// What a removal did to the other nodes' labels, if the step is one.
    pub fn renumbering(&self) -> Option<String> {
        const MOST_SHOWN: usize = 6;
        self.nodes.iter().find(|node| node.fate == Fate::Removed)?;
        let moved = self.nodes.iter().filter_map(|node| Some(format!("{} → {}", node.was.as_ref()?, node.label)));
        let mut moved: Vec<String> = moved.collect();
        if moved.len() > MOST_SHOWN {
            moved.splice(MOST_SHOWN - 2..moved.len() - 1, ["…".to_owned()]);
        }
        Some(if moved.is_empty() {
            "The other nodes keep their labels.".to_owned()
        } else {
            format!("The later nodes are renumbered: {}.", moved.join(", "))
        })
    }
}
