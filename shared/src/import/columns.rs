//! Which column is which.

use serde::{Deserialize, Serialize};

/// Each is a column's name, "" for none, or left out to be told from the usual names.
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
pub(crate) fn normalised(header: &str) -> String {
    header.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// Numbers between commas, semicolons or spaces, in brackets or not.
pub(crate) fn numbers_in(text: &str) -> Result<Vec<f32>, String> {
    let words = text.split([',', ';', ' ', '\t', '\n', '[', ']']).filter(|word| !word.is_empty());
    let number = |word: &str| match word {
        // Most of a bag of words, which may be hundreds of megabytes.
        "0" | "0.0" => Ok(0.0),
        _ => (word.parse().ok().filter(|number: &f32| number.is_finite()))
            .ok_or_else(|| format!("{:?} is not a number", crate::wording::clipped(word, 30))),
    };
    words.map(number).collect()
}
