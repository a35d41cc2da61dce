//! The list of lessons, and one step of one.

mod tasks;
mod vote;

use graphmoot_core::learn::lesson::{Lesson, Step};
use leptos::prelude::*;

use crate::browser::{store, stored};
use crate::components::{Trouble, badge, loaded};
use crate::files::asset;
use crate::route::Route;

fn with_lessons(page: impl Fn(Vec<Lesson>) -> AnyView + Send + 'static) -> AnyView {
    let lessons = LocalResource::new(|| async { Lesson::read_all(&asset("lessons.json-seq", "The lessons").await?) });
    (move || loaded(lessons.get(), |lessons| untrack(|| page(lessons)))).into_any()
}

fn progress_key(lesson: &Lesson, step: &Step) -> String {
    format!("done.{}.{}", lesson.id, step.id)
}

fn is_done(lesson: &Lesson, step: &Step) -> bool {
    stored(&progress_key(lesson, step)).is_some()
}

fn href(lesson: &Lesson, step: Option<&Step>) -> String {
    Route::Lesson { id: lesson.id.clone(), step: step.map(|step| step.id.clone()) }.href()
}

fn overview(lessons: &[Lesson], trouble: Option<&str>) -> AnyView {
    let card = |(number, lesson): (usize, &Lesson)| {
        let progress = match (lesson.steps.iter().filter(|step| is_done(lesson, step)).count(), lesson.steps.len()) {
            (0, all) => badge(format!("{all} steps"), ""),
            (done, all) if done == all => badge("✓ finished", "good"),
            (done, all) => badge(format!("{done} of {all} done"), "live"),
        };
        view! {
            <li class="card">
                <h2>
                    <a href=href(lesson, None)>{format!("{number}. {}", lesson.title)}</a>
                </h2>
                <p class="muted">{lesson.summary.clone()}</p>
                <p>{progress}</p>
            </li>
        }
    };
    view! {
        <h1>"Lessons"</h1>
        <Trouble message=trouble.map(str::to_owned) />
        <p class="muted">"Each takes a few minutes. Your progress is kept in this browser."</p>
        <ol class="lessons">{(1..).zip(lessons).map(card).collect::<Vec<_>>()}</ol>
    }
    .into_any()
}

pub fn list() -> AnyView {
    with_lessons(|lessons| overview(&lessons, None))
}

/// With no step named, it goes on at the first that is not done.
pub fn lesson(id: String, step: Option<String>) -> AnyView {
    with_lessons(move |lessons| {
        let found = lessons.iter().enumerate().find(|(_, lesson)| lesson.id == id).and_then(|(number, lesson)| {
            let index = match &step {
                Some(id) => lesson.steps.iter().position(|step| step.id == *id)?,
                None => lesson.steps.iter().position(|step| !is_done(lesson, step)).unwrap_or(0),
            };
            Some(step_page(lesson, index, lesson.steps.get(index)?, lessons.get(number + 1)))
        });
        found.unwrap_or_else(|| {
            overview(&lessons, Some("This link names no lesson or step that is here. Choose one below."))
        })
    })
}

fn step_page(lesson: &Lesson, index: usize, step: &Step, next_lesson: Option<&Lesson>) -> AnyView {
    let done = RwSignal::new(is_done(lesson, step));
    let key = progress_key(lesson, step);
    let on_done = Callback::new(move |()| {
        store(&key, "yes");
        done.set(true);
    });
    let mark = |(number, other): (usize, &Step)| {
        let is_here = other.id == step.id;
        let was_done = is_done(lesson, other);
        let text = move || format!("{}{number}", if was_done || is_here && done.get() { "✓ " } else { "" });
        view! {
            <a
                class="button chip"
                href=href(lesson, Some(other))
                title=other.title.clone()
                aria-current=is_here.then_some("step")
            >
                {text}
            </a>
        }
    };
    let (onward, onward_href) = match (lesson.steps.get(index + 1), next_lesson) {
        (Some(next), _) => ("Next step".to_owned(), href(lesson, Some(next))),
        (None, Some(next)) => (format!("Next lesson: {}", next.title), href(next, None)),
        (None, None) => ("Back to the lessons".to_owned(), Route::Lessons.href()),
    };
    let then = step.then.clone();
    view! {
        <div class="row spread">
            <h1>{lesson.title.clone()}</h1>
            <nav class="row tight" aria-label="Steps">
                {(1..).zip(&lesson.steps).map(mark).collect::<Vec<_>>()}
            </nav>
        </div>
        <section class="card lesson">
            <h2>{step.title.clone()}</h2>
            {step.text.iter().map(|paragraph| view! { <p class="prose">{paragraph.clone()}</p> }).collect::<Vec<_>>()}
            {step.show.clone().map(tasks::shown)}
            {tasks::task(step.task.clone(), on_done)}
            <p class="then prose" role="status">
                {move || done.get().then(|| then.clone())}
            </p>
            <div class="row">
                <a class="button" class:primary=done href=onward_href>
                    {move || if done.get() { onward.clone() } else { "Skip".to_owned() }}
                </a>
            </div>
        </section>
    }
    .into_any()
}
