//! Exercises that a teacher sets, what students hand in, and the marks.

mod class;
mod exercise_set;
mod hand_in;
mod recipe;

pub use class::Class;
pub use exercise_set::{Exercise, ExerciseError, ExerciseSet, MAX_EXERCISES, MAX_VARIANTS};
pub use hand_in::{HandIn, HandInError, Mark, Work};
pub use recipe::Recipe;
