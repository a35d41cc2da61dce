//! The board's graph as a drawing. What the step added is bold, and what it removed is dashed.

mod controller;
mod edges;
mod marks;
mod nodes;
mod svg;
mod taps;
mod zoom;

pub use svg::drawing;
