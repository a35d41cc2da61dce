//! Plays changes on a graph, and translates between a scene's keys and the numbers that a prompt uses.

use super::change::{Change, ChangeError, Key};
use crate::graph::{Edit, EditError, EditKind, Graph, NodeId, NodeNumber, NumberedGraph};
use crate::modqa::Encoding;

/// A scene's graph after some of its changes.
#[derive(Clone)]
pub(super) struct Replay {
    pub state: NumberedGraph,
    pub edits: Vec<Edit>,
    /// By node id.
    pub keys: Vec<Key>,
    encoding: Encoding,
}

impl Replay {
    pub fn new(graph: Graph, encoding: Encoding) -> Self {
        let keys = (0..graph.ids_issued()).collect();
        Self { state: NumberedGraph::new(graph, encoding.numbering()), edits: Vec::new(), keys, encoding }
    }

    pub fn number(&self, key: Key) -> Option<NodeNumber> {
        let id = self.keys.iter().position(|&known| known == key)?;
        self.state.number(NodeId(id as u32))
    }

    pub fn key(&self, number: NodeNumber) -> Option<Key> {
        let id = self.state.id(number).ok()?;
        self.keys.get(id.index()).copied()
    }

    /// The edit as a change, where a node that it adds takes the key `fresh`.
    pub fn change(&self, edit: Edit, fresh: Key) -> Option<Change> {
        Some(match edit {
            Edit::AddEdge { u, v, .. } => Change::AddEdge(self.key(u)?, self.key(v)?),
            Edit::RemoveEdge { u, v } => Change::RemoveEdge(self.key(u)?, self.key(v)?),
            Edit::AddNode => Change::AddNode(fresh),
            Edit::RemoveNode { node } => Change::RemoveNode(self.key(node)?),
            _ => return None,
        })
    }

    /// An impossible change changes nothing.
    pub fn apply(&mut self, change: Change) -> Result<(), ChangeError> {
        let number = |key| self.number(key).ok_or(ChangeError::NoSuchNode);
        let edit = match change {
            Change::AddEdge(u, v) => Edit::add_edge(number(u)?, number(v)?),
            Change::RemoveEdge(u, v) => Edit::RemoveEdge { u: number(u)?, v: number(v)? },
            Change::AddNode(key) if self.keys.contains(&key) => return Err(ChangeError::NodeAddedTwice),
            Change::AddNode(_) => Edit::AddNode,
            Change::RemoveNode(key) => Edit::RemoveNode { node: number(key)? },
        };
        if edit.kind() == EditKind::RemoveNode && self.state.graph().node_count() == 1 {
            return Err(ChangeError::LastNode);
        }
        let label = |number| self.encoding.label(number);
        self.state.apply(edit).map_err(|error| match error {
            EditError::SelfLoop(_) => ChangeError::SelfLoop,
            EditError::EdgeExists(u, v) => ChangeError::EdgeExists(label(u), label(v)),
            EditError::NoSuchEdge(u, v) => ChangeError::NoSuchEdge(label(u), label(v)),
            _ => ChangeError::NoSuchNode,
        })?;
        if let Change::AddNode(key) = change {
            self.keys.push(key);
        }
        self.edits.push(edit);
        Ok(())
    }
}
