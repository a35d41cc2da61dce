//! A problem's limits, and why one can be impossible.

use crate::graph::{EditError, NodeNumber};

/// The matrix of this many nodes is an 8 MB prompt, far past any model's window.
pub const MAX_NODES: u32 = 2000;
pub(super) const MAX_OPERATIONS: usize = 1000;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ProblemError {
    #[error("the graph has {0} nodes, and the limit is {MAX_NODES}")]
    TooManyNodes(u32),
    #[error("there are {0} operations, and the limit is {MAX_OPERATIONS}")]
    TooManyOperations(usize),
    #[error("an edge of the graph is impossible: {0}")]
    Graph(EditError),
    #[error("`weights` needs one entry for each edge, but has {weights} for {edges}")]
    WeightCount { weights: usize, edges: usize },
    #[error("the edge [{0}, {1}] is listed twice, with different weights")]
    TwoWeights(NodeNumber, NodeNumber),
    #[error("operation {step} is impossible: {cause}")]
    Operation { step: usize, cause: EditError },
    #[error("the question is impossible after the operations: {0}")]
    Question(EditError),
    #[error("`names` has {given} entries, and the graph and its added nodes need {needed}")]
    TooFewNames { given: usize, needed: usize },
    #[error("the name {0:?} is empty or used twice")]
    BadName(String),
}
