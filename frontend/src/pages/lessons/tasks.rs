//! What a step shows, and what it asks of the learner.

use graphmoot_core::learn::lesson::{Choice, Show, Task, reaches};
use graphmoot_core::learn::{Recording, Scene, constructed_response};
use graphmoot_core::modqa::{Problem, Response};
use leptos::prelude::*;

use crate::board::{Board, edit_tools, timeline};
use crate::components::{badge, loaded};
use crate::learner::{self, Answering, Origin, recordings, reply_card, statement};

fn with_scene(problem: &Problem, view: impl FnOnce(Scene) -> AnyView) -> AnyView {
    loaded(Some(Scene::of(problem)), view)
}

pub fn shown(show: Show) -> AnyView {
    match show {
        Show::Timeline(problem) => with_scene(&problem, |scene| {
            let board = Board::new(Scene { step: 0, ..scene }, false);
            view! {
                {board.views(false)}
                {(!problem.operations.is_empty()).then(|| timeline(board))}
            }
            .into_any()
        }),
        Show::Recorded { model, id, .. } => {
            let recordings = recordings();
            let found = move || {
                let find =
                    |all: Vec<Recording>| all.into_iter().find(|one| one.id == id && one.reply.model_name() == model);
                Some(recordings.get()?.and_then(|all| find(all).ok_or("This recording is missing.".to_owned())))
            };
            let card = |recording: Recording| {
                let problem = recording.problem;
                let reply = recording.reply;
                let card =
                    reply_card(&problem, reply.prompting, Origin::Recorded.label(Some(&reply)), reply.to_response());
                view! {
                    <div class="replies">
                        <div class="stack">{with_scene(&problem, |scene| statement(&scene))}</div>
                        {card}
                    </div>
                }
            };
            (move || loaded(found(), |recording| untrack(|| card(recording)))).into_any()
        }
        Show::Constructed { problem, promptings } => {
            let card = |prompting| {
                let response = Response::of(constructed_response(&problem, prompting, true)?);
                Some(reply_card(&problem, prompting, Origin::Constructed.label(None), response))
            };
            view! {
                {learner::task(&problem)}
                <div class="replies">{promptings.into_iter().filter_map(card).collect::<Vec<_>>()}</div>
            }
            .into_any()
        }
    }
}

pub fn task(task: Task, on_done: Callback<()>) -> AnyView {
    match task {
        Task::Choose { question, options } => choose(question, options, on_done),
        Task::Vote(vote) => super::vote::vote(vote, on_done),
        Task::Predict(problem) => with_scene(&problem, |scene| {
            let on_checked = Some(Callback::new(move |is_right: bool| {
                if is_right {
                    on_done.run(());
                }
            }));
            let answering = Answering { problem: problem.clone(), answer: RwSignal::new(None).into(), on_checked };
            view! {
                <div class="columns">
                    <div class="stack">{statement(&scene)}</div>
                    <div class="stack">{answering.view()}</div>
                </div>
            }
            .into_any()
        }),
        Task::Edit { goal, problem } => with_scene(&problem.clone(), |scene| {
            let board = Board::new(Scene { changes: Vec::new(), step: 0, ..scene }, true);
            let is_reached = Memo::new(move |_| reaches(&board.scene.read(), &problem));
            view! {
                {goal_line(goal, is_reached, on_done)}
                {board.views(false)}
                {timeline(board)}
                {edit_tools(board)}
            }
            .into_any()
        }),
    }
}

pub fn goal_line(goal: String, is_reached: Memo<bool>, on_done: Callback<()>) -> AnyView {
    Effect::new(move || {
        if is_reached.get() {
            on_done.run(());
        }
    });
    view! {
        <p class="question">
            {goal} " " <span role="status">{move || is_reached.get().then(|| badge("✓ Done", "good"))}</span>
        </p>
    }
    .into_any()
}

fn choose(question: String, options: Vec<Choice>, on_done: Callback<()>) -> AnyView {
    let chosen = RwSignal::new(None::<Choice>);
    let option = |option: Choice| {
        let text = option.text.clone();
        let own = option.clone();
        let choose = move |_| {
            chosen.set(Some(option.clone()));
            if option.because.is_none() {
                on_done.run(());
            }
        };
        view! {
            <button aria-pressed=move || (chosen.read().as_ref() == Some(&own)).to_string() on:click=choose>
                {text}
            </button>
        }
    };
    let feedback = move || {
        Some(match chosen.get()?.because {
            None => (badge("✓ Right", "good"), String::new()),
            Some(because) => (badge("✗ Not yet", "bad"), format!(" {because}")),
        })
    };
    view! {
        <fieldset>
            <legend class="question">{question}</legend>
            <div class="row options">{options.into_iter().map(option).collect::<Vec<_>>()}</div>
        </fieldset>
        <p class="feedback" role="status">
            {feedback}
        </p>
    }
    .into_any()
}
