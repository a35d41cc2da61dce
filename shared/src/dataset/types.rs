//! The node types and edge types of a heterogeneous graph.

use serde::{Deserialize, Serialize};

/// The type of each node, or of each edge. A plain graph has none.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Types {
    pub names: Vec<String>,
    /// Positions in `names`.
    pub members: Vec<u8>,
}

impl Types {
    /// A limit, because HGT has separate weights for each type.
    pub const MAX: usize = 64;

    /// From each member's type. `None` if there are more than [`Self::MAX`] types.
    pub fn of<'a>(names: impl IntoIterator<Item = &'a str>) -> Option<Self> {
        let mut types = Self::default();
        for name in names {
            types.push(name)?;
        }
        Some(types.unless_single())
    }

    /// Adds a member. `None` if its type would be one more than [`Self::MAX`].
    pub(crate) fn push(&mut self, name: &str) -> Option<()> {
        let position = self.names.iter().position(|known| known == name).unwrap_or(self.names.len());
        if position >= Self::MAX {
            return None;
        }
        if position == self.names.len() {
            self.names.push(name.to_owned());
        }
        self.members.push(position as u8);
        Some(())
    }

    /// A graph with only one type is stored as a plain graph.
    pub(crate) fn unless_single(self) -> Self {
        if self.names.len() > 1 { self } else { Self::default() }
    }

    pub fn count(&self) -> usize {
        self.names.len().max(1)
    }

    pub fn index(&self, member: usize) -> usize {
        self.members.get(member).copied().unwrap_or(0).into()
    }

    pub fn name(&self, member: usize) -> Option<&str> {
        self.names.get(self.index(member)).map(String::as_str).filter(|name| !name.is_empty())
    }

    /// The types of those members only.
    pub fn among(&self, members: &[usize]) -> Self {
        let members = members.iter().filter_map(|&member| self.members.get(member).copied()).collect();
        Self { names: self.names.clone(), members }
    }
}
