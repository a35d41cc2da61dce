//! A matrix whose cells can be pointed at and flipped. Of a large one, a minimap shows the whole and the grid a part.
//!
//! It is painted on a canvas, since laying out and painting 400 elements would take longer than a frame.

mod appearance;
mod canvas;
mod cells;
mod elements;
mod geometry;
mod minimap;
mod painter;
mod pen;
mod props;
mod view;
mod viewport;

pub use cells::{Cell, CellMark, Cells};
pub use props::{Grid, GridEdits};
