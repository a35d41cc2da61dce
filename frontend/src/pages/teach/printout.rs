//! A set on paper: a sheet for each variant, or the answer key.

use graphmoot_core::graph::NumberedGraph;
use graphmoot_core::learn::ExerciseSet;
use graphmoot_core::modqa::{Encoding, Problem, Question};
use leptos::prelude::*;

use super::sets::{title_of, with_set};
use crate::browser::Route;
use crate::components::{MatrixTable, link_button, primary_button};
use crate::learner::task;

#[derive(Clone, Copy, PartialEq)]
pub enum Printout {
    Sheets,
    AnswerKey,
}

pub fn printout(code: &str, printout: Printout) -> AnyView {
    let title = match printout {
        Printout::Sheets => "Sheets to print",
        Printout::AnswerKey => "Answer key",
    };
    let print = || {
        let _ = window().print();
    };
    with_set(code, |set| {
        let back = link_button("Back to the set", Route::Teach(Some(code.to_owned())).href());
        view! {
            <div class="row spread on-screen">
                <h1>{title}</h1>
                <div class="row">{back} {primary_button("Print", print)}</div>
            </div>
            {(1..=set.variants).map(|variant| sheet(&set, variant, printout)).collect_view()}
        }
        .into_any()
    })
}

fn sheet(set: &ExerciseSet, variant: u32, printout: Printout) -> AnyView {
    let is_key = printout == Printout::AnswerKey;
    let exercise = |(number, problem): (usize, &Problem)| {
        let needs_grid = problem.question == Question::PrintGraph;
        let room_for_answer = (!is_key).then(|| view! { <div class="room" class:squared=needs_grid></div> });
        view! { <div class="printed">{printed_exercise(number, problem, printout)} {room_for_answer}</div> }
    };
    let problems = set.problems(variant).unwrap_or_default();
    let prefix = if is_key { "Key: " } else { "" };
    view! {
        <section class="card sheet" class:key=is_key>
            <div class="row spread">
                <h2>{format!("{prefix}{}, variant {variant}", title_of(set))}</h2>
                {(!is_key).then(|| view! { <p class="name">"Name"</p> })}
            </div>
            <div class="exercises">{(1..).zip(&problems).map(exercise).collect_view()}</div>
        </section>
    }
    .into_any()
}

/// A sheet has the graph and then the task, and the key has the task and then the answer.
pub fn printed_exercise(number: usize, problem: &Problem, printout: Printout) -> Option<AnyView> {
    let trace = problem.solve().ok()?;
    let graph = |state: &NumberedGraph, caption| {
        if problem.encoding == Encoding::AdjacencyMatrix {
            MatrixTable::unmarked(state.matrix(), caption).whole_view()
        } else {
            view! { <pre class="whole">{problem.write_graph(state)}</pre> }.into_any()
        }
    };
    let parts = match printout {
        Printout::Sheets => [graph(&trace.start, "Adjacency matrix"), task(problem)],
        Printout::AnswerKey if problem.question == Question::PrintGraph => [task(problem), graph(&trace.end, "Answer")],
        Printout::AnswerKey => {
            let answer = view! { <p class="key">{problem.answer_in_words(&trace.answer)}</p> };
            [task(problem), answer.into_any()]
        }
    };
    let exercise = view! {
        <article class="reply">
            <h3>{format!("Exercise {number}")}</h3>
            {parts}
        </article>
    };
    Some(exercise.into_any())
}
