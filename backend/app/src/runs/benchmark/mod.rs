//! A benchmark run: one model's responses to GraphModQA items, asked here or imported.

mod answering;
pub mod importing;
pub mod recordings;
pub mod report_page;
pub mod restating;
pub mod results;
mod revision;
mod setup;

pub use answering::execute;
pub use setup::{complete, find_or_create, quote};
