//! A scene's limits, and why a scene or an edit of it can be refused.

use super::change::ChangeError;
use crate::modqa::ProblemError;
use crate::wording::{clipped, thousands};

pub const MAX_NODES: u32 = 300;
pub const MAX_CHANGES: usize = 100;
pub const MAX_NAME_CHARS: usize = 100;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum SceneError {
    #[error("The graph has {} nodes, and the playground takes 1 to {MAX_NODES}.", thousands(u64::from(*.0)))]
    NodeCount(u32),
    #[error("The graph is impossible: {0}.")]
    ImpossibleGraph(ProblemError),
    #[error("The item is impossible: {0}.")]
    ImpossibleItem(ProblemError),
    #[error("The item cannot be shown: {0}.")]
    UnshowableItem(ChangeError),
    #[error("A timeline holds at most {MAX_CHANGES} operations. To add more, make the last step the start.")]
    TooManyChanges,
    #[error("The timeline does not fit the graph.")]
    BadTimeline,
    #[error("Operation {step} would be impossible: {cause}.")]
    ImpossibleStep { step: usize, cause: ChangeError },
    #[error("That cannot be done: {0}.")]
    ImpossibleChange(ChangeError),
    #[error("There is no operation to swap with.")]
    NothingToSwap,
    #[error("A node's name must be one line of 1 to {MAX_NAME_CHARS} characters, and “{}” is not.", clipped(.0, 30))]
    BadName(String),
    #[error("Two nodes cannot both be called “{0}”.")]
    NameTaken(String),
}
