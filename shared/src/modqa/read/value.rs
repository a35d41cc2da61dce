//! What was read from a response, and where.

use serde::{Deserialize, Serialize};

use crate::graph::{Matrix, Weight};
use crate::modqa::question::Answer;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(untagged)]
pub enum ReadValue {
    // First, since serde would take a matrix of two rows for a graph's two fields.
    Matrix(Vec<Vec<Weight>>),
    Answer(Answer),
}

impl ReadValue {
    pub fn as_matrix(&self) -> Option<&Matrix> {
        match self {
            Self::Matrix(rows) => Some(rows),
            Self::Answer(_) => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Read {
    /// `[start, end)` in UTF-8 bytes of the response.
    pub span: [usize; 2],
    pub value: ReadValue,
    /// Names in the answer that belong to no node.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unknown_names: Vec<String>,
}

/// Why no answer could be read.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Unreadable {
    NoAnswer,
    /// The graph that is the answer has an ellipsis in the place of a part.
    Abbreviated,
    /// The response gives these two answers, and does not say which one holds.
    Conflicting {
        readings: Vec<Read>,
    },
}

impl Read {
    pub(super) fn of(span: [usize; 2], answer: Answer) -> Self {
        Self { span, value: ReadValue::Answer(answer), unknown_names: Vec::new() }
    }
}
