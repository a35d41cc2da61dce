//! The one graph model of both methods: undirected, without self-loops or parallel edges.

pub mod centrality;
mod edge_curve;
mod edit;
pub mod generate;
pub mod layout;
mod undirected;

pub use edge_curve::EdgeCurve;
pub use edit::{Edit, EditError, EditKind, Matrix, NodeNumber, NumberedGraph, Numbering};
pub use undirected::{Graph, NodeId, ordered};
