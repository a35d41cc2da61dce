//! The start page: what Graphmoot is, and a card for each thing that one can do with it.

mod page;

pub use page::page;
