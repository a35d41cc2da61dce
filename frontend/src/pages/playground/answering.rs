//! A response, pasted or streamed from a model, and its verdict.

use graphmoot_core::api::{AskItem, ReplyUpdate};
use graphmoot_core::modqa::{Response, grade};
use leptos::prelude::*;

use super::Exercise;
use crate::browser::TaskSlot;
use crate::components::{ModelField, Trouble, VerdictView, badge, progress_text};
use crate::server::{self, Fetched, Messages, as_sentence};

#[derive(Clone, Copy)]
struct Answer {
    response: RwSignal<Response>,
    /// The model that wrote the response, unless it has been edited since.
    author: RwSignal<Option<String>>,
    /// What the model is doing, while it is being asked.
    activity: RwSignal<Option<String>>,
}

impl Answer {
    async fn stream(self, ask: AskItem) -> Fetched<()> {
        let mut messages = Messages::post("api/playground/replies", &ask).await?;
        while let Some(updates) = messages.next().await {
            for update in updates {
                match update {
                    ReplyUpdate::Progress(progress) => self.activity.set(Some(progress_text(&progress))),
                    ReplyUpdate::Restart => self.response.set(Response::default()),
                    ReplyUpdate::Text(text) => {
                        self.activity.set(Some("Writing…".to_owned()));
                        self.response.write().text += &text;
                    }
                    ReplyUpdate::Done(reply) => {
                        self.response.set(Response {
                            text: reply.text,
                            finish_reason: Some(reply.finish_reason),
                            error: None,
                        });
                        return Ok(());
                    }
                    ReplyUpdate::Failed(cause) => return Err(as_sentence(&cause)),
                }
            }
        }
        Err("The connection broke before the reply was whole.".to_owned())
    }
}

#[component]
pub fn Answering(exercise: Exercise) -> impl IntoView {
    let answer = Answer { response: RwSignal::default(), author: RwSignal::new(None), activity: RwSignal::new(None) };
    let Answer { response, author, activity } = answer;
    let (model, trouble, task, catalogue) =
        (RwSignal::new(String::new()), RwSignal::new(None), TaskSlot::new(), server::catalogue());
    let stop = move || {
        task.cancel();
        activity.set(None);
    };
    // A model's reply belongs to the prompt that it was given.
    Effect::new(move || {
        exercise.problem.track();
        exercise.prompting.track();
        if author.write().take().is_some() {
            stop();
            response.set(Response::default());
        }
    });
    let ask = move |_| {
        let ask = AskItem { model: model.get(), problem: exercise.problem.get(), prompting: exercise.prompting.get() };
        response.set(Response::default());
        author.set(Some(model.get()));
        activity.set(Some("Asking…".to_owned()));
        trouble.set(None);
        task.run(async move {
            trouble.set(answer.stream(ask).await.err());
            activity.set(None);
        });
    };
    let write = move |text: String| {
        stop();
        author.set(None);
        response.set(Response::of(text));
    };
    let start_from_input = move |_| {
        let problem = exercise.problem.get();
        write(problem.solve().map(|trace| problem.write_graph(&trace.start)).unwrap_or_default());
    };
    let is_asking = Memo::new(move |_| activity.read().is_some());
    let asking = move || {
        match catalogue.get()? {
        Ok(catalogue) => Some(view! {
            <ModelField value=model offers=catalogue.models />
            <div class="row">
                <button class="primary" disabled=is_asking on:click=ask>"Ask the model"</button>
                <Show when=move || is_asking.get()><button on:click=move |_| stop()>"Stop"</button></Show>
                <span class="muted" role="status">{activity}</span>
            </div>
        }.into_any()),
        Err(cause) => Some(view! { <p class="muted">{format!("No model can be asked from here. {cause} You can still paste a response.")}</p> }.into_any()),
    }
    };
    let verdict = move || {
        let (problem, response) = (exercise.problem.get(), response.get());
        match grade(&problem, &response).ok().filter(|_| !is_asking.get() && response != Response::default()) {
            Some(verdict) => view! { <VerdictView problem response verdict /> }.into_any(),
            None => {
                view! { <p class="empty">"The verdict appears here as soon as there is a response."</p> }.into_any()
            }
        }
    };
    view! {
        <div class="columns even">
            <section class="card">
                <h2>"3. A response"</h2>
                {asking}
                <Trouble message=trouble />
                <label class="field">
                    <span>"Or paste or type one"</span>
                    <textarea id="response" rows="12" spellcheck="false" prop:value=move || response.read().text.clone() on:input=move |event| write(event_target_value(&event)) />
                </label>
                <div class="row"><button on:click=start_from_input>"Start from the unedited graph"</button></div>
            </section>
            <section class="card" aria-live="polite">
                <div class="row spread">
                    <h2>"4. The verdict"</h2>
                    {move || author.get().map(|model| badge(format!("live from {}", model.rsplit('/').next().unwrap_or(&model)), "live"))}
                </div>
                {verdict}
            </section>
        </div>
    }
}
