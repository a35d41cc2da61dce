//! Exercise sets: building one, working through it, printing it, and gathering the results.

mod builder;
mod class_actions;
mod class_page;
mod class_store;
mod class_table;
mod exercise_body;
mod exercise_fields;
mod exercises;
mod printed_exercise;
mod printout;
mod recipe_fields;
mod save_class;
mod set_list;
mod sets;
mod share;
mod stored_codes;
mod student_form;
mod student_store;
mod teachers_text;

pub use builder::builder;
pub use class_page::class_results;
pub use exercises::exercises;
pub use printout::{answer_key, sheets};
