//! `graphmoot modqa`.

mod asking;
mod batch;
mod command;
mod exporting;
mod flags;
mod generating;
mod grading;
mod importing;
mod item_file;
mod item_lookup;
mod own_files;
mod regrading;
mod reporting;

pub use command::{Command, run};
