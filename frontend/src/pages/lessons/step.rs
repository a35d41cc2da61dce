//! One step of a lesson.

use graphmoot_core::learn::lesson::{Lesson, Step};
use leptos::prelude::*;

use super::examples::example_view;
use super::progress::{is_done, progress_key};
use super::tasks::task_view;
use crate::browser::{Route, store};

fn href(lesson: &Lesson, step: Option<&Step>) -> String {
    Route::Lesson { id: lesson.id.clone(), step: step.map(|step| step.id.clone()) }.href()
}

pub fn step_page(lesson: &Lesson, step: &Step, next_step: Option<&Step>, next_lesson: Option<&Lesson>) -> AnyView {
    let is_step_done = RwSignal::new(is_done(lesson, step));
    let key = progress_key(lesson, step);
    let on_done = Callback::new(move |()| {
        store(&key, "yes");
        is_step_done.set(true);
    });
    let (next_text, next_href) = match (next_step, next_lesson) {
        (Some(next), _) => ("Next step".to_owned(), href(lesson, Some(next))),
        (None, Some(next)) => (format!("Next lesson: {}", next.title), href(next, None)),
        (None, None) => ("Back to the lessons".to_owned(), Route::Lessons.href()),
    };
    let paragraphs = step.text.iter().map(|paragraph| view! { <p class="prose">{paragraph.clone()}</p> });
    let conclusion = step.then.clone();
    view! {
        <div class="row spread">
            <h1>{lesson.title.clone()}</h1>
            {step_links(lesson, step, is_step_done)}
        </div>
        <section class="card lesson">
            <h2>{step.title.clone()}</h2>
            {paragraphs.collect_view()}
            {step.show.clone().map(example_view)}
            {task_view(step.task.clone(), on_done)}
            <p class="then prose" role="status">
                {move || is_step_done.get().then(|| conclusion.clone())}
            </p>
            <div class="row">
                <a class="button" class:primary=is_step_done href=next_href>
                    {move || if is_step_done.get() { next_text.clone() } else { "Skip".to_owned() }}
                </a>
            </div>
        </section>
    }
    .into_any()
}

fn step_links(lesson: &Lesson, current: &Step, is_current_done: RwSignal<bool>) -> AnyView {
    let link = |(number, step): (usize, &Step)| {
        let is_current = step.id == current.id;
        let was_done = is_done(lesson, step);
        let text = move || {
            let is_done = if is_current { is_current_done.get() } else { was_done };
            if is_done { format!("✓ {number}") } else { number.to_string() }
        };
        let aria_current = is_current.then_some("step");
        view! {
            <a class="button chip" href=href(lesson, Some(step)) title=step.title.clone() aria-current=aria_current>
                {text}
            </a>
        }
    };
    view! {
        <nav class="row tight" aria-label="Steps">
            {(1..).zip(&lesson.steps).map(link).collect_view()}
        </nav>
    }
    .into_any()
}
