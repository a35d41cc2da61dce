//! One step of a scene's timeline.

use serde::{Deserialize, Serialize};

use crate::graph::{EditError, Weight};

/// A node's identity in a scene. Unlike a [`crate::graph::NodeId`], an added node's key does not depend on the
/// additions before it.
pub type Key = u32;

/// An edit by keys, so that it means the same under every encoding and wherever it stands in the timeline. In a
/// directed graph, an edge goes from the first key to the second.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Change {
    AddEdge(Key, Key),
    RemoveEdge(Key, Key),
    AddNode(Key),
    RemoveNode(Key),
    AddWeightedEdge(Key, Key, Weight),
    /// The second node merges into the first.
    ContractEdge(Key, Key),
    /// The third key is the new node's.
    SubdivideEdge(Key, Key, Key),
    ReverseEdge(Key, Key),
    SetWeight(Key, Key, Weight),
}

impl Change {
    pub fn added_key(self) -> Option<Key> {
        match self {
            Self::AddNode(key) | Self::SubdivideEdge(_, _, key) => Some(key),
            _ => None,
        }
    }
}

/// Why a change is impossible. Each message completes "That cannot be done: …", and calls nodes by their labels.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum ChangeError {
    #[error("it names a node that is not there at that step")]
    NoSuchNode,
    #[error("it adds a node twice")]
    NodeAddedTwice,
    #[error("the last node has to stay")]
    LastNode,
    #[error("an edge needs two different nodes")]
    SelfLoop,
    #[error("{0} and {1} are already joined")]
    EdgeExists(String, String),
    #[error("there is no edge between {0} and {1}")]
    NoSuchEdge(String, String),
    #[error("there is already an edge from {0} to {1}")]
    DirectedEdgeExists(String, String),
    #[error("there is no edge from {0} to {1}")]
    NoSuchDirectedEdge(String, String),
    /// One whose message names no node.
    #[error(transparent)]
    Other(EditError),
}
