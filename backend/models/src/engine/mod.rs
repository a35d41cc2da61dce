//! The thread on which models live.

mod command;
mod handle;
mod scheduler;

pub use command::TrainingUpdate;
pub use handle::Engine;
