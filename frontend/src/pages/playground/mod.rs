//! Edit a graph and grade a response, or predict the result and compare with models. Only live models need a server.

mod comparison;
mod debounced;
mod editor;
mod effects;
mod export;
mod generator;
mod grading;
mod import;
mod item_fields;
mod live_model;
mod page;
mod predict;
mod session;

pub use page::{embedded, page};
