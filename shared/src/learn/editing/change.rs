//! One step of a scene's timeline.

use serde::{Deserialize, Serialize};

/// A node's identity in a scene. Unlike a [`crate::graph::NodeId`], an added node's key does not depend on the
/// additions before it.
pub type Key = u32;

/// An edit by keys, so that it means the same under every encoding and wherever it stands in the timeline.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Change {
    AddEdge(Key, Key),
    RemoveEdge(Key, Key),
    AddNode(Key),
    RemoveNode(Key),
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
}
