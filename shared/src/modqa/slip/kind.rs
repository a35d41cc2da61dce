//! The slips, and where each can happen.

use crate::graph::{Edit, GraphKind, NodeNumber};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slip {
    pub kind: SlipKind,
    /// The operation that it is made in, counting from 1. With `None` it is made wherever it can be.
    pub step: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum SlipKind {
    // Slips in the numbers of the nodes.
    /// A matrix's nodes keep their numbers after a removal.
    DidNotRenumber,
    /// The right neighbours in a matrix, under the numbers that they had at the start.
    AnsweredInOldNumbers,
    /// Nodes that should keep their numbers move up after a removal.
    Renumbered,
    /// The right nodes, numbered as if the later ones had moved up.
    AnsweredInNewNumbers,
    CountedFromOne,

    // Slips in reading the final graph.
    CountedTwice,
    /// Every edge is taken the wrong way round, as when rows are taken for columns.
    ReadBackwards,
    IgnoredDirections,
    IgnoredWeights,

    // Slips in an operation.
    Skipped,
    /// The node is as the operation would call it. Where nodes have names, it is the index of its name.
    RemovedAnotherNode(NodeNumber),
    /// A node that should go loses its edges, and stays.
    KeptNode,
    WrongDirection,
    BothDirections,
    WeightOne,
    AddedWeights,
    KeptHeavier,
    HalvedWeight,
    MergedOtherWay,
    /// A contraction removes the node together with its edges.
    LostEdges,
    /// A contraction moves the edges that leave the node, and not those that arrive.
    LostIncomingEdges,
    OnlyRemovedEdge,
    KeptOldEdge,
}

impl SlipKind {
    /// The slips that are typical of this edit. Skipping it and removing another node are not among them.
    pub(super) fn typical_of(edit: Edit, graph: GraphKind) -> Vec<Self> {
        let [always, if_directed, if_weighted]: [&[Self]; 3] = match edit {
            Edit::AddNode => [&[], &[], &[]],
            Edit::RemoveNode { .. } => [&[Self::KeptNode], &[], &[]],
            Edit::AddEdge { .. } => [&[], &[Self::WrongDirection, Self::BothDirections], &[Self::WeightOne]],
            Edit::RemoveEdge { .. } => [&[], &[Self::WrongDirection, Self::BothDirections], &[]],
            Edit::SetWeight { .. } => {
                [&[], &[Self::WrongDirection, Self::BothDirections], &[Self::WeightOne, Self::AddedWeights]]
            }
            Edit::ReverseEdge { .. } => [&[Self::KeptOldEdge, Self::OnlyRemovedEdge], &[], &[Self::WeightOne]],
            Edit::SubdivideEdge { .. } => [
                &[Self::KeptOldEdge, Self::OnlyRemovedEdge],
                &[Self::WrongDirection, Self::BothDirections],
                &[Self::WeightOne, Self::HalvedWeight],
            ],
            Edit::ContractEdge { .. } => [
                &[Self::KeptNode, Self::MergedOtherWay, Self::LostEdges, Self::OnlyRemovedEdge],
                &[Self::LostIncomingEdges],
                &[Self::AddedWeights, Self::KeptHeavier],
            ],
        };
        let if_directed = if graph.directed { if_directed } else { &[] };
        let if_weighted = if graph.weighted { if_weighted } else { &[] };
        [always, if_directed, if_weighted].concat()
    }
}
