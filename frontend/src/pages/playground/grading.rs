//! The prompt, a response to it, and the verdict.

use graphmoot_core::modqa::generate::Examples;
use graphmoot_core::modqa::{Prompting, Response, grade};
use leptos::prelude::*;

use super::asking::Asker;
use super::{Session, item_fields};
use crate::components::{Select, VerdictView, button, copy_button};
use crate::learner::{Origin, prompting_title};

pub fn cards(session: Session, asker: Asker) -> AnyView {
    let Session { problem, prompting, typed, .. } = session;
    let prompt = Memo::new(move |_| {
        let problem = problem.read();
        problem
            .solve()
            .map(|trace| Examples::new(0).prompt(&problem, &trace, prompting.get()))
            .unwrap_or_else(|error| error.to_string())
    });
    let promptings: Vec<_> =
        Prompting::ALL.iter().map(|&prompting| (prompting, prompting_title(prompting).to_owned())).collect();
    let reply = Memo::new(move |_| session.reply(prompting.get()));
    let response =
        Memo::new(move |_| reply.get().map_or_else(|| Response::of(typed.get()), |(reply, _)| reply.to_response()));
    // A reply that has been edited is no longer the model's.
    let write = move |text: String| {
        asker.stop();
        session.set_reply(&problem.get(), prompting.get(), None);
        typed.set(text);
    };
    let start_from_input = move || {
        write(
            problem.with(|problem| problem.solve().map(|trace| problem.write_graph(&trace.start))).unwrap_or_default(),
        )
    };
    let verdict = move || {
        let response =
            Some(response.get()).filter(|response| *response != Response::default() && asker.writing.read().is_none());
        let graded = response.and_then(|response| Some((grade(&problem.read(), &response).ok()?, response)));
        let Some((verdict, response)) = graded else {
            return view! { <p class="empty">"The verdict appears here as soon as there is a response."</p> }
                .into_any();
        };
        let label =
            reply.get().map_or_else(|| Origin::Pasted.label(None), |(reply, origin)| origin.label(Some(&reply)));
        view! { {label} <VerdictView problem=problem.get() response verdict /> }.into_any()
    };
    view! {
        <div class="columns even">
            <section class="card">
                <div class="row spread"><h2>"The prompt"</h2>{copy_button("Copy", prompt.into())}</div>
                <div class="row fields">{item_fields(session)}<Select label="Prompting" value=prompting options=promptings /></div>
                <pre id="prompt" tabindex="0">{prompt}</pre>
            </section>
            <section class="card">
                <h2>"A response"</h2>
                {asker.controls("Ask the model", Signal::derive(move || vec![prompting.get()]))}
                <label class="field">
                    <span>"Paste or type a response"</span>
                    <textarea id="response" rows="10" spellcheck="false" prop:value=move || response.read().text.clone() on:input=move |event| write(event_target_value(&event)) />
                </label>
                <div class="row">{button("Start from the unedited graph", start_from_input)}</div>
            </section>
        </div>
        <section class="card" aria-live="polite"><h2>"The verdict"</h2>{verdict}</section>
    }
    .into_any()
}
