//! A problem as the learner reads it.

use graphmoot_core::graph::GraphKind;
use graphmoot_core::learn::{Goal, Scene};
use graphmoot_core::modqa::{Encoding, Problem};
use leptos::prelude::*;

use crate::board::{Board, matrix, pane_pair, sentences};
use crate::components::hint;

/// The operations and the question, as the prompt words them.
pub fn task(problem: &Problem) -> AnyView {
    let sentences = problem.solve().map(|trace| problem.operation_sentences(&trace.start)).unwrap_or_default();
    let steps: Vec<_> = sentences.into_iter().map(|sentence| view! { <li>{sentence}</li> }).collect();
    view! {
        {(!steps.is_empty()).then(|| view! { <ol class="steps operations">{steps}</ol> })}
        <p class="question">{problem.question_text()}</p>
    }
    .into_any()
}

/// An exercise's goal, or if it has none, its problem's [`task`].
pub fn exercise_task(goal: Option<Goal>, problem: &Problem) -> AnyView {
    match goal {
        Some(goal) => view! { <p class="question">{goal.text(problem)}</p> }.into_any(),
        None => task(problem),
    }
}

/// The scene's problem, with its graph as it is before any operation.
pub fn statement(scene: &Scene) -> AnyView {
    let board = Board::read_only(Scene { step: 0, ..scene.clone() });
    let encoded = if scene.encoding == Encoding::AdjacencyMatrix { matrix } else { sentences };
    let problem = scene.problem();
    view! {
        {pane_pair(board, encoded)}
        {cell_meaning(&problem).map(hint)}
        {task(&problem)}
    }
    .into_any()
}

/// Textbooks differ on these, so a learner is told what a model is told.
fn cell_meaning(problem: &Problem) -> Option<&'static str> {
    let GraphKind { directed, weighted } = problem.kind();
    let meaning = match (directed, weighted) {
        (false, false) => None,
        (true, false) => Some("An edge goes from its row to its column."),
        (false, true) => Some("A cell holds its edge’s weight, and 0 means no edge."),
        (true, true) => Some("An edge goes from its row to its column. A cell holds its weight, and 0 means no edge."),
    };
    meaning.filter(|_| problem.encoding == Encoding::AdjacencyMatrix)
}
