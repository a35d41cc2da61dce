//! Exercise sets: building one, working through it, printing it, and gathering the results.

mod builder;
mod class_page;
mod class_results;
mod class_table;
mod draft;
mod exercise_fields;
mod exercises;
mod printout;
mod sets;

pub use builder::builder;
pub use class_page::class_results;
pub(crate) use draft::add_to_draft;
pub use exercises::exercises;
pub use printout::{Printout, printout};
