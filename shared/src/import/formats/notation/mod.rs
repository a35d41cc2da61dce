//! Graphs as people write them on a blackboard or in a program: `A -> B`, `(0, 1)`, `0: 1 2` and bracketed matrices.
//! Each reader takes a text only if all of it fits, and otherwise leaves it to the next.

mod body;
mod brackets;
mod end;
mod layout;
mod links;
mod lists;
mod literal;
mod marks;
mod matrix;
mod plain_edges;
mod prose;
mod read;
mod statements;
mod worded;
mod worded_line;
mod written;

pub(super) use body::{direction_in_title, has_other_graph_keyword};
pub(super) use layout::without_layout;
pub(super) use prose::check_for_prose;
pub(super) use read::read;
