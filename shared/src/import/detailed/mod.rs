//! Reads a small graph with its names, directions and weights, for the playground.

mod directions;
mod names;
mod read;
mod reading;
mod weights;

pub use read::{DetailedGraph, read_detailed_graph};
pub use reading::Reading;
