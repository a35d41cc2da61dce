//! How a pair of nodes is scored, from a network's outputs and from the graph.

mod decoder;
mod pair_features;
mod paths;

pub(super) use decoder::LinkDecoder;
