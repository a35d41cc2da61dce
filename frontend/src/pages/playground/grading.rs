//! The prompt, a response to it, and the verdict.

use graphmoot_core::learn::ModelReply;
use graphmoot_core::modqa::generate::Examples;
use graphmoot_core::modqa::{Problem, Prompting, Response, Verdict, grade};
use leptos::prelude::*;
use strum::VariantArray;

use super::debounced::debounced;
use super::item_fields::item_fields;
use super::live_model::LiveModel;
use super::session::Session;
use crate::components::{Select, button, card, copy_button, empty_state, verdict_details, verdict_headline};
use crate::learner::{Origin, prompting_title};

#[derive(Clone, PartialEq)]
pub struct Graded {
    pub problem: Problem,
    pub response: Response,
    pub verdict: Verdict,
}

/// The response to the item on the board, and its grade.
#[derive(Clone, Copy)]
pub struct Grading {
    model_reply: Memo<Option<(ModelReply, Origin)>>,
    response: Memo<Response>,
    pub graded: Memo<Option<Graded>>,
}

impl Grading {
    pub fn new(session: Session, live_model: LiveModel) -> Self {
        let model_reply = Memo::new(move |_| session.reply(session.prompting.get()));
        let response = Memo::new(move |_| match model_reply.get() {
            Some((reply, _)) => reply.to_response(),
            None => Response::of(session.typed.get()),
        });
        let graded = Memo::new(move |_| {
            let response = response.get();
            if response == Response::default() || live_model.writing.read().is_some() {
                return None;
            }
            let problem = session.problem.get();
            let verdict = grade(&problem, &response).ok()?;
            Some(Graded { problem, response, verdict })
        });
        Self { model_reply, response, graded }
    }

    /// Where the response is from, its outcome and its mistake.
    pub fn headline(self) -> Option<AnyView> {
        let Graded { problem, response, verdict } = self.graded.get()?;
        let origin = match self.model_reply.get() {
            Some((reply, origin)) => origin.label(Some(&reply)),
            None => Origin::Pasted.label(None),
        };
        Some((origin, verdict_headline(&problem, &response, &verdict)).into_any())
    }
}

pub fn grading_cards(session: Session, live_model: LiveModel, grading: Grading) -> AnyView {
    view! {
        <div class="columns even">{prompt_card(session)} {response_card(session, live_model, grading.response)}</div>
        {verdict_card(grading)}
    }
    .into_any()
}

fn prompt_card(session: Session) -> AnyView {
    let item = debounced(Memo::new(move |_| (session.problem.get(), session.prompting.get())));
    let prompt = Memo::new(move |_| {
        let (problem, prompting) = &*item.read();
        match problem.solve() {
            Ok(trace) => Examples::new(0).prompt(problem, &trace, *prompting),
            Err(error) => error.to_string(),
        }
    });
    let option = |&prompting: &Prompting| (prompting, prompting_title(prompting).to_owned());
    let options: Vec<_> = Prompting::VARIANTS.iter().map(option).collect();
    view! {
        <section class="card">
            <div class="row spread">
                <h2>"The prompt"</h2>
                {copy_button("Copy", prompt.into())}
            </div>
            <div class="row fields">
                {item_fields(session.board)} <Select label="Prompting" value=session.prompting options />
            </div>
            <pre id="prompt" tabindex="0">
                {prompt}
            </pre>
        </section>
    }
    .into_any()
}

fn response_card(session: Session, live_model: LiveModel, response: Memo<Response>) -> AnyView {
    // A reply that has been edited is no longer the model's.
    let write = move |text: String| {
        live_model.stop();
        session.remove_reply(&session.problem.get(), session.prompting.get());
        session.typed.set(text);
    };
    let write_unedited_graph = move || {
        let problem = session.problem.get();
        write(problem.solve().map(|trace| problem.write_graph(&trace.start)).unwrap_or_default());
    };
    let text = move || response.read().text.clone();
    let on_input = move |event| write(event_target_value(&event));
    let body = view! {
        {live_model.controls("Ask the model", Signal::derive(move || vec![session.prompting.get()]))}
        <label class="field">
            <span>"Paste or type a response"</span>
            <textarea id="response" rows="10" spellcheck="false" prop:value=text on:input=on_input />
        </label>
        <div class="row">{button("Start from the unedited graph", write_unedited_graph)}</div>
    };
    card("A response", body)
}

fn verdict_card(grading: Grading) -> AnyView {
    let no_verdict = || empty_state("The verdict appears here as soon as there is a response.");
    let headline = move || grading.headline().unwrap_or_else(no_verdict);
    let debounced_graded = debounced(grading.graded);
    let details = move || {
        let Graded { problem, response, verdict } = debounced_graded.get()?;
        verdict_details(&problem, &response, &verdict, false)
    };
    let body = view! {
        <div class="stack verdict">
            <div class="stack" aria-live="polite">
                {headline}
            </div>
            {details}
        </div>
    };
    card("The verdict", body)
}
