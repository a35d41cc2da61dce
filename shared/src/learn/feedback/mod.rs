//! Says which mistakes are behind a verdict, in the same words for a learner and for a model.

mod constructed;
mod diagnosis;
mod finding;
mod slips;
mod wrong_cells;

pub use constructed::constructed_response;
pub use diagnosis::diagnose;
pub use finding::{Finding, Mistake};
