//! Which steps the learner has done. This is kept in their browser.

use graphmoot_core::learn::lesson::{Lesson, Step};

use crate::browser::stored;

pub fn progress_key(lesson: &Lesson, step: &Step) -> String {
    format!("done.{}.{}", lesson.id, step.id)
}

pub fn is_done(lesson: &Lesson, step: &Step) -> bool {
    stored(&progress_key(lesson, step)).is_some()
}
