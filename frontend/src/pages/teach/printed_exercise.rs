//! One exercise as it is printed.

use graphmoot_core::graph::NumberedGraph;
use graphmoot_core::learn::{Exercise, Goal, Scene, matrix_rows_html, picture_of};
use graphmoot_core::modqa::{Answer, Encoding, Problem, Question, Trace};
use leptos::prelude::*;

use super::teachers_text::teachers_text;
use crate::learner::exercise_task;

/// Room for a matrix's headings, and a row to spare.
const SPARE_ROWS: u32 = 2;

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
    let shown = if printout == Printout::AnswerKey { &trace.end } else { &trace.start };
    let side = shown.numbers().len();
    let parts = match printout {
        Printout::Sheet => (statement(exercise, problem, &trace), room_for_answer(problem)).into_any(),
        Printout::Preview => statement(exercise, problem, &trace),
        Printout::AnswerKey => (brief_task(exercise.goal, problem), answer(exercise.goal, problem, &trace)).into_any(),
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

/// The teacher needs only enough of the task to tell the variants apart.
fn brief_task(goal: Option<Goal>, problem: &Problem) -> AnyView {
    let titles = Scene::of(problem).map(|scene| scene.titles()).unwrap_or_default();
    let operations: String = titles.iter().map(|title| format!("{title}. ")).collect();
    let question = goal.map_or_else(|| problem.question_text(), |goal| goal.text(problem));
    view! { <p class="small">{operations} {question}</p> }.into_any()
}

fn answer(goal: Option<Goal>, problem: &Problem, trace: &Trace) -> AnyView {
    if let Some(goal) = goal {
        return view! { <p class="right-answer">{goal.worked_answer(problem)}</p> }.into_any();
    }
    if problem.question == Question::PrintGraph {
        return encoded_graph(problem, &trace.end, "Answer");
    }
    // A bare "0" would look like a count.
    let noun = match &trace.answer {
        Answer::Nodes(nodes) if problem.has_names() || nodes.is_empty() => "",
        Answer::Nodes(nodes) if nodes.len() == 1 => "node ",
        Answer::Nodes(_) => "nodes ",
        _ => "",
    };
    let words = format!("{noun}{}", problem.answer_in_words(&trace.answer));
    view! { <p class="right-answer">{words}</p> }.into_any()
}

fn encoded_graph(problem: &Problem, state: &NumberedGraph, caption: &str) -> AnyView {
    if problem.encoding != Encoding::AdjacencyMatrix {
        return view! { <pre class="whole">{problem.write_graph(state)}</pre> }.into_any();
    }
    let direction = if problem.kind().directed { ", from row to column" } else { "" };
    let html = format!("<caption>{caption}{direction}</caption>{}", matrix_rows_html(problem, state));
    let has_long_names = problem.names.iter().flatten().any(|name| name.chars().count() > 2);
    view! {
        <div class="scrolls" tabindex="0">
            <table class="matrix" class:long-names=has_long_names inner_html=html />
        </div>
    }
    .into_any()
}

fn room_for_answer(problem: &Problem) -> AnyView {
    let rows = if problem.question == Question::PrintGraph { problem.nodes_ever() + SPARE_ROWS } else { 2 };
    let is_matrix = problem.question == Question::PrintGraph && problem.encoding == Encoding::AdjacencyMatrix;
    view! { <div class="room" class:squared=is_matrix style=("--rows", rows.to_string())></div> }.into_any()
}
