//! The benchmark's items. Each depends on the seed and its own coordinates alone, so any slice is made without the rest.

mod edit_sequence;
mod examples;
mod family;
mod graph_key;
mod items;
mod lines;
mod modification;
mod problems;
mod slice;

pub use examples::Examples;
pub use family::Family;
pub use items::Item;
pub use modification::Modification;
pub use problems::ItemCounts;
pub use slice::{Slice, SliceError};
