//! The list of lessons, with the learner's progress in each.

use graphmoot_core::learn::lesson::Lesson;
use leptos::prelude::*;

use super::progress::is_done;
use crate::browser::Route;
use crate::components::{Tone, badge, error_message, muted};

pub fn overview(lessons: &[Lesson], error: Option<&str>) -> AnyView {
    let cards = (1..).zip(lessons).map(|(number, lesson)| lesson_card(number, lesson)).collect_view();
    view! {
        <h1>"Lessons"</h1>
        {error.map(error_message)}
        {muted("Each takes a few minutes. Your progress is kept in this browser.")}
        <ol class="lessons">{cards}</ol>
    }
    .into_any()
}

fn lesson_card(number: usize, lesson: &Lesson) -> AnyView {
    let step_count = lesson.steps.len();
    let progress = match lesson.steps.iter().filter(|step| is_done(lesson, step)).count() {
        0 => badge(format!("{step_count} steps"), Tone::Plain),
        done if done == step_count => badge("✓ finished", Tone::Good),
        done => badge(format!("{done} of {step_count} done"), Tone::Accent),
    };
    let href = Route::Lesson { id: lesson.id.clone(), step: None }.href();
    view! {
        <li class="card">
            <h2>
                <a href=href>{format!("{number}. {}", lesson.title)}</a>
            </h2>
            {muted(&lesson.summary)}
            <p>{progress}</p>
        </li>
    }
    .into_any()
}
