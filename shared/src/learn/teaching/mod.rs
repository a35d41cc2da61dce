//! Exercises that a teacher sets, what students hand in, and the marks.

mod asking;
mod class;
mod class_file;
mod exercise;
mod exercise_set;
mod hand_in;
mod html;
mod mail;
mod moodle;
mod recipe;
mod recipe_choices;
mod student;

pub use class::{Class, Repeat};
pub use class_file::{class_file, find_sets, is_class_file};
pub use exercise::{Exercise, Source};
pub use exercise_set::{ExerciseError, ExerciseSet, MAX_EXERCISES, MAX_VARIANTS};
pub use hand_in::{HandIn, HandInError, Mark, Work};
pub use html::{matrix_rows_html, picture_of};
pub use moodle::{MoodleError, moodle_xml};
pub use recipe::Recipe;
pub use recipe_choices::{NodeNames, Operations};
pub use student::Student;
