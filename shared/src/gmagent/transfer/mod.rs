//! Carries an analysis over to a grown or a different graph, which its trained agents then predict.

mod aligned;
mod error;
mod labels;
mod new_graph;
mod original;
mod same_nodes;
mod summary;

pub use aligned::Aligned;
pub use error::TransferError;
pub use new_graph::NewGraph;
pub use original::Original;
