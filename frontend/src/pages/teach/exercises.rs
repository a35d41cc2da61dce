//! A student works through a set, and hands it in.

use graphmoot_core::learn::code::Coded;
use graphmoot_core::learn::{ExerciseSet, HandIn, Scene, Work};
use graphmoot_core::modqa::Problem;
use leptos::prelude::*;

use super::sets::{title_of, with_set};
use crate::browser::{store, stored};
use crate::components::{Binding, ErrorSlot, button, card, copy_button, muted, primary_button, shown_or_error};
use crate::io::save;
use crate::learner::{AnswerForm, statement};

const INTRODUCTION: &str =
    "Your answers stay on this device until you hand them in. Your name picks your variant of the exercises.";
const NOT_BLANK: &str = r".*\S.*";
const MAX_FILE_NAME_LETTERS: usize = 40;

pub fn exercises(code: &str) -> AnyView {
    with_set(code, |set| {
        // Several students may share a device, so work is kept by name.
        let storage_key = format!("student.{}", set.to_code());
        let student = RwSignal::new(stored(&storage_key).unwrap_or_default());
        let set_student = Callback::new(move |name: String| {
            store(&storage_key, &name);
            student.set(name);
        });
        let title = title_of(&set);
        let content = move || match student.get() {
            name if name.is_empty() => name_form(set_student),
            name => untrack(|| worksheet(&set, &name, set_student)),
        };
        view! {
            <h1>{title}</h1>
            {content}
        }
        .into_any()
    })
}

fn name_form(set_student: Callback<String>) -> AnyView {
    let name = RwSignal::new(String::new());
    let begin = move |event: web_sys::SubmitEvent| {
        event.prevent_default();
        set_student.run(name.read().split_whitespace().collect::<Vec<_>>().join(" "));
    };
    view! {
        <form class="card" on:submit=begin>
            <p>{INTRODUCTION}</p>
            <div class="row fields">
                <label class="field">
                    <span>"Your name"</span>
                    <input
                        class="wide"
                        required
                        pattern=NOT_BLANK
                        maxlength="100"
                        autocomplete="name"
                        bind:value=name
                    />
                </label>
                <button class="primary">"Begin"</button>
            </div>
        </form>
    }
    .into_any()
}

fn stored_or_new_work(storage_key: &str, set: &ExerciseSet, name: &str) -> HandIn {
    let begun = stored(storage_key).and_then(|code| HandIn::from_code(&code).ok());
    match begun {
        Some(hand_in) if hand_in.set == *set => hand_in,
        _ => HandIn {
            variant: set.variant_for(name),
            work: vec![Work::default(); set.exercises.len()],
            set: set.clone(),
            name: name.to_owned(),
        },
    }
}

fn worksheet(set: &ExerciseSet, name: &str, set_student: Callback<String>) -> AnyView {
    let storage_key = format!("work.{}.{}", set.to_code(), name.to_lowercase());
    let hand_in = stored_or_new_work(&storage_key, set, name);
    let variant = hand_in.variant;
    let hand_in = RwSignal::new(hand_in);
    let error = ErrorSlot::default();
    Effect::new(move || {
        if store(&storage_key, &hand_in.read().to_code()) {
            error.clear();
        } else {
            error.show("This browser does not keep your answers, so hand in before you close the page.");
        }
    });
    let problems = set.problems(variant).unwrap_or_default();
    let exercise = |(index, problem)| exercise_card(hand_in, index, problem, set.is_practice);
    let change_student = button("I am someone else", move || set_student.run(String::new()));
    view! {
        <div class="row">{muted(format!("{name}, variant {variant}"))} {change_student}</div>
        {problems.into_iter().enumerate().map(exercise).collect_view()}
        {hand_in_card(hand_in, name, error)}
    }
    .into_any()
}

fn exercise_card(hand_in: RwSignal<HandIn>, index: usize, problem: Problem, is_practice: bool) -> AnyView {
    let typed = Binding::new(
        move || hand_in.read().work[index].answer.clone(),
        move |answer| hand_in.write().work[index].answer = answer,
    );
    let count_check = move |_| {
        let work = &mut hand_in.write().work[index];
        work.checks = work.checks.saturating_add(1);
    };
    let on_checked = is_practice.then(|| Callback::new(count_check));
    let statement = shown_or_error(Scene::of(&problem), |scene| statement(&scene));
    view! {
        <section class="card exercise">
            <h2>{format!("Exercise {}", index + 1)}</h2>
            <div class="columns">
                <div class="stack">{statement}</div>
                <div class="stack">
                    <AnswerForm problem typed on_checked />
                </div>
            </div>
        </section>
    }
    .into_any()
}

fn file_name(student: &str) -> String {
    let letters = student.chars().map(|letter| if letter.is_alphanumeric() { letter } else { '-' });
    format!("graphmoot-{}.txt", letters.take(MAX_FILE_NAME_LETTERS).collect::<String>())
}

fn hand_in_card(hand_in: RwSignal<HandIn>, student: &str, error: ErrorSlot) -> AnyView {
    let code = Signal::derive(move || hand_in.read().to_text());
    let file_name = file_name(student);
    let save_file = move || {
        error.report(save(&file_name, "text/plain", &code.read()));
    };
    let progress = move || {
        let work = &hand_in.read().work;
        let is_answered = |work: &&Work| work.answer.as_ref().is_some_and(|answer| !answer.trim().is_empty());
        let answered = work.iter().filter(is_answered).count();
        format!("You have answered {answered} of {}. Give your teacher the file, or send them the code.", work.len())
    };
    let body = view! {
        <p>{progress}</p>
        {error.view()}
        <div class="row">{primary_button("Save the result file", save_file)} {copy_button("Copy the code", code)}</div>
        <label class="field">
            <span>"Your code"</span>
            <textarea id="hand-in" rows="3" readonly prop:value=code />
        </label>
    };
    card("Hand in", body)
}
