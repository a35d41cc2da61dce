//! The user's choice of columns.

use serde::{Deserialize, Serialize};

/// Each field is a column's name, or "" for none. A field that is left out is guessed from the usual names.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Columns {
    pub id: Option<String>,
    pub text: Option<Vec<String>>,
    pub label: Option<String>,
    pub split: Option<String>,
    pub node_type: Option<String>,
    /// A column whose cells are lists of numbers.
    pub features: Option<String>,
    pub source: Option<String>,
    pub target: Option<String>,
    pub edge_type: Option<String>,
}

/// A header in lower case without spaces or punctuation, so that "Node ID" is "nodeid".
pub(super) fn normalised(header: &str) -> String {
    header.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
