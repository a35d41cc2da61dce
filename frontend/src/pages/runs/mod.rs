//! The Runs page: every analysis and benchmark run in one list.

mod filters;
mod page;

pub use page::page;
