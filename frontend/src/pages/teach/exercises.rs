//! A student works through a set, and hands it in.

use graphmoot_core::learn::{Exercise, ExerciseSet, HandIn, Student, Work};
use graphmoot_core::modqa::Problem;
use leptos::prelude::*;

use super::exercise_body::{exercise_body, lone_exercise};
use super::sets::with_set;
use super::student_form::student_form;
use super::student_store::{store_student, store_work, stored_student, stored_work};
use crate::browser::{is_embedded, on_window, random_id};
use crate::components::{Binding, ErrorSlot, button, card, copy_button, muted, primary_button};
use crate::io::save;

const ATTEMPT_ID_LETTERS: usize = 12;
const MAX_FILE_NAME_LETTERS: usize = 60;

pub fn exercises(code: &str) -> AnyView {
    with_set(code, |set| {
        if is_embedded() && set.is_lone_practice() {
            return lone_exercise(&set).into_any();
        }
        let title = set.heading();
        let student = RwSignal::new(stored_student(&set));
        let set = StoredValue::new(set);
        let set_student = Callback::new(move |chosen: Student| {
            store_student(&set.read_value(), &chosen);
            student.set(chosen);
        });
        let content = move || match student.get() {
            nobody if nobody.name.is_empty() => student_form(set_student),
            student => untrack(|| worksheet(&set.read_value(), student, set_student)),
        };
        view! {
            <h1>{title}</h1>
            {content}
        }
        .into_any()
    })
}

/// The student's work so far. Each change is stored, and a change in another tab is followed.
fn kept_work(set: &ExerciseSet, student: &Student, error: ErrorSlot) -> RwSignal<HandIn> {
    let attempt = random_id().chars().take(ATTEMPT_ID_LETTERS).collect();
    let begun = stored_work(set, student).unwrap_or_else(|| HandIn::begin(set, student.clone(), attempt));
    let hand_in = RwSignal::new(begun);
    Effect::new(move || {
        if store_work(&hand_in.read()) {
            error.clear();
        } else {
            error.show("This browser does not keep your answers, so hand in before you close the page.");
        }
    });
    on_window(leptos::ev::storage, move |_| {
        let shown = hand_in.get_untracked();
        if let Some(stored) = stored_work(&shown.set, &shown.student).filter(|stored| stored.work != shown.work) {
            hand_in.set(stored);
        }
    });
    hand_in
}

fn worksheet(set: &ExerciseSet, student: Student, set_student: Callback<Student>) -> AnyView {
    let error = ErrorSlot::default();
    let hand_in = kept_work(set, &student, error);
    let variant = hand_in.read_untracked().variant;
    let problems = set.problems(variant).unwrap_or_default();
    let posed = set.exercises.iter().zip(problems).enumerate();
    let cards = posed.map(|(index, (exercise, problem))| exercise_card(hand_in, index, exercise, problem));
    let change_student = button("I am someone else", move || set_student.run(Student::default()));
    view! {
        <div class="row">{muted(format!("{}, variant {variant}", student.label()))} {change_student}</div>
        {cards.collect_view()}
        {hand_in_card(hand_in, &student, error)}
    }
    .into_any()
}

fn exercise_card(hand_in: RwSignal<HandIn>, index: usize, exercise: &Exercise, problem: Problem) -> AnyView {
    let is_practice = hand_in.read_untracked().set.is_practice;
    let typed = Binding::new(
        move || hand_in.read().work[index].answer.clone(),
        move |answer| hand_in.write().work[index].answer = answer,
    );
    let count_check = move |_| {
        let work = &mut hand_in.write().work[index];
        work.checks = work.checks.saturating_add(1);
    };
    let on_checked = is_practice.then(|| Callback::new(count_check));
    view! {
        <section class="card exercise">
            <h2>{exercise.heading(index + 1)}</h2>
            {exercise_body(exercise, problem, typed, on_checked)}
        </section>
    }
    .into_any()
}

fn file_name(student: &Student) -> String {
    let words = format!("{} {}", student.name, student.id);
    let letters = words.trim().chars().map(|letter| if letter.is_alphanumeric() { letter } else { '-' });
    format!("graphmoot-{}.txt", letters.take(MAX_FILE_NAME_LETTERS).collect::<String>())
}

fn hand_in_card(hand_in: RwSignal<HandIn>, student: &Student, error: ErrorSlot) -> AnyView {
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
