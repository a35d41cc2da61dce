//! The Label tab, in which the user labels the nodes that would help most, and has the agents learn from them.

mod keys;
mod neighbours;
mod progress;
mod queue;
mod tab;
mod type_ahead;
mod updater;

pub use tab::label_tab;
