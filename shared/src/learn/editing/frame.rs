//! What is drawn at one step of a scene.

use super::change::Key;
use super::replay::Replay;
use super::scene::Scene;
use crate::graph::NodeId;
use crate::modqa::Encoding;
use crate::wording::counted;

/// What the step did to a node or an edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Diff {
    Kept,
    Added,
    Removed,
}

impl Diff {
    fn of(is_there_before: bool, is_there_after: bool) -> Self {
        if !is_there_before {
            Self::Added
        } else if is_there_after {
            Self::Kept
        } else {
            Self::Removed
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
    pub diff: Diff,
}

impl FrameNode {
    /// The label's font size, as a share of the circle's radius.
    pub fn label_scale(&self) -> f32 {
        (3.1 / self.label.len() as f32).clamp(0.6, 1.0)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FrameEdge {
    /// Positions in [`Frame::nodes`], the lower first.
    pub rows: [usize; 2],
    pub diff: Diff,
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
    /// The encoding of the text view. The matrix has a view of its own, so its text is sentences with the same numbers.
    pub fn text_encoding(&self) -> Encoding {
        if self.encoding == Encoding::AdjacencyMatrix { Encoding::Incident } else { self.encoding }
    }

    pub fn frame(&self, step: usize) -> Frame {
        let before = self.replay(step.saturating_sub(1));
        let mut after = before.clone();
        if step > 0
            && let Some(&change) = self.changes.get(step - 1)
        {
            let _ = after.apply(change);
        }
        let old = before.state.graph();
        let new = after.state.graph();
        // One change only adds or only removes, so the larger graph has all that is to be drawn.
        let ids = if new.node_count() < old.node_count() { old.nodes() } else { new.nodes() };
        let edges = if new.edge_count() < old.edge_count() { old.edges() } else { new.edges() };
        let node = |&id: &NodeId| {
            let label_in = |replay: &Replay| replay.state.number(id).map(|number| self.encoding.label(number));
            let old_label = label_in(&before);
            let new_label = label_in(&after);
            let diff = Diff::of(old_label.is_some(), new_label.is_some());
            let label = new_label.or(old_label.clone()).unwrap_or_default();
            FrameNode { key: after.keys[id.index()], was: old_label.filter(|old| *old != label), label, diff }
        };
        let edge = |[u, v]: [NodeId; 2]| FrameEdge {
            rows: [u, v].map(|id| ids.partition_point(|&other| other < id)),
            diff: Diff::of(old.has_edge(u, v), new.has_edge(u, v)),
        };
        Frame {
            nodes: ids.iter().map(node).collect(),
            edges: edges.into_iter().map(edge).collect(),
            text: self.text_encoding().write_graph(&after.state),
        }
    }
}

impl Frame {
    pub fn present_nodes(&self) -> impl Iterator<Item = &FrameNode> {
        self.nodes.iter().filter(|node| node.diff != Diff::Removed)
    }

    pub fn present_edges(&self) -> impl Iterator<Item = [&FrameNode; 2]> {
        self.edges.iter().filter(|edge| edge.diff != Diff::Removed).map(|edge| edge.rows.map(|row| &self.nodes[row]))
    }

    pub fn row(&self, key: Key) -> Option<usize> {
        self.nodes.iter().position(|node| node.key == key && node.diff != Diff::Removed)
    }

    pub fn has_edge(&self, [u, v]: [Key; 2]) -> bool {
        self.present_edges().any(|[a, b]| [a.key, b.key] == [u, v] || [a.key, b.key] == [v, u])
    }

    /// "7 nodes and 9 edges".
    pub fn size(&self) -> String {
        let nodes = counted(self.present_nodes().count(), "node");
        let edges = counted(self.present_edges().count(), "edge");
        format!("{nodes} and {edges}")
    }

    /// What a removal did to the other nodes' labels, if the step is one.
    pub fn renumbering(&self) -> Option<String> {
        const MOST_SHOWN: usize = 6;
        if self.nodes.iter().all(|node| node.diff != Diff::Removed) {
            return None;
        }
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
