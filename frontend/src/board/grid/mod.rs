//! A matrix whose cells can be pointed at and flipped. Of a large one, a minimap shows the whole and the table a part.

mod cells;
mod elements;
mod minimap;
mod table;

pub use cells::{Cell, Cells};
pub use table::{Grid, GridEdits};
