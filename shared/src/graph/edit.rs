//! Edits, addressed by the numbers that a reader sees.

use serde::{Deserialize, Serialize};

use super::kind::GraphKind;
use super::weight::Weight;

/// What a prompt calls a node at one step of a sequence of edits.
pub type NodeNumber = u32;

/// One change to a graph. Its nodes are [`NodeNumber`]s, and in a directed graph its edge goes from `u` to `v`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(tag = "op", rename_all = "snake_case")]
pub enum Edit {
    AddEdge {
        u: u32,
        v: u32,
        /// Without it, the edge weighs 1.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        weight: Option<Weight>,
    },
    RemoveEdge {
        u: u32,
        v: u32,
    },
    AddNode,
    RemoveNode {
        node: u32,
    },
    /// `v` is removed, and its other edges move to `u`. Of two edges that then coincide, the lighter stays.
    ContractEdge {
        u: u32,
        v: u32,
    },
    /// A new node goes between `u` and `v`. Both of its edges take the old edge's weight.
    SubdivideEdge {
        u: u32,
        v: u32,
    },
    ReverseEdge {
        u: u32,
        v: u32,
    },
    SetWeight {
        u: u32,
        v: u32,
        weight: Weight,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[derive(strum::Display, strum::IntoStaticStr, strum::VariantArray)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum EditKind {
    AddEdge,
    RemoveEdge,
    AddNode,
    RemoveNode,
    ContractEdge,
    SubdivideEdge,
    ReverseEdge,
    SetWeight,
}

impl EditKind {
    /// The edits of the GraphModQA paper. Seeds draw from this list, so it never changes.
    pub const PAPER: &'static [Self] = &[Self::AddEdge, Self::RemoveEdge, Self::AddNode, Self::RemoveNode];

    /// Whether a graph of that kind can take such an edit.
    pub fn suits(self, kind: GraphKind) -> bool {
        match self {
            Self::ReverseEdge => kind.directed,
            Self::SetWeight => kind.weighted,
            _ => true,
        }
    }
}

impl Edit {
    pub const fn add_edge(u: NodeNumber, v: NodeNumber) -> Self {
        Self::AddEdge { u, v, weight: None }
    }

    pub fn kind(self) -> EditKind {
        match self {
            Self::AddEdge { .. } => EditKind::AddEdge,
            Self::RemoveEdge { .. } => EditKind::RemoveEdge,
            Self::AddNode => EditKind::AddNode,
            Self::RemoveNode { .. } => EditKind::RemoveNode,
            Self::ContractEdge { .. } => EditKind::ContractEdge,
            Self::SubdivideEdge { .. } => EditKind::SubdivideEdge,
            Self::ReverseEdge { .. } => EditKind::ReverseEdge,
            Self::SetWeight { .. } => EditKind::SetWeight,
        }
    }

    /// The ends of the edge that it names, if it names one.
    pub fn edge(self) -> Option<[NodeNumber; 2]> {
        match self {
            Self::AddEdge { u, v, .. }
            | Self::RemoveEdge { u, v }
            | Self::ContractEdge { u, v }
            | Self::SubdivideEdge { u, v }
            | Self::ReverseEdge { u, v }
            | Self::SetWeight { u, v, .. } => Some([u, v]),
            Self::AddNode | Self::RemoveNode { .. } => None,
        }
    }

    pub fn adds_node(self) -> bool {
        matches!(self, Self::AddNode | Self::SubdivideEdge { .. })
    }

    pub fn removed_node(self) -> Option<NodeNumber> {
        match self {
            Self::RemoveNode { node } | Self::ContractEdge { v: node, .. } => Some(node),
            _ => None,
        }
    }

    /// The same edit with each node number passed through `renumber`.
    pub fn map_numbers(mut self, renumber: impl Fn(NodeNumber) -> Option<NodeNumber>) -> Option<Self> {
        match &mut self {
            Self::AddEdge { u, v, .. }
            | Self::RemoveEdge { u, v }
            | Self::ContractEdge { u, v }
            | Self::SubdivideEdge { u, v }
            | Self::ReverseEdge { u, v }
            | Self::SetWeight { u, v, .. } => {
                *u = renumber(*u)?;
                *v = renumber(*v)?;
            }
            Self::RemoveNode { node } => *node = renumber(*node)?,
            Self::AddNode => {}
        }
        Some(self)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum EditError {
    #[error("there is no node {0}")]
    NoSuchNode(NodeNumber),
    #[error("node {0} cannot be joined to itself")]
    SelfLoop(NodeNumber),
    #[error("nodes {0} and {1} are already joined")]
    EdgeExists(NodeNumber, NodeNumber),
    #[error("there is no edge between nodes {0} and {1}")]
    NoSuchEdge(NodeNumber, NodeNumber),
    #[error("there is already an edge from node {0} to node {1}")]
    DirectedEdgeExists(NodeNumber, NodeNumber),
    #[error("there is no edge from node {0} to node {1}")]
    NoSuchDirectedEdge(NodeNumber, NodeNumber),
    #[error("the graph is undirected, so its edges have no direction to reverse")]
    NotDirected,
    #[error("the graph is unweighted, so its edges cannot be given weights")]
    NotWeighted,
    #[error("an edge cannot have the weight 0, because 0 in a matrix means that there is no edge")]
    ZeroWeight,
    #[error("the weight {0} is outside the limits of minus and plus a billion")]
    WeightTooLarge(Weight),
}

impl Weight {
    /// The weight itself, if an edge may have it.
    pub fn for_edge(self) -> Result<Self, EditError> {
        if self.is_zero() {
            return Err(EditError::ZeroWeight);
        }
        if self.abs() > Self::MAX_EDGE {
            return Err(EditError::WeightTooLarge(self));
        }
        Ok(self)
    }
}
