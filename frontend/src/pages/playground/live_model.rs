//! Asks a live model through the server.

use graphmoot_core::api::{AskItem, Catalogue, ReplyUpdate};
use graphmoot_core::chat::{FinishReason, Reply, UsageTotal, estimated_usage};
use graphmoot_core::learn::ModelReply;
use graphmoot_core::modqa::Prompting;
use graphmoot_core::modqa::generate::Examples;
use leptos::prelude::*;

use super::session::Session;
use crate::browser::{TaskSlot, today};
use crate::components::{ErrorSlot, ModelField, button, button_if, muted, progress_text};
use crate::io::{ServerError, as_sentence, server};

#[derive(Debug, thiserror::Error)]
enum AskError {
    #[error(transparent)]
    Server(#[from] ServerError),
    #[error("{}", as_sentence(.0))]
    ModelFailed(String),
    #[error("The connection broke before the reply was whole.")]
    CutShort,
}

fn usage_of(AskItem { problem, prompting, .. }: &AskItem, reply: &Reply) -> UsageTotal {
    UsageTotal::reported_or(reply.usage, || {
        let prompt = problem.solve().map(|trace| Examples::new(0).prompt(problem, &trace, *prompting));
        estimated_usage(prompt.as_deref().ok(), &reply.text, &reply.reasoning)
    })
}

#[derive(Clone, Copy)]
pub struct LiveModel {
    /// The prompting whose reply is being written.
    pub writing: RwSignal<Option<Prompting>>,
    session: Session,
    model: RwSignal<String>,
    activity: RwSignal<String>,
    /// Of the replies since the button was last pressed.
    usage: RwSignal<Option<UsageTotal>>,
    error: ErrorSlot,
    task: TaskSlot,
}

impl LiveModel {
    pub fn new(session: Session) -> Self {
        let live_model = Self {
            writing: RwSignal::new(None),
            session,
            model: RwSignal::default(),
            activity: RwSignal::default(),
            usage: RwSignal::new(None),
            error: ErrorSlot::default(),
            task: TaskSlot::default(),
        };
        // Nobody is waiting for the answer to a problem that has since changed.
        Effect::watch(move || session.problem.track(), move |(), _, _| live_model.stop(), false);
        live_model
    }

    pub fn stop(self) {
        self.task.cancel();
        self.writing.set(None);
    }

    fn ask(self, promptings: Vec<Prompting>) {
        let model = self.model.get();
        let problem = self.session.problem.get();
        self.error.clear();
        self.usage.set(None);
        self.task.run(async move {
            for prompting in promptings {
                self.writing.set(Some(prompting));
                self.activity.set("Asking…".to_owned());
                let request = AskItem { model: model.clone(), problem: problem.clone(), prompting };
                if let Err(error) = self.stream_reply(request).await {
                    self.error.show(error);
                    break;
                }
            }
            self.writing.set(None);
        });
    }

    async fn stream_reply(self, request: AskItem) -> Result<(), AskError> {
        let mut reply = ModelReply {
            model: request.model.clone(),
            date: today(),
            prompting: request.prompting,
            response: String::new(),
            reasoning: String::new(),
            // Until the model says that it has finished, the reply counts as cut off.
            finish_reason: Some(FinishReason::Length),
        };
        let mut messages = server::post_for_messages("api/playground/replies", &request).await?;
        while let Some(updates) = messages.next_batch().await {
            for update in updates {
                match update {
                    ReplyUpdate::Progress(progress) => self.activity.set(progress_text(&progress)),
                    ReplyUpdate::Restart => {
                        reply.response.clear();
                        reply.reasoning.clear();
                    }
                    ReplyUpdate::Reasoning(text) => {
                        self.activity.set("Thinking…".to_owned());
                        reply.reasoning += &text;
                    }
                    ReplyUpdate::Text(text) => {
                        self.activity.set("Writing…".to_owned());
                        reply.response += &text;
                        self.session.set_live_reply(&request.problem, reply.clone());
                    }
                    ReplyUpdate::Done(done) => {
                        *self.usage.write().get_or_insert_default() += usage_of(&request, &done);
                        reply.response = done.text;
                        reply.reasoning = done.reasoning;
                        reply.finish_reason = Some(done.finish_reason);
                        self.session.set_live_reply(&request.problem, reply);
                        return Ok(());
                    }
                    ReplyUpdate::Failed(cause) => return Err(AskError::ModelFailed(cause)),
                }
            }
        }
        Err(AskError::CutShort)
    }

    /// The choice of a model, and a button that asks it under each of `promptings` in turn.
    pub fn controls(self, label: &'static str, promptings: Signal<Vec<Prompting>>) -> AnyView {
        let catalogue = server::catalogue();
        let content = move |catalogue: Result<Catalogue, ServerError>| match catalogue {
            Ok(catalogue) => self.form(catalogue, label, promptings),
            Err(error) => muted(format!("No live model can be asked from here. {error}")),
        };
        (move || catalogue.get().map(content)).into_any()
    }

    fn form(self, catalogue: Catalogue, label: &'static str, promptings: Signal<Vec<Prompting>>) -> AnyView {
        let is_asking = Memo::new(move |_| self.writing.read().is_some());
        let status = move || {
            if is_asking.get() {
                return Some(self.activity.get());
            }
            Some(format!("Tokens in / out: {}", self.usage.get()?.tokens_in_and_out()))
        };
        view! {
            <ModelField value=self.model offers=catalogue.models />
            <div class="row">
                {button_if(label, move || !is_asking.get(), move || self.ask(promptings.get()))}
                {move || is_asking.get().then(|| button("Stop", move || self.stop()))}
                <span class="muted" role="status">
                    {status}
                </span>
            </div>
            {self.error.view()}
        }
        .into_any()
    }
}
