//! The prompt, a response to it, and the verdict.

use std::time::Duration;

use graphmoot_core::modqa::generate::Examples;
use graphmoot_core::modqa::{Prompting, Response, grade};
use leptos::prelude::*;
use strum::VariantArray;

use super::asking::Asker;
use super::{Session, item_fields};
use crate::browser::{TaskSlot, sleep};
use crate::components::{Select, button, copy_button, verdict_details, verdict_headline};
use crate::learner::{Origin, prompting_title};

const PAUSE: Duration = Duration::from_millis(80);

/// Follows `source` a moment late. The long prompt and the verdict's two matrices would cost an edit its frame.
fn after_a_pause<T: Clone + Send + Sync + 'static>(source: Memo<T>) -> RwSignal<T> {
    let late = RwSignal::new(source.get_untracked());
    let task = TaskSlot::default();
    let catch_up = move |value: &T, _: Option<&T>, _| {
        let value = value.clone();
        task.run(async move {
            sleep(PAUSE).await;
            late.set(value);
        });
    };
    Effect::watch(move || source.get(), catch_up, false);
    late
}

pub fn cards(session: Session, asker: Asker) -> AnyView {
    let Session { problem, prompting, typed, .. } = session;
    let asked = after_a_pause(Memo::new(move |_| (problem.get(), prompting.get())));
    let prompt = Memo::new(move |_| {
        let (problem, prompting) = &*asked.read();
        problem
            .solve()
            .map(|trace| Examples::new(0).prompt(problem, &trace, *prompting))
            .unwrap_or_else(|error| error.to_string())
    });
    let promptings: Vec<_> =
        Prompting::VARIANTS.iter().map(|&prompting| (prompting, prompting_title(prompting).to_owned())).collect();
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
    let graded = Memo::new(move |_| {
        let response = Some(response.get())
            .filter(|response| *response != Response::default() && asker.writing.read().is_none())?;
        Some((grade(&problem.read(), &response).ok()?, problem.get(), response))
    });
    let shown_details = after_a_pause(graded);
    let headline = move || match graded.get() {
        None => view! { <p class="empty">"The verdict appears here as soon as there is a response."</p> }.into_any(),
        Some((verdict, problem, response)) => {
            let label =
                reply.get().map_or_else(|| Origin::Pasted.label(None), |(reply, origin)| origin.label(Some(&reply)));
            view! {
                {label}
                {verdict_headline(&problem, &response, &verdict)}
            }
            .into_any()
        }
    };
    let details = move || {
        shown_details
            .get()
            .and_then(|(verdict, problem, response)| verdict_details(&problem, &response, &verdict, false))
    };
    view! {
        <div class="columns even">
            <section class="card">
                <div class="row spread">
                    <h2>"The prompt"</h2>
                    {copy_button("Copy", prompt.into())}
                </div>
                <div class="row fields">
                    {item_fields(session)}<Select label="Prompting" value=prompting options=promptings />
                </div>
                <pre id="prompt" tabindex="0">
                    {prompt}
                </pre>
            </section>
            <section class="card">
                <h2>"A response"</h2>
                {asker.controls("Ask the model", Signal::derive(move || vec![prompting.get()]))}
                <label class="field">
                    <span>"Paste or type a response"</span>
                    <textarea
                        id="response"
                        rows="10"
                        spellcheck="false"
                        prop:value=move || response.read().text.clone()
                        on:input=move |event| write(event_target_value(&event))
                    />
                </label>
                <div class="row">{button("Start from the unedited graph", start_from_input)}</div>
            </section>
        </div>
        <section class="card">
            <h2>"The verdict"</h2>
            <div class="stack verdict">
                <div class="stack" aria-live="polite">
                    {headline}
                </div>
                {details}
            </div>
        </section>
    }
    .into_any()
}
