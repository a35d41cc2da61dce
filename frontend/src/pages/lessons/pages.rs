//! Loads the lessons, and finds the step that an address names.

use graphmoot_core::learn::lesson::Lesson;
use leptos::prelude::*;

use super::overview::overview;
use super::progress::is_done;
use super::step::step_page;
use crate::components::{loaded, shown_or_error};
use crate::io::asset_text;

const NO_SUCH_STEP: &str = "This link names no lesson or step that is here. Choose one below.";

fn with_lessons(page: impl Fn(&[Lesson]) -> AnyView + Send + 'static) -> AnyView {
    let text = LocalResource::new(|| asset_text("lessons.json-seq", "The lessons"));
    let content = move |text: String| shown_or_error(Lesson::read_all(&text), |lessons| untrack(|| page(&lessons)));
    (move || loaded(text.get(), &content)).into_any()
}

pub fn list() -> AnyView {
    with_lessons(|lessons| overview(lessons, None))
}

/// With no step named, it goes on at the first that is not done.
pub fn lesson(id: String, step_id: Option<String>) -> AnyView {
    with_lessons(move |lessons| {
        find_step_page(lessons, &id, step_id.as_deref()).unwrap_or_else(|| overview(lessons, Some(NO_SUCH_STEP)))
    })
}

fn find_step_page(lessons: &[Lesson], id: &str, step_id: Option<&str>) -> Option<AnyView> {
    let lesson_index = lessons.iter().position(|lesson| lesson.id == id)?;
    let lesson = &lessons[lesson_index];
    let step_index = match step_id {
        Some(id) => lesson.steps.iter().position(|step| step.id == id)?,
        None => lesson.steps.iter().position(|step| !is_done(lesson, step)).unwrap_or(0),
    };
    let step = lesson.steps.get(step_index)?;
    Some(step_page(lesson, step, lesson.steps.get(step_index + 1), lessons.get(lesson_index + 1)))
}
