//! A plan together with the items that were made for it.

use serde::{Deserialize, Serialize};

use super::item::{Item, ItemRole};
use super::plan::Plan;

/// What never changes once a study is made.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Study {
    pub id: String,
    /// The secret part of the workers' link.
    pub invitation: String,
    /// RFC 3339, in UTC.
    pub created: String,
    pub plan: Plan,
    pub items: Vec<Item>,
}

impl Study {
    /// The indices of the items that have the role.
    pub(crate) fn with_role(&self, role: ItemRole) -> impl Iterator<Item = usize> {
        (0..self.items.len()).filter(move |&item| self.items[item].role == role)
    }
}
