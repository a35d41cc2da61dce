//! The networks, a file each.

mod appnp;
mod by_kind;
mod gat;
mod gcn;
mod graphsage;
mod hgt;
mod hinormer;
mod label_propagation;
mod linear;
mod mlp;
mod network;
#[cfg(test)]
mod reference_tests;
mod revgnn;
mod sehgnn;

pub(super) use by_kind::build_network;
pub(super) use linear::prepare_features;
pub(super) use network::{HIDDEN_UNITS, Network};
