//! Exercises in which a student changes a graph to reach a goal, with as few edges as possible.

mod answer;
mod goal;
mod random_graph;
mod result;

pub use answer::{read_edges, write_edges};
pub use goal::{Goal, GoalError};
pub use result::GoalResult;
