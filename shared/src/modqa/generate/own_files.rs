//! What a run keeps of the user's files of items and of a prompt template.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct ItemFile {
    /// Without its folder.
    pub file_name: String,
    /// A hash of the items, under which they are stored.
    pub items_id: String,
    pub count: u64,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct TemplateFile {
    /// Without its folder.
    pub file_name: String,
    /// In minijinja's syntax.
    pub source: String,
}
