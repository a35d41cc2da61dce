//! The graph editor: one scene shown as a drawing, a matrix, sentences and a timeline, all in step.

mod cursor_id;
mod drawing;
mod edge_keys;
mod edits;
mod entry_field;
mod grid;
mod help;
mod matrix;
mod panes;
mod sentences;
mod state;
mod timeline;
mod tools;

pub use grid::{Cell, CellMark, Cells, Grid, GridEdits};
pub use matrix::matrix;
pub use panes::{pane_pair, panes, panes_beside};
pub use sentences::sentences;
pub use state::Board;
pub use timeline::timeline;
pub use tools::{edit_tools, notice};
