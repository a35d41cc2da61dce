//! A set on paper: a sheet for each variant, and apart from them the key.

use graphmoot_core::learn::ExerciseSet;
use graphmoot_core::modqa::{Encoding, Problem, Question};
use leptos::prelude::*;

use super::{title_of, with_set};
use crate::components::{MatrixTable, primary_button};
use crate::learner::task;
use crate::route::Route;

/// With `is_key`, the answer stands in place of the graph.
pub fn printed_exercise(number: usize, problem: &Problem, is_key: bool) -> Option<AnyView> {
    let trace = problem.solve().ok()?;
    let state = if is_key { &trace.end } else { &trace.start };
    let shown = match problem.encoding {
        _ if is_key && problem.question != Question::PrintGraph => view! { <p class="key">{problem.answer_in_words(&trace.answer)}</p> }.into_any(),
        Encoding::AdjacencyMatrix => view! { <MatrixTable rows=state.matrix() caption=if is_key { "Answer" } else { "Adjacency matrix" } is_whole=true /> }.into_any(),
        _ => view! { <pre class="whole">{problem.write_graph(state)}</pre> }.into_any(),
    };
    let (before, after) = if is_key { (None, Some(shown)) } else { (Some(shown), None) };
    Some(
        view! {
            <article class="reply">
                <h3>{format!("Exercise {number}")}</h3>
                {before}
                {task(problem)}
                {after}
            </article>
        }
        .into_any(),
    )
}

fn sheet(set: &ExerciseSet, variant: u32, is_key: bool) -> AnyView {
    let exercise = |(number, problem): (usize, &Problem)| {
        let room = (!is_key)
            .then(|| view! { <div class="room" class:squared={problem.question == Question::PrintGraph}></div> });
        view! { <div class="printed">{printed_exercise(number, problem, is_key)}{room}</div> }
    };
    let problems = set.problems(variant).unwrap_or_default();
    view! {
        <section class="card sheet" class:key=is_key>
            <div class="row spread">
                <h2>{format!("{}{}, variant {variant}", if is_key { "Key: " } else { "" }, title_of(set))}</h2>
                {(!is_key).then(|| view! { <p class="name">"Name"</p> })}
            </div>
            <div class="exercises">{(1..).zip(&problems).map(exercise).collect::<Vec<_>>()}</div>
        </section>
    }
    .into_any()
}

pub fn printout(code: &str, is_key: bool) -> AnyView {
    with_set(code, |set| {
        view! {
            <div class="row spread on-screen">
                <h1>{if is_key { "Answer key" } else { "Sheets to print" }}</h1>
                <div class="row">
                    <a class="button" href=Route::Teach(Some(code.to_owned())).href()>
                        "Back to the set"
                    </a>
                    {primary_button("Print", || drop(window().print()))}
                </div>
            </div>
            {(1..=set.variants).map(|variant| sheet(&set, variant, is_key)).collect::<Vec<_>>()}
        }
        .into_any()
    })
}
