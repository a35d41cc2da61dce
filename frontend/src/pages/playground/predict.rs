//! The tab on which the learner predicts the result, and then sees what models made of the same item.

use graphmoot_core::learn::{Recording, Scene};
use graphmoot_core::modqa::Problem;
use leptos::prelude::*;

use super::comparison::{comparison, single_answer};
use super::item_fields::item_fields;
use super::live_model::LiveModel;
use super::session::Session;
use crate::board::notice;
use crate::browser::presenting_signal;
use crate::components::{Binding, Select, button, card, error_message, muted, spaced};
use crate::learner::{AnswerForm, recordings, statement};

/// A projector has room for the prediction or for one answer, and `is_on_answers` says which it shows.
pub fn predict_tab(session: Session, live_model: LiveModel, is_on_answers: Signal<bool>) -> AnyView {
    let fetched = recordings();
    let recordings = Memo::new(move |_| fetched.get().and_then(Result::ok).unwrap_or_default());
    let presenting = presenting_signal();
    let shows_models = Memo::new(move |_| session.attempt().shows_models);
    let models = move || {
        if shows_models.get() { untrack(|| comparison(session, live_model, recordings)) } else { placeholder(session) }
    };
    let main_part = move || match is_on_answers.get() {
        true => untrack(|| single_answer(session, live_model, recordings)),
        false => prediction(session),
    };
    view! {
        <div class="row fields item-choice">{item_choice(session, recordings)} {item_fields(session.board)}</div>
        {move || fetched.get()?.err().map(error_message)}
        {notice(session.board)}
        {main_part}
        {move || (!presenting.get()).then(|| card("How models answer it", models))}
    }
    .into_any()
}

/// The item beside the learner's answer to it.
pub fn prediction(session: Session) -> AnyView {
    let cards = move || {
        let problem = session.problem.get();
        untrack(|| item_cards(session, problem))
    };
    view! { <div class="columns even slide">{cards}</div> }.into_any()
}

fn show_models(session: Session) {
    session.update_attempt(&session.problem.get(), |attempt| attempt.shows_models = true);
}

fn placeholder(session: Session) -> AnyView {
    let explanation = muted("Check your prediction, and the models' answers appear here.");
    view! { <div class="row">{explanation} {button("Show them now", move || show_models(session))}</div> }.into_any()
}

fn item_cards(session: Session, problem: Problem) -> AnyView {
    let predict = move |answer| session.update_attempt(&session.problem.get(), |attempt| attempt.prediction = answer);
    let typed = Binding::new(move || session.attempt().prediction, predict);
    let on_checked = Some(Callback::new(move |_| show_models(session)));
    view! {
        {card("The item", statement(&session.board.scene.get()))}
        {card("Your prediction", view! { <AnswerForm problem typed on_checked /> })}
    }
    .into_any()
}

fn distinct_problems(recordings: &[Recording]) -> Vec<Problem> {
    let mut problems = Vec::new();
    for recording in recordings {
        if !problems.contains(&recording.problem) {
            problems.push(recording.problem.clone());
        }
    }
    problems
}

fn item_option((index, item): (usize, &Problem)) -> (Option<usize>, String) {
    let operations = Scene::of(item).map(|scene| scene.titles().join(", ")).unwrap_or_default();
    let question = spaced(item.question.kind());
    (Some(index), format!("{}. {} nodes: {operations} ({question})", index + 1, item.graph.nodes))
}

/// Chooses among the items that have recorded answers.
fn item_choice(session: Session, recordings: Memo<Vec<Recording>>) -> AnyView {
    let items = Memo::new(move |_| distinct_problems(&recordings.read()));
    let current = Memo::new(move |_| items.read().iter().position(|item| *item == *session.problem.read()));
    let open = move |index: Option<usize>| {
        if let Some(item) = index.and_then(|index| items.read().get(index).cloned()) {
            session.board.open(Scene::of(&item));
        }
    };
    let recorded_options = Memo::new(move |_| items.read().iter().enumerate().map(item_option).collect::<Vec<_>>());
    let options = Signal::derive(move || {
        let mut options = recorded_options.get();
        if current.get().is_none() {
            options.insert(0, (None, "Your own item, with no recorded answers".to_owned()));
        }
        options
    });
    let open_next = move || {
        let next = current.get().map_or(0, |index| index + 1);
        let count = items.read().len();
        open(next.checked_rem(count));
    };
    view! {
        <Select label="Item" value=Binding::new(move || current.get(), open) options />
        {button("Next item", open_next)}
    }
    .into_any()
}
