//! Adds the playground's item to the set that the teacher last worked on.

use graphmoot_core::learn::code::Coded;
use graphmoot_core::learn::{ExerciseError, ExerciseSet, Source};
use graphmoot_core::modqa::Problem;

use crate::browser::{Route, store, stored};

pub const DRAFT_KEY: &str = "draft";

/// Adds the problem to the draft, and opens that.
pub fn add_to_draft(problem: Problem) -> Result<(), ExerciseError> {
    let draft = stored(DRAFT_KEY).and_then(|code| ExerciseSet::from_code(&code).ok());
    let mut set = draft.unwrap_or(ExerciseSet { exercises: Vec::new(), ..ExerciseSet::default() });
    set.exercises.push(Source::Fixed(problem).into());
    set.check()?;
    let code = set.to_code();
    let is_stored = store(DRAFT_KEY, &code);
    Route::Teach((!is_stored).then_some(code)).open();
    Ok(())
}
