//! Gets runs done: at once for a command, or through the queue for a server.

mod execution;
mod pool;
mod queue;

pub use execution::execute_in_foreground;
pub use pool::{RUNS_AT_ONCE, work_on_queue};
pub use queue::Queue;
