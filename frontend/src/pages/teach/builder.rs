//! Builds an exercise set.

use graphmoot_core::learn::code::Coded;
use graphmoot_core::learn::{Exercise, ExerciseError, ExerciseSet, MAX_EXERCISES, MAX_VARIANTS, Recipe, Source};
use graphmoot_core::modqa::Problem;
use leptos::prelude::*;

use super::class_actions::ClassActions;
use super::class_store::ClassStore;
use super::exercise_fields::exercise_fields;
use super::printed_exercise::{Printout, printed_exercise};
use super::save_class::heading_with_save;
use super::set_list::set_list;
use super::sets::read_teachers_code;
use super::share::share_fields;
use crate::browser::Route;
use crate::components::{
    Binding, Number, bind_field, button, button_if, card, checkbox, error_message, link_button, muted, text_line,
};
use crate::pages::added_exercise;

const INTRODUCTION: &str = "Build exercises, and share them as a link, on paper or in Moodle. Students need no \
    account: they hand in a file or a code.";
const PRACTICE_LABEL: &str = "Practice: students may check each answer, and see their mistakes";
const OWN_GRAPH_HINT: &str = "For a graph of your own, make it in the playground and choose “Add to an exercise set”.";

pub fn builder(code: Option<String>) -> AnyView {
    let store = ClassStore::open();
    let linked = code.map(|code| read_teachers_code(&code)).transpose();
    if let Ok(Some(set)) = &linked {
        store.open_set(set);
    }
    let link_error = linked.err().map(|message| format!("{message} Here is your own set instead."));
    let adding_error = added_exercise::take().and_then(|problem| add_to_draft(store, problem).err());
    let adding_error = adding_error.map(|error| format!("The playground's item was not added. {error}"));
    let set = RwSignal::new(store.draft().unwrap_or_default());
    let code = Memo::new(move |_| checked_code(&set.read()));
    keep_as_draft(set, code, store);
    let share = move || match code.get() {
        Ok(_) => share_fields(set.get_untracked()),
        Err(error) => error_message(format!("{error} Your changes are not kept until this is mended.")),
    };
    view! {
        {heading_with_save("Teach", store, link_button("Gather the results", Route::Class.href()))}
        {muted(INTRODUCTION)}
        {link_error.map(error_message)}
        {adding_error.map(error_message)}
        {card("1. The exercises", set_fields(set))}
        {card("2. Share them", share)}
        {preview_card(set)}
        {set_list(ClassActions::new(store))}
    }
    .into_any()
}

fn add_to_draft(store: ClassStore, problem: Problem) -> Result<(), ExerciseError> {
    let mut set = store.draft().unwrap_or(ExerciseSet { exercises: Vec::new(), ..ExerciseSet::default() });
    set.exercises.push(Source::Fixed(problem).into());
    store.set_draft(checked_code(&set)?);
    Ok(())
}

fn checked_code(set: &ExerciseSet) -> Result<String, ExerciseError> {
    set.check()?;
    Ok(set.to_code())
}

/// Stores each change, and shows the changes that other tabs store.
fn keep_as_draft(set: RwSignal<ExerciseSet>, code: Memo<Result<String, ExerciseError>>, store: ClassStore) {
    let store_code = move |code: &Option<String>, _: Option<&_>, _| {
        if let Some(code) = code.clone() {
            store.set_draft(code);
        }
    };
    Effect::watch(move || code.get().ok(), store_code, false);
    let show_draft = move |draft: &Option<ExerciseSet>, _: Option<&_>, _| {
        if let Some(draft) = draft.clone().filter(|draft| *draft != *set.read_untracked()) {
            set.set(draft);
        }
    };
    Effect::watch(move || store.draft(), show_draft, false);
    // The address has the set only if the browser does not keep it. Otherwise Back would lead to an outdated copy.
    Effect::new(move || {
        let code = if store.is_kept() { None } else { code.get().ok() };
        Route::replace_soon(move || Route::Teach(code));
    });
}

/// The new exercise has the recipe of the last generated one.
fn add_exercise(set: &mut ExerciseSet) {
    let sources = set.exercises.iter().map(|exercise| &exercise.source);
    let last_generated = sources.rev().find(|source| matches!(source, Source::Drawn(_))).cloned();
    set.exercises.push(last_generated.unwrap_or(Source::Drawn(Recipe::default())).into());
}

fn set_fields(set: RwSignal<ExerciseSet>) -> AnyView {
    let count = Memo::new(move |_| set.read().exercises.len());
    let last_removed = RwSignal::new(None::<(usize, Exercise)>);
    let remove = Callback::new(move |index| last_removed.set(Some((index, set.write().exercises.remove(index)))));
    let put_back = move || {
        if let Some((index, exercise)) = last_removed.write().take() {
            let exercises = &mut set.write().exercises;
            exercises.insert(index.min(exercises.len()), exercise);
        }
    };
    let fields = move |index| exercise_fields(set, index, remove);
    view! {
        <div class="row fields">
            {text_line("Title", bind_field!(set.title))}
            <Number label="Variants" value=bind_field!(set.variants) min=1 max=MAX_VARIANTS />
            <Number label="Seed" value=bind_field!(set.seed) min=0 max=999_999 />
        </div>
        {checkbox(PRACTICE_LABEL, bind_field!(set.is_practice))}
        <For each=move || 0..count.get() key=|&index| index children=fields />
        <div class="row">
            {button_if("Add an exercise", move || count.get() < MAX_EXERCISES, move || set.update(add_exercise))}
            {move || last_removed.read().is_some().then(|| button("Put back the removed exercise", put_back))}
            <span class="muted small">{OWN_GRAPH_HINT}</span>
        </div>
    }
    .into_any()
}

fn preview_card(set: RwSignal<ExerciseSet>) -> AnyView {
    let chosen = RwSignal::new(1);
    let variant = Binding::new(move || chosen.get().min(set.read().variants), move |variant| chosen.set(variant));
    let exercises = move || {
        let set = set.get();
        let problems = set.problems(variant.get()).unwrap_or_default();
        let numbered = (1..).zip(&set.exercises).zip(&problems);
        let preview = |((number, exercise), problem)| printed_exercise(number, exercise, problem, Printout::Preview);
        numbered.map(preview).collect_view()
    };
    view! {
        <section class="card">
            <div class="row fields spread">
                <h2>"Preview"</h2>
                <Number label="Variant" value=variant min=1 max=MAX_VARIANTS />
            </div>
            <div class="printed-list side-by-side">{exercises}</div>
        </section>
    }
    .into_any()
}
