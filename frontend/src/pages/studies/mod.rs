//! Lists the studies, and makes a new one.

mod new_study;
mod page;
mod plan_file;
mod run_choice;
mod settings;

pub use page::page;
