//! Metrics and intervals.

mod f1;
mod interval;

pub use f1::Scores;
pub use interval::{Estimate, Share, clustered_difference, clustered_share};
