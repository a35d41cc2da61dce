//! The one graph model of both methods. A graph may be directed or weighted, and has no self-loops or parallel edges.

mod arcs;
pub mod centrality;
mod edge_curve;
mod edit;
pub mod fewest_edges;
pub mod generate;
mod kind;
pub mod layout;
mod neighbours;
mod numbered;
mod outline;
mod simple;
mod structure;
mod weight;

pub use edge_curve::{Arrow, EdgeCurve};
pub use edit::{Edit, EditError, EditKind, NodeNumber};
pub use kind::GraphKind;
pub use neighbours::Neighbours;
pub use numbered::{Matrix, NumberedGraph, Numbering};
pub use outline::Outline;
pub use simple::{Graph, NodeId, ordered};
pub use structure::{NoPath, Path};
pub use weight::{Weight, WeightError};
