//! The tab that changes the graph, and has the trained GNNs predict again.

mod changes;
mod editor;
mod tab;
mod tools;

pub use tab::{keep_drafts, modify_tab};
