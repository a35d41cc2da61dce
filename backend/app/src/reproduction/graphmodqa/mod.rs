//! The GraphModQA paper's Tables 1 and 2, and its Figures 2 to 32.

mod experiment;
mod figures;
mod plan;
mod published;
mod report;
mod results;
mod static_tables;

pub use plan::{Choices, Plan, PlannedRun};
pub use report::document;
pub use results::Results;
