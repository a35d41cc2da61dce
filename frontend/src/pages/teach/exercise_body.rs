//! One exercise as a student works on it, in a set or alone in a course page.

use graphmoot_core::learn::{Exercise, ExerciseSet, Scene};
use graphmoot_core::modqa::Problem;
use leptos::prelude::*;

use super::teachers_text::teachers_text;
use crate::components::{Binding, shown_or_error};
use crate::learner::{AnswerForm, goal_form, statement};

pub fn exercise_body(
    exercise: &Exercise,
    problem: Problem,
    typed: Binding<Option<String>>,
    on_checked: Option<Callback<bool>>,
) -> AnyView {
    let form = match exercise.goal {
        Some(goal) => goal_form(goal, problem, typed, on_checked),
        None => question_form(problem, typed, on_checked),
    };
    (teachers_text(exercise), form).into_any()
}

fn question_form(problem: Problem, typed: Binding<Option<String>>, on_checked: Option<Callback<bool>>) -> AnyView {
    let statement = shown_or_error(Scene::of(&problem), |scene| statement(&scene));
    view! {
        <div class="columns slide">
            <div class="stack">{statement}</div>
            <div class="stack">
                <AnswerForm problem typed on_checked />
            </div>
        </div>
    }
    .into_any()
}

/// A set from [`ExerciseSet::for_embedding`]. It asks for no name, and stores nothing.
pub fn lone_exercise(set: &ExerciseSet) -> Option<AnyView> {
    let exercise = set.exercises.first()?;
    let problem = set.problems(1).ok()?.pop()?;
    let body = exercise_body(exercise, problem, RwSignal::new(None).into(), Some(Callback::new(|_| ())));
    let page = view! {
        <h1>{set.heading()}</h1>
        <section class="card exercise" aria-label="Exercise">
            {body}
        </section>
    };
    Some(page.into_any())
}
