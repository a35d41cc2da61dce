//! A paper's experiments as lists of ordinary runs, and the report that sets their results beside the paper's.

mod document;
mod files;
pub mod gmagent;
pub mod graphmodqa;
mod latex;
mod run_record;

pub use document::{Document, Omission};
pub use files::{REPORT_FILE, write_files};
pub use run_record::RunRecord;
