//! Starts a benchmark run after showing its estimate, and lists the earlier ones.

mod log_file;
mod page;
mod slice_form;

pub use page::page;
