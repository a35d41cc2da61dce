//! Reads a number of nodes, a number of edges or a degree out of sentences that also hold node numbers.

mod reader;
mod strength;
mod table;
mod topics;

pub(super) use reader::read;
