//! Plays changes on a graph, and translates between a scene's keys and the numbers that a prompt uses.

use std::collections::BTreeMap;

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
    /// Empty if nodes go by the encoding's labels.
    names: BTreeMap<Key, String>,
}

impl Replay {
    pub fn new(graph: Graph, encoding: Encoding, names: BTreeMap<Key, String>) -> Self {
        let keys = (0..graph.ids_issued()).collect();
        Self { state: NumberedGraph::new(graph, encoding.numbering()), edits: Vec::new(), keys, encoding, names }
    }

    pub fn number(&self, key: Key) -> Option<NodeNumber> {
        let id = self.keys.iter().position(|&known| known == key)?;
        self.state.number(NodeId(id as u32))
    }

    pub fn key(&self, number: NodeNumber) -> Option<Key> {
        let id = self.state.id(number).ok()?;
        self.keys.get(id.index()).copied()
    }

    /// What every view calls the node that now has this number.
    pub fn label(&self, number: NodeNumber) -> String {
        let name = if self.names.is_empty() { None } else { self.key(number).and_then(|key| self.names.get(&key)) };
        name.cloned().unwrap_or_else(|| self.encoding.label(number))
    }

    /// The names of all nodes so far, by id, if the scene has names of its own.
    pub fn given_names(&self) -> Option<Vec<String>> {
        let name = |key: &Key| self.names.get(key).cloned().unwrap_or_default();
        (!self.names.is_empty()).then(|| self.keys.iter().map(name).collect())
    }

    /// The edit as a change, where a node that it adds takes the key `fresh`.
    pub fn change(&self, edit: Edit, fresh: Key) -> Option<Change> {
        let key = |number| self.key(number);
        Some(match edit {
            Edit::AddEdge { u, v, weight: None } => Change::AddEdge(key(u)?, key(v)?),
            Edit::AddEdge { u, v, weight: Some(weight) } => Change::AddWeightedEdge(key(u)?, key(v)?, weight),
            Edit::RemoveEdge { u, v } => Change::RemoveEdge(key(u)?, key(v)?),
            Edit::AddNode => Change::AddNode(fresh),
            Edit::RemoveNode { node } => Change::RemoveNode(key(node)?),
            Edit::ContractEdge { u, v } => Change::ContractEdge(key(u)?, key(v)?),
            Edit::SubdivideEdge { u, v } => Change::SubdivideEdge(key(u)?, key(v)?, fresh),
            Edit::ReverseEdge { u, v } => Change::ReverseEdge(key(u)?, key(v)?),
            Edit::SetWeight { u, v, weight } => Change::SetWeight(key(u)?, key(v)?, weight),
        })
    }

    fn edit(&self, change: Change) -> Option<Edit> {
        let number = |key| self.number(key);
        Some(match change {
            Change::AddEdge(u, v) => Edit::add_edge(number(u)?, number(v)?),
            Change::AddWeightedEdge(u, v, weight) => {
                Edit::AddEdge { u: number(u)?, v: number(v)?, weight: Some(weight) }
            }
            Change::RemoveEdge(u, v) => Edit::RemoveEdge { u: number(u)?, v: number(v)? },
            Change::AddNode(_) => Edit::AddNode,
            Change::RemoveNode(key) => Edit::RemoveNode { node: number(key)? },
            Change::ContractEdge(u, v) => Edit::ContractEdge { u: number(u)?, v: number(v)? },
            Change::SubdivideEdge(u, v, _) => Edit::SubdivideEdge { u: number(u)?, v: number(v)? },
            Change::ReverseEdge(u, v) => Edit::ReverseEdge { u: number(u)?, v: number(v)? },
            Change::SetWeight(u, v, weight) => Edit::SetWeight { u: number(u)?, v: number(v)?, weight },
        })
    }

    /// An impossible change changes nothing.
    pub fn apply(&mut self, change: Change) -> Result<(), ChangeError> {
        if change.added_key().is_some_and(|key| self.keys.contains(&key)) {
            return Err(ChangeError::NodeAddedTwice);
        }
        let edit = self.edit(change).ok_or(ChangeError::NoSuchNode)?;
        if edit.kind() == EditKind::RemoveNode && self.state.graph().node_count() == 1 {
            return Err(ChangeError::LastNode);
        }
        self.state.apply(edit).map_err(|error| self.with_labels(error))?;
        self.keys.extend(change.added_key());
        self.edits.push(edit);
        Ok(())
    }

    fn with_labels(&self, error: EditError) -> ChangeError {
        let label = |number| self.label(number);
        match error {
            EditError::SelfLoop(_) => ChangeError::SelfLoop,
            EditError::EdgeExists(u, v) => ChangeError::EdgeExists(label(u), label(v)),
            EditError::NoSuchEdge(u, v) => ChangeError::NoSuchEdge(label(u), label(v)),
            EditError::DirectedEdgeExists(u, v) => ChangeError::DirectedEdgeExists(label(u), label(v)),
            EditError::NoSuchDirectedEdge(u, v) => ChangeError::NoSuchDirectedEdge(label(u), label(v)),
            EditError::NoSuchNode(_) => ChangeError::NoSuchNode,
            other => ChangeError::Other(other),
        }
    }

    /// A few words for a change that comes next, in the labels that hold before it.
    pub fn title(&self, change: Change) -> String {
        let Some(edit) = self.edit(change) else { return String::new() };
        let joint = self.state.kind().edge_sign();
        let edge = edit.edge().map(|[u, v]| format!("{}{joint}{}", self.label(u), self.label(v))).unwrap_or_default();
        match edit {
            Edit::AddEdge { weight: None, .. } => format!("Add edge {edge}"),
            Edit::AddEdge { weight: Some(weight), .. } => format!("Add edge {edge} with weight {weight}"),
            Edit::RemoveEdge { .. } => format!("Remove edge {edge}"),
            Edit::AddNode => {
                let name = change.added_key().and_then(|key| self.names.get(&key)).cloned();
                format!("Add node {}", name.unwrap_or_else(|| self.encoding.label(self.state.next_number())))
            }
            Edit::RemoveNode { node } => format!("Remove node {}", self.label(node)),
            Edit::ContractEdge { .. } => format!("Contract edge {edge}"),
            Edit::SubdivideEdge { .. } => format!("Subdivide edge {edge}"),
            Edit::ReverseEdge { .. } => format!("Reverse edge {edge}"),
            Edit::SetWeight { weight, .. } => format!("Set weight of {edge} to {weight}"),
        }
    }
}
