//! Turns the nodes' attributes into labels, splits, types, features and text.

mod as_before;
mod dataset;
mod labels;
mod leaks;
mod node_table;
mod results;
mod roles;
mod spellings;
mod splits;

pub(super) use labels::parse_labels;
