//! One case: what it is, where the GNNs stand, its surroundings, and its debate.

mod debate;
mod ego;
mod steps;
mod summary;
mod turn;
mod verdict;
mod what_if;

pub use summary::case_view;
