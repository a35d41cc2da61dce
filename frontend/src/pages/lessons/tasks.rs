//! What a step asks of the learner.

use graphmoot_core::learn::Scene;
use graphmoot_core::learn::lesson::{Choice, Task, reaches};
use graphmoot_core::modqa::{Problem, Trace};
use leptos::prelude::*;

use super::goal::goal_line;
use super::vote::vote_task;
use crate::board::{Board, edit_tools, panes, timeline};
use crate::components::{Tone, badge, shown_or_error, toggle_button};
use crate::learner::{AnswerForm, statement, task};

pub fn task_view(task: Task, on_done: Callback<()>) -> AnyView {
    match task {
        Task::Choose { question, options } => choice_task(question, options, on_done),
        Task::Vote(vote) => vote_task(vote, on_done),
        Task::Predict(problem) => shown_or_error(Scene::of(&problem), |scene| predict_task(&scene, problem, on_done)),
        Task::Type(problem) => shown_or_error(problem.solve(), |trace| typing_task(&trace, problem, on_done)),
        Task::Edit { goal, problem } => {
            shown_or_error(Scene::of(&problem), |scene| edit_task(goal, scene, problem, on_done))
        }
    }
}

fn predict_task(scene: &Scene, problem: Problem, on_done: Callback<()>) -> AnyView {
    answer_task(statement(scene), problem, false, on_done)
}

fn typing_task(trace: &Trace, problem: Problem, on_done: Callback<()>) -> AnyView {
    let statement = view! {
        <pre class="whole" tabindex="0">
            {problem.write_graph(&trace.start)}
        </pre>
        {task(&problem)}
    };
    answer_task(statement.into_any(), problem, true, on_done)
}

fn answer_task(statement: AnyView, problem: Problem, is_typed_only: bool, on_done: Callback<()>) -> AnyView {
    let on_checked = Callback::new(move |is_right: bool| {
        if is_right {
            on_done.run(());
        }
    });
    view! {
        <div class="columns slide">
            <div class="stack">{statement}</div>
            <div class="stack">
                <AnswerForm problem typed=RwSignal::new(None) on_checked=Some(on_checked) is_typed_only />
            </div>
        </div>
    }
    .into_any()
}

fn edit_task(goal: String, scene: Scene, problem: Problem, on_done: Callback<()>) -> AnyView {
    let board = Board::editable(Scene { changes: Vec::new(), step: 0, ..scene });
    let is_reached = Memo::new(move |_| reaches(&board.scene.read(), &problem));
    view! {
        {goal_line(goal, is_reached, on_done)}
        {panes(board, false)}
        {timeline(board)}
        {edit_tools(board)}
    }
    .into_any()
}

/// A wrong option is one that has a reason why it is wrong.
fn choice_task(question: String, options: Vec<Choice>, on_done: Callback<()>) -> AnyView {
    let chosen = RwSignal::new(None::<usize>);
    let option_button = |(index, option): (usize, &Choice)| {
        let is_right = option.because.is_none();
        let choose = move || {
            chosen.set(Some(index));
            if is_right {
                on_done.run(());
            }
        };
        toggle_button("", &option.text, move || chosen.get() == Some(index), choose)
    };
    let buttons = options.iter().enumerate().map(option_button).collect_view();
    let feedback = move || {
        Some(match &options.get(chosen.get()?)?.because {
            None => (badge("✓ Right", Tone::Good), String::new()),
            Some(because) => (badge("✗ Not yet", Tone::Bad), format!(" {because}")),
        })
    };
    view! {
        <fieldset>
            <legend class="question">{question}</legend>
            <div class="row options">{buttons}</div>
        </fieldset>
        <p class="feedback" role="status">
            {feedback}
        </p>
    }
    .into_any()
}
