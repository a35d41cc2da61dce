//! Opens what the user pastes or drops: an item, one of Graphmoot's prompts, or any graph file.

mod open;
mod opened;
mod prompt;
mod prompt_graph;
mod prompt_task;
mod prose;

pub use open::open_graph;
pub use opened::{OpenError, Opened, OpenedGraph};
