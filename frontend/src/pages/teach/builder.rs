//! Builds an exercise set.

use graphmoot_core::learn::code::Coded;
use graphmoot_core::learn::{Exercise, ExerciseSet, MAX_EXERCISES, MAX_VARIANTS, Recipe, Scene};
use graphmoot_core::modqa::generate::Modification;
use graphmoot_core::modqa::{Encoding, Problem, QuestionKind};
use graphmoot_core::wording::counted;
use leptos::prelude::*;
use strum::VariantArray;

use super::printout::printed_exercise;
use crate::browser::{store, stored};
use crate::components::{
    Bound, Choice, Number, Trouble, button_if, checkbox, copy_button, loaded, local_address_warning,
};
use crate::route::Route;

const DRAFT: &str = "draft";

fn draft() -> Option<ExerciseSet> {
    ExerciseSet::from_code(&stored(DRAFT)?).ok()
}

/// Adds the problem to the set that was last worked on, and opens that.
pub fn add_to_draft(problem: Problem) -> Result<(), String> {
    let mut set = draft().unwrap_or(ExerciseSet { exercises: Vec::new(), ..ExerciseSet::default() });
    set.exercises.push(Exercise::Fixed(problem));
    set.check()?;
    store(DRAFT, &set.to_code());
    Route::Teach(Some(set.to_code())).open();
    Ok(())
}

pub fn builder(code: Option<String>) -> AnyView {
    let opened = code.map(|code| ExerciseSet::from_code(&code)).transpose();
    let trouble = opened.as_ref().err().map(|cause| format!("This link {cause} Here is another set instead."));
    let set = RwSignal::new(opened.ok().flatten().or_else(draft).unwrap_or_default());
    let code = Memo::new(move |_| set.with(|set| set.check().map(|()| set.to_code())));
    let keep = |code: &Result<String, String>, _: Option<&_>, _| {
        if let Ok(code) = code.clone() {
            store(DRAFT, &code);
            Route::keep(move || Route::Teach(Some(code)));
        }
    };
    Effect::watch(move || code.get(), keep, false);
    let count = Memo::new(move |_| set.read().exercises.len());
    let add = move || {
        let like_last = set.read().exercises.iter().rfind(|exercise| matches!(exercise, Exercise::Drawn(_))).cloned();
        set.write().exercises.extend(like_last.or_else(|| ExerciseSet::default().exercises.into_iter().next()));
    };
    let sharing = move || {
        loaded(Some(code.get()), |code| {
            let link = Route::Exercises(code.clone());
            view! {
                <label class="field">
                    <span>"The students' link"</span>
                    <input class="full" readonly prop:value=link.url() />
                </label>
                <div class="row tight">
                    {copy_button("Copy the link", link.url().into())} <a class="button" href=link.href()>
                        "Try it as a student"
                    </a> <a class="button" href=Route::Sheets(code.clone()).href()>
                        "Sheets to print"
                    </a> <a class="button" href=Route::Key(code).href()>
                        "Answer key"
                    </a>
                </div>
                {local_address_warning("put the static site on any web server, or serve with --host")}
            }
        })
    };
    let preview = RwSignal::new(1);
    let shown = move || preview.get().min(set.read().variants);
    let exercises = move || {
        let problems = set.read().problems(shown()).unwrap_or_default();
        (1..).zip(&problems).map(|(number, problem)| printed_exercise(number, problem, false)).collect::<Vec<_>>()
    };
    view! {
        <div class="row spread">
            <h1>"Teach"</h1>
            <a class="button" href=Route::Class.href()>
                "Gather the results"
            </a>
        </div>
        <p class="muted">
            "Build exercises, and share them as a link or on paper. Students need no account: they hand in a file or a code."
        </p>
        <Trouble message=trouble />
        <section class="card">
            <h2>"1. The exercises"</h2>
            <div class="row fields">
                <label class="field">
                    <span>"Title"</span>
                    <input
                        class="wide"
                        maxlength="200"
                        prop:value=move || set.read().title.clone()
                        on:input=move |event| set.write().title = event_target_value(&event)
                    />
                </label>
                <Number
                    label="Variants"
                    value=Bound::new(move || set.read().variants, move |variants| set.write().variants = variants)
                    min=1
                    max=MAX_VARIANTS
                />
                <Number
                    label="Seed"
                    value=Bound::new(move || set.read().seed, move |seed| set.write().seed = seed)
                    min=0
                    max=999_999
                />
            </div>
            {checkbox(
                "Practice: students may check each answer, and see their mistakes",
                Bound::new(move || set.read().is_practice, move |is_on| set.write().is_practice = is_on),
            )}
            <For each=move || 0..count.get() key=|&index| index children=move |index| exercise_row(set, index) />
            <div class="row">
                {button_if("Add an exercise", move || count.get() < MAX_EXERCISES, add)}
                <span class="muted small">
                    "For a graph of your own, make it in the playground and choose “Add to an exercise set”."
                </span>
            </div>
        </section>
        <section class="card">
            <h2>"2. Share them"</h2>
            {sharing}
        </section>
        <section class="card">
            <div class="row fields spread">
                <h2>"Preview"</h2>
                <Number
                    label="Variant"
                    value=Bound::new(shown, move |variant| preview.set(variant))
                    min=1
                    max=MAX_VARIANTS
                />
            </div>
            <div class="replies">{exercises}</div>
        </section>
    }
    .into_any()
}

