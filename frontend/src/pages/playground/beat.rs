//! The learner predicts the result, and then sees what models made of the same item under three promptings.

use graphmoot_core::learn::{Recording, Scene, constructed_response};
use graphmoot_core::modqa::{Problem, Prompting, Response};
use graphmoot_core::names::Named;
use leptos::prelude::*;

use super::asking::Asker;
use super::{Session, item_fields};
use crate::board::notice;
use crate::components::{Bound, Select, Trouble, button};
use crate::learner::{Answering, Origin, prompting_title, recordings, reply_card, statement};

const COMPARED: [Prompting; 3] = [Prompting::ZeroShot, Prompting::Cot1, Prompting::Map];
// Links hold these, or a recorded model's name.
const LIVE: &str = "live";
const SLIPPED: &str = "slipped";
const RIGHT: &str = "right";

pub fn cards(session: Session, asker: Asker) -> AnyView {
    let problem = session.problem;
    let fetched = recordings();
    let recorded = Memo::new(move |_| fetched.get().and_then(Result::ok).unwrap_or_default());
    let show_models = move || session.change_attempt(&problem.get(), |attempt| attempt.shows_models = true);
    let challenge = move || {
        let posed = problem.get();
        let predict = move |answer| session.change_attempt(&problem.get(), |attempt| attempt.prediction = answer);
        untrack(|| {
            let answer = Bound::new(move || session.attempt().prediction, predict);
            let answering =
                Answering { problem: posed, answer, on_checked: Some(Callback::new(move |_| show_models())) };
            view! {
                <section class="card">
                    <h2>"The item"</h2>
                    {statement(&session.board.scene.get())}
                </section>
                <section class="card">
                    <h2>"Your prediction"</h2>
                    {answering.view()}
                </section>
            }
            .into_any()
        })
    };
    let shows_models = Memo::new(move |_| session.attempt().shows_models);
    let models = move || {
        if shows_models.get() {
            untrack(|| comparison(session, asker, recorded))
        } else {
            view! {
                <div class="row">
                    <p class="muted">"Check your prediction, and the models' answers appear here."</p>
                    {button("Show them now", show_models)}
                </div>
            }
            .into_any()
        }
    };
    view! {
        <div class="row fields">{challenges(session, recorded)} {item_fields(session)}</div>
        <Trouble message=Signal::derive(move || fetched.get()?.err()) />
        {notice(session.board)}
        <div class="columns even">{challenge}</div>
        <section class="card">
            <h2>"How models answer it"</h2>
            {models}
        </section>
    }
    .into_any()
}

/// Chooses among the items that have recorded answers.
fn challenges(session: Session, recorded: Memo<Vec<Recording>>) -> AnyView {
    let items = Memo::new(move |_| {
        let mut items: Vec<Problem> = Vec::new();
        for recording in recorded.read().iter() {
            if !items.contains(&recording.problem) {
                items.push(recording.problem.clone());
            }
        }
        items
    });
    let current = Memo::new(move |_| items.read().iter().position(|item| *item == *session.problem.read()));
    let open = move |index: Option<usize>| {
        if let Some(item) = index.and_then(|index| items.read().get(index).cloned()) {
            session.board.revise(|scene| Scene::of(&item).map(|opened| *scene = opened).map(|()| None));
        }
    };
    let titled = Memo::new(move |_| {
        let title = |(index, item): (usize, &Problem)| {
            let steps = Scene::of(item).map(|scene| scene.titles().join(", ")).unwrap_or_default();
            let question = item.question.kind().name().replace('_', " ");
            (Some(index), format!("{}. {} nodes: {steps} ({question})", index + 1, item.graph.nodes))
        };
        items.read().iter().enumerate().map(title).collect::<Vec<_>>()
    });
    let options = Signal::derive(move || {
        let own = current.get().is_none().then(|| (None, "Your own item, with no recorded answers".to_owned()));
        own.into_iter().chain(titled.get()).collect::<Vec<_>>()
    });
    let next = move || open((current.get().map_or(0, |index| index + 1)).checked_rem(items.read().len()));
    view! {
        <Select label="Item" value=Bound::new(move || current.get(), open) options />
        {button("Next item", next)}
    }
    .into_any()
}

fn comparison(session: Session, asker: Asker, recorded: Memo<Vec<Recording>>) -> AnyView {
    let problem = session.problem;
    let replies = Memo::new(move |_| {
        let recorded = recorded.read();
        let problem = problem.read();
        recorded
            .iter()
            .filter(|recording| recording.problem == *problem)
            .map(|recording| recording.reply.clone())
            .collect::<Vec<_>>()
    });
    let options = Memo::new(move |_| {
        let mut options: Vec<_> = replies
            .read()
            .iter()
            .map(|reply| (reply.model.clone(), format!("{}, recorded", reply.model_name())))
            .collect();
        options.dedup();
        let mut others =
            [(LIVE, "A live model"), (SLIPPED, "Constructed, with a typical slip"), (RIGHT, "Constructed, right")];
        if !crate::files::has_server() {
            others.rotate_left(1);
        }
        options.extend(others.map(|(name, text)| (name.to_owned(), text.to_owned())));
        options
    });
    let source = Memo::new(move |_| {
        let options = options.read();
        let chosen = session.source.get();
        options
            .iter()
            .find(|(name, _)| Some(name) == chosen.as_ref())
            .or(options.first())
            .map(|(name, _)| name.clone())
            .unwrap_or_default()
    });
    let column = move |prompting: Prompting| {
        move || {
            let problem = problem.read();
            let source = source.get();
            let waiting = |content: AnyView| {
                view! {
                    <article class="reply">
                        <h3>{prompting_title(prompting)}</h3>
                        {content}
                    </article>
                }
                .into_any()
            };
            let absent = |why: &'static str| waiting(view! { <p class="muted">{why}</p> }.into_any());
            let reply = match source.as_str() {
                SLIPPED | RIGHT => {
                    return match constructed_response(&problem, prompting, source == SLIPPED) {
                        Some(text) => {
                            reply_card(&problem, prompting, Origin::Constructed.label(None), Response::of(text))
                        }
                        None => absent("No slip in the operations would change this answer."),
                    };
                }
                LIVE => session.reply(prompting),
                model => replies
                    .get()
                    .into_iter()
                    .find(|reply| reply.model == model && reply.prompting == prompting)
                    .map(|reply| (reply, Origin::Recorded)),
            };
            match reply {
                Some((reply, origin)) if source == LIVE && asker.writing.get() == Some(prompting) => waiting(
                    view! {
                        {origin.label(Some(&reply))}
                        <pre tabindex="0">{reply.response}</pre>
                    }
                    .into_any(),
                ),
                Some((reply, origin)) => {
                    reply_card(&problem, prompting, origin.label(Some(&reply)), reply.to_response())
                }
                None => absent("Not asked yet."),
            }
        }
    };
    let is_live = Memo::new(move |_| *source.read() == LIVE);
    view! {
        <Select
            label="Whose answers"
            value=Bound::new(move || source.get(), move |source| session.source.set(Some(source)))
            options
        />
        {move || is_live.get().then(|| asker.controls("Ask in all three ways", COMPARED.to_vec().into()))}
        <div class="replies">{COMPARED.map(column)}</div>
    }
    .into_any()
}
