//! GMAgent's commands.

pub mod analyze;
mod corrections;
pub mod experiment;
pub(super) mod flags;
mod opinions;
mod output_folder;
pub mod predict;
pub(super) mod series;
pub mod suspects;
mod watcher;
