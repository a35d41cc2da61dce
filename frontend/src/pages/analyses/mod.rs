//! Starts an analysis, and lists the earlier ones.

mod columns;
mod fields;
mod file_list;
mod form;
mod import_report;
mod own_data;
mod page;
mod roles;
mod upload;

pub use page::page;
