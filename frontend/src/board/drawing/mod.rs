//! The board's graph as a drawing. What the step added is bold, and what it removed is dashed.

mod controller;
mod edges;
mod nodes;
mod svg;
mod taps;

pub use svg::drawing;
