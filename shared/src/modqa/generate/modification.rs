//! The kinds of edit sequence.

use serde::{Deserialize, Serialize};
use strum::VariantArray;

use crate::graph::{Edit, EditKind, GraphKind};

/// The order is part of every seed's meaning.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[derive(strum::Display, strum::IntoStaticStr, strum::VariantArray)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Modification {
    AddEdge,
    RemoveEdge,
    AddNode,
    RemoveNode,
    /// Of the paper's four operations.
    Mix,
    ContractEdge,
    SubdivideEdge,
    ReverseEdge,
    SetWeight,
    /// Of every operation that the graph can take.
    MixAll,
}

impl Modification {
    /// The modifications of the GraphModQA paper. Defaults use this list, so it never changes.
    pub const PAPER: &'static [Self] = &[Self::AddEdge, Self::RemoveEdge, Self::AddNode, Self::RemoveNode, Self::Mix];

    /// The narrowest that covers the edits, or `None` if there are none.
    pub fn of(edits: &[Edit]) -> Option<Self> {
        if edits.is_empty() {
            return None;
        }
        Self::VARIANTS.iter().copied().find(|modification| modification.covers(edits))
    }

    pub(super) fn covers(self, edits: &[Edit]) -> bool {
        edits.iter().all(|edit| self.edit_kinds().contains(&edit.kind()))
    }

    /// Whether a graph of that kind can take any of its edits.
    pub fn suits(self, kind: GraphKind) -> bool {
        self.edit_kinds().iter().any(|edit| edit.suits(kind))
    }

    pub fn edit_kinds(self) -> &'static [EditKind] {
        match self {
            Self::AddEdge => &[EditKind::AddEdge],
            Self::RemoveEdge => &[EditKind::RemoveEdge],
            Self::AddNode => &[EditKind::AddNode],
            Self::RemoveNode => &[EditKind::RemoveNode],
            Self::Mix => EditKind::PAPER,
            Self::ContractEdge => &[EditKind::ContractEdge],
            Self::SubdivideEdge => &[EditKind::SubdivideEdge],
            Self::ReverseEdge => &[EditKind::ReverseEdge],
            Self::SetWeight => &[EditKind::SetWeight],
            Self::MixAll => EditKind::VARIANTS,
        }
    }
}
