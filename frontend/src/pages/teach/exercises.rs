//! A student works through a set, and hands it in.

use graphmoot_core::learn::code::Coded;
use graphmoot_core::learn::{ExerciseSet, HandIn, Scene, Work};
use graphmoot_core::modqa::Problem;
use leptos::prelude::*;

use super::{title_of, with_set};
use crate::browser::{store, stored};
use crate::components::{Bound, Trouble, button, copy_button, loaded, primary_button};
use crate::files;
use crate::learner::{Answering, statement};

pub fn exercises(code: String) -> AnyView {
    with_set(&code, |set| {
        // Several students may share a device, so work is kept by name.
        let student_key = StoredValue::new(format!("student.{}", set.to_code()));
        let student = RwSignal::new(stored(&student_key.read_value()).unwrap_or_default());
        let sit = Callback::new(move |name: String| {
            store(&student_key.read_value(), &name);
            student.set(name);
        });
        let title = title_of(&set);
        let content = move || match student.get() {
            name if name.is_empty() => name_form(sit),
            name => untrack(|| working(set.clone(), name, sit)),
        };
        view! {
            <h1>{title}</h1>
            {content}
        }
        .into_any()
    })
}

fn name_form(sit: Callback<String>) -> AnyView {
    let name = RwSignal::new(String::new());
    let begin = move |event: web_sys::SubmitEvent| {
        event.prevent_default();
        sit.run(name.read().split_whitespace().collect::<Vec<_>>().join(" "));
    };
    view! {
        <form class="card" on:submit=begin>
            <p>
                "Your answers stay on this device until you hand them in. Your name picks your variant of the exercises."
            </p>
            <div class="row fields">
                <label class="field">
                    <span>"Your name"</span>
                    <input
                        class="wide"
                        required
                        pattern=".*\\S.*"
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

fn working(set: ExerciseSet, name: String, sit: Callback<String>) -> AnyView {
    let key = format!("work.{}.{}", set.to_code(), name.to_lowercase());
    let fresh = || HandIn {
        variant: set.variant_for(&name),
        work: vec![Work::default(); set.exercises.len()],
        set: set.clone(),
        name: name.clone(),
    };
    let begun = stored(&key)
        .and_then(|code| HandIn::from_code(&code).ok())
        .filter(|begun| begun.set == set)
        .unwrap_or_else(fresh);
    let variant = begun.variant;
    let hand_in = RwSignal::new(begun);
    let trouble = RwSignal::new(None);
    Effect::new(move || {
        let is_kept = store(&key, &hand_in.read().to_code());
        trouble.set(
            (!is_kept)
                .then(|| "This browser does not keep your answers, so hand in before you close the page.".to_owned()),
        );
    });
    let exercise = |(index, problem): (usize, Problem)| {
        let answer = Bound::new(
            move || hand_in.read().work[index].answer.clone(),
            move |answer| hand_in.write().work[index].answer = answer,
        );
        let count_check = move |_| {
            hand_in.update(|hand_in| hand_in.work[index].checks = hand_in.work[index].checks.saturating_add(1))
        };
        let shown = loaded(Some(Scene::of(&problem)), |scene| statement(&scene));
        let answering = Answering { problem, answer, on_checked: set.is_practice.then(|| Callback::new(count_check)) };
        view! {
            <section class="card exercise">
                <h2>{format!("Exercise {}", index + 1)}</h2>
                <div class="columns">
                    <div class="stack">{shown}</div>
                    <div class="stack">{answering.view()}</div>
                </div>
            </section>
        }
    };
    let text = Signal::derive(move || hand_in.read().to_text());
    let file_name: String =
        name.chars().map(|letter| if letter.is_alphanumeric() { letter } else { '-' }).take(40).collect();
    let save =
        move || trouble.set(files::save(&format!("graphmoot-{file_name}.txt"), "text/plain", &text.read()).err());
    let answered = move || {
        let work = &hand_in.read().work;
        let count =
            work.iter().filter(|work| work.answer.as_ref().is_some_and(|answer| !answer.trim().is_empty())).count();
        format!("You have answered {count} of {}. Give your teacher the file, or send them the code.", work.len())
    };
    view! {
        <div class="row">
            <p class="muted">{format!("{name}, variant {variant}")}</p>
            {button("I am someone else", move || sit.run(String::new()))}
        </div>
        {set.problems(variant).unwrap_or_default().into_iter().enumerate().map(exercise).collect::<Vec<_>>()}
        <section class="card">
            <h2>"Hand in"</h2>
            <p>{answered}</p>
            <Trouble message=trouble />
            <div class="row">{primary_button("Save the result file", save)} {copy_button("Copy the code", text)}</div>
            <label class="field">
                <span>"Your code"</span>
                <textarea id="hand-in" rows="3" readonly prop:value=text />
            </label>
        </section>
    }
    .into_any()
}
