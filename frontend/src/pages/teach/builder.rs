//! Builds an exercise set.

use graphmoot_core::learn::code::Coded;
use graphmoot_core::learn::{Exercise, ExerciseError, ExerciseSet, MAX_EXERCISES, MAX_VARIANTS};
use leptos::prelude::*;

use super::draft::{store_draft, stored_draft};
use super::exercise_fields::exercise_fields;
use super::printout::{Printout, printed_exercise};
use crate::browser::Route;
use crate::components::{
    Binding, Number, bind_field, button_if, card, checkbox, copy_button, error_message, link_button,
    local_address_warning, muted, shown_or_error,
};

const INTRODUCTION: &str =
    "Build exercises, and share them as a link or on paper. Students need no account: they hand in a file or a code.";
const PRACTICE_LABEL: &str = "Practice: students may check each answer, and see their mistakes";
const OWN_GRAPH_HINT: &str = "For a graph of your own, make it in the playground and choose “Add to an exercise set”.";

pub fn builder(code: Option<String>) -> AnyView {
    let opened = code.map(|code| ExerciseSet::from_code(&code)).transpose();
    let link_error = opened.as_ref().err().map(|cause| format!("This link {cause} Here is another set instead."));
    let set = RwSignal::new(opened.ok().flatten().or_else(stored_draft).unwrap_or_default());
    let code = Memo::new(move |_| checked_code(&set.read()));
    let keep = |code: &Option<String>, _: Option<&_>, _| {
        if let Some(code) = code.clone() {
            store_draft(&code);
            Route::replace_soon(move || Route::Teach(Some(code)));
        }
    };
    Effect::watch(move || code.get().ok(), keep, false);
    view! {
        <div class="row spread">
            <h1>"Teach"</h1>
            {link_button("Gather the results", Route::Class.href())}
        </div>
        {muted(INTRODUCTION)}
        {link_error.map(error_message)}
        {card("1. The exercises", set_fields(set))}
        {card("2. Share them", move || shown_or_error(code.get(), share_links))}
        {preview_card(set)}
    }
    .into_any()
}

fn checked_code(set: &ExerciseSet) -> Result<String, ExerciseError> {
    set.check()?;
    Ok(set.to_code())
}

/// The new exercise is like the last generated one.
fn add_exercise(set: &mut ExerciseSet) {
    let last_generated = set.exercises.iter().rfind(|exercise| matches!(exercise, Exercise::Drawn(_))).cloned();
    if let Some(exercise) = last_generated.or_else(|| ExerciseSet::default().exercises.into_iter().next()) {
        set.exercises.push(exercise);
    }
}

fn set_fields(set: RwSignal<ExerciseSet>) -> AnyView {
    let count = Memo::new(move |_| set.read().exercises.len());
    let title = move || set.read().title.clone();
    let write_title = move |event| set.write().title = event_target_value(&event);
    view! {
        <div class="row fields">
            <label class="field">
                <span>"Title"</span>
                <input class="wide" maxlength="200" prop:value=title on:input=write_title />
            </label>
            <Number label="Variants" value=bind_field!(set.variants) min=1 max=MAX_VARIANTS />
            <Number label="Seed" value=bind_field!(set.seed) min=0 max=999_999 />
        </div>
        {checkbox(PRACTICE_LABEL, bind_field!(set.is_practice))}
        <For each=move || 0..count.get() key=|&index| index children=move |index| exercise_fields(set, index) />
        <div class="row">
            {button_if("Add an exercise", move || count.get() < MAX_EXERCISES, move || set.update(add_exercise))}
            <span class="muted small">{OWN_GRAPH_HINT}</span>
        </div>
    }
    .into_any()
}

fn share_links(code: String) -> AnyView {
    let exercises = Route::Exercises(code.clone());
    let buttons = [
        copy_button("Copy the link", exercises.url().into()),
        link_button("Try it as a student", exercises.href()),
        link_button("Sheets to print", Route::Sheets(code.clone()).href()),
        link_button("Answer key", Route::Key(code).href()),
    ];
    view! {
        <label class="field">
            <span>"The students' link"</span>
            <input class="full" readonly prop:value=exercises.url() />
        </label>
        <div class="row tight">{buttons}</div>
        {local_address_warning("put the static site on any web server, or serve with --host")}
    }
    .into_any()
}

fn preview_card(set: RwSignal<ExerciseSet>) -> AnyView {
    let chosen = RwSignal::new(1);
    let variant = Binding::new(move || chosen.get().min(set.read().variants), move |variant| chosen.set(variant));
    let exercises = move || {
        let problems = set.read().problems(variant.get()).unwrap_or_default();
        (1..).zip(&problems).map(|(number, problem)| printed_exercise(number, problem, Printout::Sheets)).collect_view()
    };
    view! {
        <section class="card">
            <div class="row fields spread">
                <h2>"Preview"</h2>
                <Number label="Variant" value=variant min=1 max=MAX_VARIANTS />
            </div>
            <div class="replies">{exercises}</div>
        </section>
    }
    .into_any()
}
