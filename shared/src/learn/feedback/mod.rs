//! Says what is wrong with an answer, in the same words for a learner and for a model.
//!
//! What the answer itself shows is stated as fact. How it may have come about is only ever a possibility, and only
//! if making that slip on purpose gives exactly this answer.

mod constructed;
mod diagnosis;
mod finding;
mod possibilities;
mod slip_wording;
mod wrong_answer;
mod wrong_cells;
mod wrong_matrix;

pub use constructed::constructed_response;
pub use diagnosis::diagnose;
pub use finding::{Finding, Mistake};
