//! One exercise as it is printed.

use graphmoot_core::graph::NumberedGraph;
use graphmoot_core::learn::{Exercise, Goal, matrix_rows_html, picture_of};
use graphmoot_core::modqa::{Encoding, Problem, Question, Trace};
use leptos::prelude::*;

use super::teachers_text::teachers_text;
use crate::learner::exercise_task;

/// The squared room for a matrix has this many spare rows, so that its size gives nothing away.
const SPARE_ROWS: usize = 2;

#[derive(Clone, Copy, PartialEq)]
pub enum Printout {
    Sheet,
    /// A sheet with no room for answers.
    Preview,
    AnswerKey,
}

/// A sheet has the graph and then the task, and the key has the task and then the answer.
pub fn printed_exercise(number: usize, exercise: &Exercise, problem: &Problem, printout: Printout) -> Option<AnyView> {
    let trace = problem.solve().ok()?;
    let side = trace.start.numbers().len().max(trace.end.numbers().len());
    let parts = match printout {
        Printout::Sheet => (statement(exercise, problem, &trace), room_for_answer(problem, side)).into_any(),
        Printout::Preview => statement(exercise, problem, &trace),
        Printout::AnswerKey => {
            (exercise_task(exercise.goal, problem), answer(exercise.goal, problem, &trace)).into_any()
        }
    };
    let printed = view! {
        <article class="printed" style=("--side", side.to_string())>
            <h3>{exercise.heading(number)}</h3>
            {parts}
        </article>
    };
    Some(printed.into_any())
}

fn statement(exercise: &Exercise, problem: &Problem, trace: &Trace) -> AnyView {
    view! {
        {teachers_text(exercise)}
        <div class="printed-graph">
            <div class="printed-picture" inner_html=picture_of(problem)></div>
            {encoded_graph(problem, &trace.start, "Adjacency matrix")}
        </div>
        {exercise_task(exercise.goal, problem)}
    }
    .into_any()
}

fn answer(goal: Option<Goal>, problem: &Problem, trace: &Trace) -> AnyView {
    if let Some(goal) = goal {
        return view! { <p class="right-answer">{goal.worked_answer(problem)}</p> }.into_any();
    }
    if problem.question == Question::PrintGraph {
        return encoded_graph(problem, &trace.end, "Answer");
    }
    view! { <p class="right-answer">{problem.answer_in_words(&trace.answer)}</p> }.into_any()
}

fn encoded_graph(problem: &Problem, state: &NumberedGraph, caption: &str) -> AnyView {
    if problem.encoding != Encoding::AdjacencyMatrix {
        return view! { <pre class="whole">{problem.write_graph(state)}</pre> }.into_any();
    }
    let html = format!("<caption>{caption}</caption>{}", matrix_rows_html(problem, state));
    let has_long_names = problem.names.iter().flatten().any(|name| name.chars().count() > 2);
    view! {
        <div class="scrolls" tabindex="0">
            <table class="matrix" class:long-names=has_long_names inner_html=html />
        </div>
    }
    .into_any()
}

fn room_for_answer(problem: &Problem, side: usize) -> AnyView {
    let rows = if problem.question == Question::PrintGraph { side + SPARE_ROWS } else { 2 };
    let is_matrix = problem.question == Question::PrintGraph && problem.encoding == Encoding::AdjacencyMatrix;
    view! { <div class="room" class:squared=is_matrix style=("--rows", rows.to_string())></div> }.into_any()
}
