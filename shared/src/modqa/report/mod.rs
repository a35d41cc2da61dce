//! From graded items to tables and figures, in which every number leads back to its items.

mod cells;
mod comparison;
mod drawing;
mod figure;
mod figure_list;
mod filter;
mod overview;
mod repeats;
mod row;
mod scope;
mod whole;

pub use cells::cells_csv;
pub use comparison::Comparison;
pub use drawing::{Drawing, Spot};
pub use figure::{Figure, FigureKind, Point, Selection, Series};
pub use filter::Filter;
pub use overview::Overview;
pub use repeats::{Repeats, pooled_accuracy};
pub use row::{Repeat, Row, RunRows};
pub use whole::{METHOD, Report};
