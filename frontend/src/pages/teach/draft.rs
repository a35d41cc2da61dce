//! The set that the teacher last worked on, which their browser keeps.

use graphmoot_core::learn::code::Coded;
use graphmoot_core::learn::{Exercise, ExerciseError, ExerciseSet};
use graphmoot_core::modqa::Problem;

use crate::browser::{Route, store, stored};

const STORAGE_KEY: &str = "draft";

pub fn stored_draft() -> Option<ExerciseSet> {
    ExerciseSet::from_code(&stored(STORAGE_KEY)?).ok()
}

pub fn store_draft(code: &str) {
    store(STORAGE_KEY, code);
}

/// Adds the problem to the draft, and opens that.
pub fn add_to_draft(problem: Problem) -> Result<(), ExerciseError> {
    let mut set = stored_draft().unwrap_or(ExerciseSet { exercises: Vec::new(), ..ExerciseSet::default() });
    set.exercises.push(Exercise::Fixed(problem));
    set.check()?;
    let code = set.to_code();
    store_draft(&code);
    Route::Teach(Some(code)).open();
    Ok(())
}
