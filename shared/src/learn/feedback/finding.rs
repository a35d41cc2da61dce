//! A mistake, with the sentence that tells it.

use serde::{Deserialize, Serialize};

use crate::modqa::Slip;
use crate::wording::listed;

/// Keeps a list short enough to be read.
pub(super) const MOST_NAMED: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[derive(strum::Display, strum::IntoStaticStr, strum::VariantArray)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Mistake {
    // What an answer shows.
    NoAnswer,
    Unchanged,
    NotSquare,
    EmptyRow,
    WrongNodes,
    NextCell,
    OneSided,
    Loop,
    NotZeroOrOne,
    ConnectedNewNode,
    WrongEdges,
    WrongWeights,

    // The one kind of slip that would give an answer.
    DidNotRenumber,
    Renumbered,
    CountedFromOne,
    CountedTwice,
    SkippedStep,
    RemovedAnotherNode,
    KeptNode,
    WrongDirection,
    IgnoredDirections,
    IgnoredWeights,
    AddedWeights,
    KeptHeavier,
    HalvedWeight,
    MergedOtherWay,
    LostEdges,
    OnlyRemovedEdge,
    KeptOldEdge,

    // An answer to a goal.
    GoalNotReached,
    TooManyEdges,

    WrongAnswer,
}

impl Mistake {
    pub fn title(self) -> &'static str {
        match self {
            Self::NoAnswer => "Gave no readable answer",
            Self::Unchanged => "Left the graph unchanged",
            Self::NotSquare => "Matrix not square",
            Self::EmptyRow => "Left a row of 0s for a removed node",
            Self::WrongNodes => "Missing or extra nodes",
            Self::NextCell => "Changed a cell next to a right one",
            Self::OneSided => "Gave an edge at only one of its ends",
            Self::Loop => "Joined a node to itself",
            Self::NotZeroOrOne => "Wrote a number other than 0 or 1",
            Self::ConnectedNewNode => "Gave a new node extra edges",
            Self::WrongEdges => "Missing or extra edges",
            Self::WrongWeights => "Wrong weights",
            Self::DidNotRenumber => "May not have renumbered",
            Self::Renumbered => "May have renumbered needlessly",
            Self::CountedFromOne => "May have counted from 1",
            Self::CountedTwice => "May have counted each edge twice",
            Self::SkippedStep => "May have skipped an operation",
            Self::RemovedAnotherNode => "May have removed the wrong node",
            Self::KeptNode => "May have kept a removed node",
            Self::WrongDirection => "May have taken the wrong direction",
            Self::IgnoredDirections => "May have ignored directions",
            Self::IgnoredWeights => "May have used 1 for a weight",
            Self::AddedWeights => "May have added two weights",
            Self::KeptHeavier => "May have kept the heavier edge",
            Self::HalvedWeight => "May have halved a weight",
            Self::MergedOtherWay => "May have merged the wrong way round",
            Self::LostEdges => "May have lost edges in contracting",
            Self::OnlyRemovedEdge => "May have only removed the edge",
            Self::KeptOldEdge => "May have kept the old edge",
            Self::GoalNotReached => "Did not reach the goal",
            Self::TooManyEdges => "Reached the goal, but not with the fewest edges",
            Self::WrongAnswer => "Another wrong answer",
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    pub mistake: Mistake,
    pub sentence: String,
    /// The slips that the sentence offers as possibilities. Each gives exactly the answer.
    pub slips: Vec<Slip>,
}

impl Finding {
    pub(super) fn new(mistake: Mistake, sentence: impl Into<String>) -> Self {
        Self { mistake, sentence: sentence.into(), slips: Vec::new() }
    }

    pub(super) fn unchanged(who: &str) -> Self {
        Self::new(Mistake::Unchanged, format!("{who} left the graph as it was at the start."))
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
