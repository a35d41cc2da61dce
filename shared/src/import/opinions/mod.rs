//! A table of an outside model's predictions: an id and a label, or a probability for each class.

mod classes;
mod columns;
mod read;

pub use read::read_opinions;
