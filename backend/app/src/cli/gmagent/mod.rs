//! GMAgent's commands.

pub mod analyze;
pub mod experiment;
mod flags;
mod watcher;
