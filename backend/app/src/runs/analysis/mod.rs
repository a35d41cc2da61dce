//! An analysis: one run of GMAgent on a data set.

pub mod corrections;
mod debates;
mod estimate;
mod explaining;
pub mod export;
mod features;
mod graph_size;
pub mod labelling;
mod link_scoring;
mod log;
mod memory_check;
mod model_revisions;
mod network_cost;
mod outcome;
mod output_files;
mod outside;
pub mod predicting;
pub mod revising;
mod setup;
mod stages;
mod trained_agents;
mod training;

pub use graph_size::GraphSize;
pub use memory_check::{check_fits, estimate};
pub use outcome::{Outcome, ReportFile};
pub use output_files::OutputFile;
pub use setup::{AnalysisModels, create, find, plan, resumable_run_id, specify, with_limits};
pub use stages::execute;
