//! What the playground, the lessons and the exercises all put before a learner.

mod answer;
mod replies;

use graphmoot_core::learn::Scene;
use graphmoot_core::modqa::{Encoding, Problem};
use leptos::prelude::*;

pub use answer::Answering;
pub use replies::{Origin, prompting_title, recordings, reply_card};

use crate::board::Board;

/// The operations and the question, as the prompt words them.
pub fn task(problem: &Problem) -> AnyView {
    let sentences = problem.solve().map(|trace| problem.operation_sentences(&trace.start)).unwrap_or_default();
    let steps = sentences.into_iter().map(|sentence| view! { <li>{sentence}</li> }).collect::<Vec<_>>();
    view! {
        {(!steps.is_empty()).then(|| view! { <ol class="steps operations">{steps}</ol> })}
        <p class="question">{problem.question_text()}</p>
    }
    .into_any()
}

/// The scene's problem, with its graph as it is before any operation.
pub fn statement(scene: &Scene) -> AnyView {
    let board = Board::new(Scene { step: 0, ..scene.clone() }, false);
    let encoded = if scene.encoding == Encoding::AdjacencyMatrix { board.matrix() } else { board.sentences() };
    view! {
        <div class="panes pair">
            <div class="pane">{board.drawing()}</div>
            <div class="pane">{encoded}</div>
        </div>
        {task(&scene.problem())}
    }
    .into_any()
}
