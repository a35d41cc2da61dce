//! What a teacher chooses from in a recipe.

use serde::{Deserialize, Serialize};

use crate::graph::EditKind;
use crate::modqa::Encoding;

/// The kinds of edit that an exercise draws from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display, strum::VariantArray)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Operations {
    AddEdge,
    RemoveEdge,
    AddNode,
    RemoveNode,
    ContractEdge,
    SubdivideEdge,
    ReverseEdge,
    SetWeight,
    #[strum(serialize = "add_or_remove")]
    Mix,
    AnyKind,
}

impl Operations {
    pub(super) fn edit_kinds(self) -> &'static [EditKind] {
        match self {
            Self::AddEdge => &[EditKind::AddEdge],
            Self::RemoveEdge => &[EditKind::RemoveEdge],
            Self::AddNode => &[EditKind::AddNode],
            Self::RemoveNode => &[EditKind::RemoveNode],
            Self::ContractEdge => &[EditKind::ContractEdge],
            Self::SubdivideEdge => &[EditKind::SubdivideEdge],
            Self::ReverseEdge => &[EditKind::ReverseEdge],
            Self::SetWeight => &[EditKind::SetWeight],
            Self::Mix => EditKind::PAPER,
            // Spelt out, so that a further kind of edit changes no link.
            Self::AnyKind => &[
                EditKind::AddEdge,
                EditKind::RemoveEdge,
                EditKind::AddNode,
                EditKind::RemoveNode,
                EditKind::ContractEdge,
                EditKind::SubdivideEdge,
                EditKind::ReverseEdge,
                EditKind::SetWeight,
            ],
        }
    }

    pub(super) fn is_the_papers(self) -> bool {
        self.edit_kinds().iter().all(|kind| EditKind::PAPER.contains(kind))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, strum::Display, strum::VariantArray)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum NodeNames {
    /// Numbers, or the names that the encoding has.
    #[default]
    Usual,
    Letters,
    People,
}

impl NodeNames {
    pub(super) fn list(self, count: u32) -> Option<Vec<String>> {
        let encoding = match self {
            Self::Usual => return None,
            Self::Letters => Encoding::Expert,
            Self::People => Encoding::Friendship,
        };
        Some((0..count).map(|number| encoding.label(number)).collect())
    }
}
