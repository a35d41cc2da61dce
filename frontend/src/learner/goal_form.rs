//! A graph on which a student adds or removes edges to reach a goal, and the feedback on that.

use graphmoot_core::learn::{Goal, Marks, Scene, read_edges, write_edges};
use graphmoot_core::modqa::Problem;
use graphmoot_core::wording::counted;
use leptos::prelude::*;

use crate::board::{Board, matrix, notice, pane_pair};
use crate::components::{Binding, Tone, badge, button_if, folded, hint, primary_button, shown_or_error};

/// `answer` is `None` until the student touches it. Without `on_checked`, nothing can be checked.
pub fn goal_form(
    goal: Goal,
    problem: Problem,
    answer: Binding<Option<String>>,
    on_checked: Option<Callback<bool>>,
) -> AnyView {
    shown_or_error(Scene::of(&problem), |start| form(goal, StoredValue::new(problem), start, answer, on_checked))
}

fn form(
    goal: Goal,
    problem: StoredValue<Problem>,
    start: Scene,
    answer: Binding<Option<String>>,
    on_checked: Option<Callback<bool>>,
) -> AnyView {
    let text = Memo::new(move |_| answer.get().unwrap_or_default());
    let edges = Memo::new(move |_| read_edges(&text.read()).unwrap_or_default());
    let board = Board::editable(goal.scene(&problem.read_value(), &edges.read_untracked()).unwrap_or(start));
    follow_board(goal, problem, board, answer, edges);
    board.show_marks(move || Marks { edges: edges.get(), notes: Vec::new() });

    let checked_text = RwSignal::new(None);
    let check_button = on_checked.map(|on_checked| {
        primary_button("Check", move || {
            checked_text.set(Some(text.get()));
            on_checked.run(goal.check(&problem.read_value(), &text.read()).is_right());
        })
    });
    let is_checked = move || checked_text.get() == Some(text.get());
    let done = if goal.adds_edges() { "added" } else { "removed" };
    let progress = move || match &edges.read()[..] {
        [] => format!("You have {done} no edge yet."),
        edges => {
            let list = Goal::edges_text(&problem.read_value(), edges);
            format!("You have {done} {}: {list}.", counted(edges.len(), "edge"))
        }
    };
    let how_to_choose = match problem.read_value().graph.directed {
        true => "Click the node that an edge leaves and then the one that it points to, or click its cell.",
        false => "Click an edge's two nodes, one after the other, or click its cell.",
    };
    let start_again = button_if("Start again", move || !edges.read().is_empty(), move || answer.set(None));
    view! {
        <p class="question">{goal.text(&problem.read_value())}</p>
        <div class="columns goal">
            {pane_pair(board, matrix)}
            <div class="stack">
                {hint(format!("{how_to_choose} Do it again to take it back."))} <p role="status">{progress}</p>
                {notice(board)} <div class="row">{check_button} {start_again}</div>
                <div class="feedback stack" role="status">
                    {move || is_checked().then(|| feedback(goal, &problem.read_value(), &text.read()))}
                </div>
            </div>
        </div>
    }
    .into_any()
}

/// Keeps the answer and the board the same, and takes back each edit that the goal does not allow.
fn follow_board(
    goal: Goal,
    problem: StoredValue<Problem>,
    board: Board,
    answer: Binding<Option<String>>,
    edges: Memo<Vec<[u32; 2]>>,
) {
    let show_answer = move || {
        let Ok(scene) = goal.scene(&problem.read_value(), &edges.get_untracked()) else { return };
        if scene.changes != board.scene.read_untracked().changes {
            board.scene.update(|shown| *shown = Scene { places: std::mem::take(&mut shown.places), ..scene });
        }
    };
    Effect::watch(move || edges.track(), move |(), _, _| show_answer(), false);
    let take_edit = move |chosen: &Option<Vec<[u32; 2]>>, _: Option<&_>, _| match chosen {
        Some(chosen) if *chosen == edges.get_untracked() => {}
        Some(chosen) => answer.set(Some(write_edges(chosen))),
        None => {
            show_answer();
            board.show_error(format!("Here you may only {} edges.", if goal.adds_edges() { "add" } else { "remove" }));
        }
    };
    Effect::watch(move || goal.edges_in(&board.scene.read()), take_edit, false);
}

fn feedback(goal: Goal, problem: &Problem, answer: &str) -> AnyView {
    let result = goal.check(problem, answer);
    let verdict = if result.is_right() { badge("✓ Right", Tone::Good) } else { badge("✗ Not yet", Tone::Bad) };
    let solution = (!result.is_right()).then(|| folded("Show a solution", goal.worked_answer(problem).into_any()));
    view! {
        <p>{verdict} " " {result.sentence()}</p>
        {solution}
    }
    .into_any()
}
