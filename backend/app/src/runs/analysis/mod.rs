//! An analysis: one run of GMAgent on a data set.

mod debates;
mod explaining;
pub mod export;
mod features;
mod log;
mod model_revisions;
mod outcome;
pub mod revising;
mod setup;
mod stages;
mod training;

pub use outcome::{Outcome, ReportFile};
pub use setup::{AnalysisModels, create, experiment_run_id, find, plan, specify, with_limits};
pub use stages::execute;
