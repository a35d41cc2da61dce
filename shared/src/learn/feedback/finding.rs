//! A mistake, with the sentence that tells it.

use serde::{Deserialize, Serialize};

use crate::wording::listed;

/// Keeps a list short enough to be read.
pub(super) const MOST_NAMED: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[derive(strum::Display, strum::IntoStaticStr, strum::VariantArray)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Mistake {
    NoAnswer,
    Unchanged,
    DidNotRenumber,
    CountedFromOne,
    SkippedStep,
    RemovedAnotherNode,
    NotSquare,
    WrongNodes,
    NextCell,
    OneSided,
    ConnectedNewNode,
    WrongEdges,
    CountedTwice,
    WrongAnswer,
}

impl Mistake {
    pub fn title(self) -> &'static str {
        match self {
            Self::NoAnswer => "Gave no readable answer",
            Self::Unchanged => "Left the graph unchanged",
            Self::DidNotRenumber => "May not have renumbered",
            Self::CountedFromOne => "May have counted from 1",
            Self::SkippedStep => "May have skipped an operation",
            Self::RemovedAnotherNode => "May have removed the wrong node",
            Self::NotSquare => "Matrix not square",
            Self::WrongNodes => "Missing or extra nodes",
            Self::NextCell => "Changed the cell next to the right one",
            Self::OneSided => "Changed only one of an edge's two cells",
            Self::ConnectedNewNode => "Gave a new node edges",
            Self::WrongEdges => "Missing or extra edges",
            Self::CountedTwice => "May have counted each edge twice",
            Self::WrongAnswer => "Another wrong answer",
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    pub mistake: Mistake,
    pub sentence: String,
}

impl Finding {
    pub(super) fn new(mistake: Mistake, sentence: impl Into<String>) -> Self {
        Self { mistake, sentence: sentence.into() }
    }
}

/// "a, b, c, d, and 3 more", or `None` for no names.
pub(super) fn short_list(mut names: Vec<String>) -> Option<String> {
    if names.is_empty() {
        return None;
    }
    if names.len() > MOST_NAMED + 1 {
        let rest = names.len() - MOST_NAMED;
        names.truncate(MOST_NAMED);
        names.push(format!("{rest} more"));
    }
    Some(listed(&names))
}
