//! The user's choice of columns.

use serde::{Deserialize, Serialize};

use super::cells::composed;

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

impl Columns {
    /// Whether the user chose the column of the source or of the target.
    pub(super) fn names_an_end(&self) -> bool {
        [&self.source, &self.target].into_iter().flatten().any(|name| !name.is_empty())
    }
}

/// A header in lower case without spaces or punctuation, so that "Node ID" is "nodeid".
pub(super) fn normalised(header: &str) -> String {
    let name = composed(without_neo4j_type(header));
    name.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// Neo4j's import tool follows a name with its role or its type: `treeId:ID(Trees)` is the id, and `age:int` the age.
fn without_neo4j_type(header: &str) -> &str {
    let Some((name, annotation)) = header.split_once(':') else { return header };
    match annotation.split(['(', '[', '{']).next().unwrap_or(annotation) {
        role @ ("ID" | "START_ID" | "END_ID" | "LABEL" | "TYPE") => role,
        "string" | "int" | "long" | "float" | "double" | "boolean" | "date" | "datetime" => name,
        _ => header,
    }
}
