//! The kinds of edit sequence.

use serde::{Deserialize, Serialize};
use strum::VariantArray;

use crate::graph::{Edit, EditKind};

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
    Mix,
}

impl Modification {
    /// The narrowest that covers the edits, or `None` if there are none. Edits that the paper lacks count as a mix.
    pub fn of(edits: &[Edit]) -> Option<Self> {
        if edits.is_empty() {
            return None;
        }
        let covers = |modification: &Self| edits.iter().all(|edit| modification.edit_kinds().contains(&edit.kind()));
        Self::VARIANTS.iter().copied().find(covers).or(Some(Self::Mix))
    }

    pub fn edit_kinds(self) -> &'static [EditKind] {
        match self {
            Self::AddEdge => &[EditKind::AddEdge],
            Self::RemoveEdge => &[EditKind::RemoveEdge],
            Self::AddNode => &[EditKind::AddNode],
            Self::RemoveNode => &[EditKind::RemoveNode],
            Self::Mix => EditKind::PAPER,
        }
    }
}
