//! What a step shows before it asks anything.

use graphmoot_core::learn::lesson::Show;
use graphmoot_core::learn::{Recording, Scene, constructed_response};
use graphmoot_core::modqa::{Problem, Prompting, Response};
use leptos::prelude::*;

use crate::board::{Board, panes, timeline};
use crate::components::{error_message, loaded, shown_or_error};
use crate::learner::{Origin, recordings, reply_card, statement, task};

pub fn example_view(show: Show) -> AnyView {
    match show {
        Show::Timeline(problem) => shown_or_error(Scene::of(&problem), timeline_example),
        Show::Recorded { model, id, .. } => recorded_example(model, id),
        Show::Constructed { problem, promptings } => constructed_example(&problem, promptings),
    }
}

fn timeline_example(scene: Scene) -> impl IntoView {
    let has_operations = !scene.changes.is_empty();
    let board = Board::read_only(Scene { step: 0, ..scene });
    view! {
        {panes(board, false)}
        {has_operations.then(|| timeline(board))}
    }
}

fn recorded_example(model: String, id: String) -> AnyView {
    let recordings = recordings();
    let content = move |all: Vec<Recording>| match all
        .iter()
        .find(|recording| recording.id == id && recording.reply.model_name() == model)
    {
        Some(recording) => untrack(|| recording_view(recording)),
        None => error_message("This recording is missing."),
    };
    (move || loaded(recordings.get(), &content)).into_any()
}

fn recording_view(Recording { problem, reply, .. }: &Recording) -> AnyView {
    view! {
        <div class="replies slide">
            <div class="stack">{shown_or_error(Scene::of(problem), |scene| statement(&scene))}</div>
            {reply_card(problem, reply.prompting, Origin::Recorded.label(Some(reply)), reply.to_response())}
        </div>
    }
    .into_any()
}

fn constructed_example(problem: &Problem, promptings: Vec<Prompting>) -> AnyView {
    let card = |prompting| {
        let response = Response::of(constructed_response(problem, prompting, true)?);
        Some(reply_card(problem, prompting, Origin::Constructed.label(None), response))
    };
    view! {
        {task(problem)}
        <div class="replies">{promptings.into_iter().filter_map(card).collect_view()}</div>
    }
    .into_any()
}
