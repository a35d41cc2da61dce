//! A response, and what the grader says of it.

use serde::{Deserialize, Serialize};

use super::cause::Cause;
use super::error_class::{ErrorClass, WrongCell};
use super::read::{Read, Unreadable};
use crate::chat::FinishReason;

/// Raise this whenever a change could alter a verdict.
pub const GRADER_VERSION: u32 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[derive(strum::Display, strum::IntoStaticStr, strum::VariantArray)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Outcome {
    Correct,
    Wrong,
    Unreadable,
    Truncated,
    Empty,
    Refused,
    ServiceError,
}

impl Outcome {
    pub fn meaning(self) -> &'static str {
        match self {
            Self::Correct => "The answer is right.",
            Self::Wrong => "An answer was found, and it is not the right one.",
            Self::Unreadable => "No single, whole answer was found.",
            Self::Truncated => "The response was cut off before it ended.",
            Self::Empty => "The response is empty.",
            Self::Refused => "The model or its provider refused to answer.",
            Self::ServiceError => "The request failed, so there is no response to grade.",
        }
    }
}

/// What came back for one item.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Response {
    #[serde(rename = "response")]
    pub text: String,
    /// What the model thought first, where that came apart from the text. It is never graded.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub reasoning: String,
    pub finish_reason: Option<FinishReason>,
    pub error: Option<String>,
}

impl Response {
    pub fn of(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Verdict {
    pub outcome: Outcome,
    pub error_class: Option<ErrorClass>,
    pub read: Option<Read>,
    /// Of the cells that both the matrix read and the true one have.
    pub wrong_cells: Vec<WrongCell>,
    pub asymmetric: bool,
    /// In lists of neighbours, each `[u, v]` for which u lists v, and v does not list u.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub one_sided_edges: Vec<[u32; 2]>,
    /// The numbers that head a matrix's rows, unless they are 0, 1, 2 and so on. They do not change the outcome.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub headings: Vec<String>,
    pub cause: Option<Cause>,
    /// Where the response prints the graph after each operation: the first of those that is wrong, counting from 1.
    pub first_bad_step: Option<usize>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub why_unreadable: Option<Unreadable>,
    /// The model that restated an unreadable response. The verdict is then on its words, and `read` has an empty span.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub restated_by: Option<String>,
    pub grader_version: u32,
}

impl Verdict {
    pub(super) fn of(outcome: Outcome) -> Self {
        Self {
            outcome,
            error_class: None,
            read: None,
            wrong_cells: Vec::new(),
            asymmetric: false,
            one_sided_edges: Vec::new(),
            headings: Vec::new(),
            cause: None,
            first_bad_step: None,
            why_unreadable: None,
            restated_by: None,
            grader_version: GRADER_VERSION,
        }
    }
}
