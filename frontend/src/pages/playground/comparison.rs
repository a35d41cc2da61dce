//! Answers to the item under three promptings: recorded, live, or constructed by a rule.

use graphmoot_core::learn::{ModelReply, Recording, Scene, constructed_response};
use graphmoot_core::modqa::{Problem, Prompting, Response};
use leptos::prelude::*;

use super::live_model::LiveModel;
use super::session::Session;
use crate::board::{Board, matrix, pane_pair};
use crate::browser::has_server;
use crate::components::{Binding, Select, muted, tab_bar, toggle_button};
use crate::learner::{Origin, prompting_title, reply_card, reply_frame};

const PROMPTINGS: [Prompting; 3] = [Prompting::ZeroShot, Prompting::Cot1, Prompting::Map];
// A link names the source of the answers by one of these, or by a recorded model's name.
const LIVE: &str = "live";
const SLIPPED: &str = "slipped";
const RIGHT: &str = "right";

/// Whose answers are shown, out of those that there are.
#[derive(Clone, Copy)]
struct Answers {
    session: Session,
    live_model: LiveModel,
    recorded: Memo<Vec<ModelReply>>,
    options: Memo<Vec<(String, String)>>,
    source: Memo<String>,
}

impl Answers {
    fn new(session: Session, live_model: LiveModel, recordings: Memo<Vec<Recording>>) -> Self {
        let recorded = Memo::new(move |_| {
            let recordings = recordings.read();
            let problem = session.problem.read();
            let of_problem = recordings.iter().filter(|recording| recording.problem == *problem);
            of_problem.map(|recording| recording.reply.clone()).collect::<Vec<_>>()
        });
        let options = Memo::new(move |_| source_options(&recorded.read()));
        let source = Memo::new(move |_| {
            let options = options.read();
            let chosen = session.source.get();
            let option = options.iter().find(|(name, _)| Some(name) == chosen.as_ref()).or(options.first());
            option.map(|(name, _)| name.clone()).unwrap_or_default()
        });
        Self { session, live_model, recorded, options, source }
    }

    fn card(self, prompting: Prompting) -> AnyView {
        let problem = self.session.problem.get();
        match self.source.get().as_str() {
            LIVE => live_card(self.session, self.live_model, &problem, prompting),
            SLIPPED => constructed_card(&problem, prompting, true),
            RIGHT => constructed_card(&problem, prompting, false),
            model => recorded_card(&problem, prompting, model, &self.recorded.get()),
        }
    }

    fn source_fields(self) -> AnyView {
        let Self { session, live_model, options, source, .. } = self;
        let is_live = Memo::new(move |_| *source.read() == LIVE);
        let value = Binding::new(move || source.get(), move |source| session.source.set(Some(source)));
        view! {
            <Select label="Whose answers" value options />
            {move || is_live.get().then(|| live_model.controls("Ask in all three ways", PROMPTINGS.to_vec().into()))}
        }
        .into_any()
    }
}

/// All three side by side.
pub fn comparison(session: Session, live_model: LiveModel, recordings: Memo<Vec<Recording>>) -> AnyView {
    let answers = Answers::new(session, live_model, recordings);
    view! {
        {answers.source_fields()}
        <div class="replies">{PROMPTINGS.map(|prompting| move || answers.card(prompting))}</div>
    }
    .into_any()
}

/// For a projector: one answer at a time, beside the graph as it is after the operations.
pub fn single_answer(session: Session, live_model: LiveModel, recordings: Memo<Vec<Recording>>) -> AnyView {
    let answers = Answers::new(session, live_model, recordings);
    let chosen = session.prompting;
    let shown = Memo::new(move |_| Some(chosen.get()).filter(|one| PROMPTINGS.contains(one)).unwrap_or(PROMPTINGS[0]));
    let tab = |prompting: Prompting| {
        toggle_button("", prompting_title(prompting), move || shown.get() == prompting, move || chosen.set(prompting))
    };
    let solution = move || {
        let scene = session.board.scene.get();
        untrack(|| solved_statement(&scene))
    };
    view! {
        <section class="card" aria-label="How models answer it">
            <div class="row inline-fields">
                {tab_bar("Prompting", PROMPTINGS.map(tab).into())} {answers.source_fields()}
            </div>
            <div class="replies slide">
                <div class="stack">{solution}</div>
                {move || answers.card(shown.get())}
            </div>
        </section>
    }
    .into_any()
}

fn solved_statement(scene: &Scene) -> AnyView {
    let board = Board::read_only(Scene { step: scene.changes.len(), ..scene.clone() });
    let when = match scene.titles().join(", ") {
        titles if titles.is_empty() => String::new(),
        titles => format!("The graph is shown after: {titles}. "),
    };
    view! {
        {pane_pair(board, matrix)}
        <p class="question">{when} {scene.problem().question_text()}</p>
    }
    .into_any()
}

/// The first is the default.
fn source_options(recorded: &[ModelReply]) -> Vec<(String, String)> {
    let recorded_option = |reply: &ModelReply| (reply.model.clone(), format!("{}, recorded", reply.model_name()));
    let mut options: Vec<_> = recorded.iter().map(recorded_option).collect();
    options.dedup();
    let live = (LIVE, "A live model");
    let slipped = (SLIPPED, "Constructed, with a typical slip");
    let right = (RIGHT, "Constructed, right");
    let others = if has_server() { [live, slipped, right] } else { [slipped, right, live] };
    options.extend(others.map(|(name, text)| (name.to_owned(), text.to_owned())));
    options
}

fn not_asked_card(prompting: Prompting) -> AnyView {
    reply_frame(prompting, muted("Not asked yet."))
}

fn live_card(session: Session, live_model: LiveModel, problem: &Problem, prompting: Prompting) -> AnyView {
    let Some((reply, origin)) = session.reply(prompting) else { return not_asked_card(prompting) };
    let label = origin.label(Some(&reply));
    if live_model.writing.get() == Some(prompting) {
        let text_so_far = view! { <pre tabindex="0">{reply.response}</pre> };
        return reply_frame(prompting, (label, text_so_far).into_any());
    }
    reply_card(problem, prompting, label, reply.to_response())
}

fn constructed_card(problem: &Problem, prompting: Prompting, has_slip: bool) -> AnyView {
    match constructed_response(problem, prompting, has_slip) {
        Some(text) => reply_card(problem, prompting, Origin::Constructed.label(None), Response::of(text)),
        None => reply_frame(prompting, muted("No slip in the operations would change this answer.")),
    }
}

fn recorded_card(problem: &Problem, prompting: Prompting, model: &str, recorded: &[ModelReply]) -> AnyView {
    match recorded.iter().find(|reply| reply.model == model && reply.prompting == prompting) {
        Some(reply) => reply_card(problem, prompting, Origin::Recorded.label(Some(reply)), reply.to_response()),
        None => not_asked_card(prompting),
    }
}
