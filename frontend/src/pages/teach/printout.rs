//! A set on paper: a sheet for each variant, or the answer key.

use graphmoot_core::learn::ExerciseSet;
use leptos::prelude::*;

use super::printed_exercise::{Printout, printed_exercise};
use super::sets::{broken_link, read_teachers_code, with_set};
use crate::browser::Route;
use crate::components::{link_button, primary_button};

pub fn sheets(code: &str) -> AnyView {
    with_set(code, |set| page("Sheets to print", &set, Printout::Sheet, Route::Teach(None)))
}

pub fn answer_key(code: &str) -> AnyView {
    match read_teachers_code(code) {
        Ok(set) => page("Answer key", &set, Printout::AnswerKey, Route::Teach(Some(code.to_owned()))),
        Err(message) => broken_link("The answer key cannot be opened", message),
    }
}

fn page(title: &'static str, set: &ExerciseSet, printout: Printout, back: Route) -> AnyView {
    let print = || {
        let _ = window().print();
    };
    view! {
        <div class="row spread on-screen">
            <h1>{title}</h1>
            <div class="row">{link_button("Back to the set", back.href())} {primary_button("Print", print)}</div>
        </div>
        {(1..=set.variants).map(|variant| sheet(set, variant, printout)).collect_view()}
    }
    .into_any()
}

fn sheet(set: &ExerciseSet, variant: u32, printout: Printout) -> AnyView {
    let is_key = printout == Printout::AnswerKey;
    let problems = set.problems(variant).unwrap_or_default();
    let numbered = (1..).zip(&set.exercises).zip(&problems);
    let exercises = numbered.map(|((number, exercise), problem)| printed_exercise(number, exercise, problem, printout));
    let prefix = if is_key { "Key: " } else { "" };
    let blanks = view! {
        <div class="row blanks">
            <p>"Name"</p>
            <p>"Student ID"</p>
        </div>
    };
    view! {
        <section class="card sheet" class:answer-key=is_key>
            <h2>{format!("{prefix}{}, variant {variant}", set.heading())}</h2>
            {(!is_key).then_some(blanks)}
            <div class="printed-list" class:side-by-side=is_key>
                {exercises.collect_view()}
            </div>
        </section>
    }
    .into_any()
}