fn exercise_row(set: RwSignal<ExerciseSet>, index: usize) -> AnyView {
    fn field<T: Clone + Send + Sync + 'static>(
        set: RwSignal<ExerciseSet>,
        index: usize,
        absent: T,
        part: fn(&mut Recipe) -> &mut T,
    ) -> Bound<T> {
        let get = move || match set.read().exercises.get(index) {
            Some(&Exercise::Drawn(mut recipe)) => part(&mut recipe).clone(),
            _ => absent.clone(),
        };
        Bound::new(get, move |value| {
            if let Some(Exercise::Drawn(recipe)) = set.write().exercises.get_mut(index) {
                *part(recipe) = value;
            }
        })
    }
    let fixed = Memo::new(move |_| match set.read().exercises.get(index)? {
        Exercise::Fixed(problem) => {
            let steps = Scene::of(problem).map(|scene| scene.titles().join(", ")).unwrap_or_default();
            Some(format!(
                "The same in every variant, on {}: {steps}. {}",
                counted(problem.graph.nodes as usize, "node"),
                problem.question_text()
            ))
        }
        Exercise::Drawn(_) => None,
    });
    let fields = move || match fixed.get() {
        Some(summary) => view! { <p>{summary}</p> }.into_any(),
        None => view! {
            <Number label="Nodes" value=field(set, index, 2, |recipe| &mut recipe.nodes) min=2 max=Recipe::MAX_NODES />
            <Number label="Operations" value=field(set, index, 0, |recipe| &mut recipe.k) min=0 max=Recipe::MAX_K />
            <Choice
                label="Kind"
                value=field(set, index, Modification::Mix, |recipe| &mut recipe.modification)
                all=Modification::VARIANTS
            />
            <Choice
                label="Encoding"
                value=field(set, index, Encoding::Incident, |recipe| &mut recipe.encoding)
                all=Encoding::VARIANTS
            />
            <Choice
                label="Question"
                value=field(set, index, QuestionKind::Cycle, |recipe| &mut recipe.question)
                all=QuestionKind::VARIANTS
            />
        }
        .into_any(),
    };
    view! {
        <fieldset class="agent">
            <legend>{format!("Exercise {}", index + 1)}</legend>
            <div class="row fields tight">
                {fields} {button_if("Move up", move || index > 0, move || set.write().exercises.swap(index - 1, index))}
                {button_if(
                    "Remove",
                    move || set.read().exercises.len() > 1,
                    move || _ = set.write().exercises.remove(index),
                )}
            </div>
        </fieldset>
    }
    .into_any()
}
