//! What goes with a request to the local language model, and what comes back.

use graphmoot_core::chat::Reply;

use crate::error::ModelError;

/// The most urgent sorts first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Priority {
    /// Someone is watching.
    Interactive,
    Background,
}

#[derive(Clone, Copy, Debug)]
pub struct GenerationOptions {
    pub priority: Priority,
    /// Whether the model uses its thinking mode.
    pub thinks: bool,
}

impl GenerationOptions {
    pub const BACKGROUND: Self = Self { priority: Priority::Background, thinks: false };
}

/// An update on a reply that is being written.
#[derive(Debug)]
pub enum Generation {
    Text(String),
    Done(Result<Reply, ModelError>),
}
