//! Reads a list of timestamped edges as the changes that a graph went through.
//!
//! `table` splits the text into rows, `layout` finds what each column holds, `events` reads the rows in order of time,
//! and `changes` keeps those that alter the graph.

mod actions;
mod changes;
mod dates;
mod direction;
mod events;
mod layout;
mod log;
mod names;
mod table;
mod time_columns;
mod times;

pub use changes::EdgeChange;
pub use log::EdgeLog;
