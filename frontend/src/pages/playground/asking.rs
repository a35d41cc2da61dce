//! Asks a live model through the server.

use graphmoot_core::api::{AskItem, ReplyUpdate};
use graphmoot_core::chat::FinishReason;
use graphmoot_core::learn::ModelReply;
use graphmoot_core::modqa::Prompting;
use leptos::prelude::*;

use super::Session;
use crate::browser::{TaskSlot, today};
use crate::components::{ModelField, Trouble, button, button_if, progress_text};
use crate::server::{self, Fetched, Messages, as_sentence};

#[derive(Clone, Copy)]
pub struct Asker {
    session: Session,
    model: RwSignal<String>,
    /// The prompting whose reply is being written.
    pub writing: RwSignal<Option<Prompting>>,
    activity: RwSignal<String>,
    trouble: RwSignal<Option<String>>,
    task: TaskSlot,
}

impl Asker {
    pub fn new(session: Session) -> Self {
        let asker = Self {
            session,
            model: RwSignal::default(),
            writing: RwSignal::new(None),
            activity: RwSignal::default(),
            trouble: RwSignal::new(None),
            task: TaskSlot::default(),
        };
        // Nobody is waiting for the answer to a problem that has since changed.
        Effect::watch(move || session.problem.track(), move |(), _, _| asker.stop(), false);
        asker
    }

    pub fn stop(self) {
        self.task.cancel();
        self.writing.set(None);
    }

    fn ask(self, promptings: Vec<Prompting>) {
        let model = self.model.get();
        let problem = self.session.problem.get();
        self.trouble.set(None);
        self.task.run(async move {
            for prompting in promptings {
                self.writing.set(Some(prompting));
                self.activity.set("Asking…".to_owned());
                if let Err(cause) =
                    self.stream(AskItem { model: model.clone(), problem: problem.clone(), prompting }).await
                {
                    self.trouble.set(Some(cause));
                    break;
                }
            }
            self.writing.set(None);
        });
    }

    async fn stream(self, ask: AskItem) -> Fetched<()> {
        // Until the model says that it has finished, the reply counts as cut off.
        let finish_reason = Some(FinishReason::Length);
        let mut reply = ModelReply {
            model: ask.model.clone(),
            date: today(),
            prompting: ask.prompting,
            response: String::new(),
            finish_reason,
        };
        let keep = |reply: ModelReply| self.session.set_reply(&ask.problem, ask.prompting, Some(reply));
        let mut messages = Messages::post("api/playground/replies", &ask).await?;
        while let Some(updates) = messages.next().await {
            for update in updates {
                match update {
                    ReplyUpdate::Progress(progress) => self.activity.set(progress_text(&progress)),
                    ReplyUpdate::Restart => reply.response.clear(),
                    ReplyUpdate::Text(text) => {
                        self.activity.set("Writing…".to_owned());
                        reply.response += &text;
                        keep(reply.clone());
                    }
                    ReplyUpdate::Done(done) => {
                        keep(ModelReply { response: done.text, finish_reason: Some(done.finish_reason), ..reply });
                        return Ok(());
                    }
                    ReplyUpdate::Failed(cause) => return Err(as_sentence(&cause)),
                }
            }
        }
        Err("The connection broke before the reply was whole.".to_owned())
    }

    pub fn controls(self, label: &'static str, promptings: Signal<Vec<Prompting>>) -> AnyView {
        let catalogue = server::catalogue();
        let is_asking = Memo::new(move |_| self.writing.read().is_some());
        let controls = move || {
            Some(match catalogue.get()? {
                Ok(catalogue) => view! {
                    <ModelField value=self.model offers=catalogue.models />
                    <div class="row">
                        {button_if(label, move || !is_asking.get(), move || self.ask(promptings.get()))}
                        {move || is_asking.get().then(|| button("Stop", move || self.stop()))}
                        <span class="muted" role="status">
                            {move || is_asking.get().then(|| self.activity.get())}
                        </span>
                    </div>
                    <Trouble message=self.trouble />
                }
                .into_any(),
                Err(cause) => {
                    view! { <p class="muted">{format!("No live model can be asked from here. {cause}")}</p> }.into_any()
                }
            })
        };
        controls.into_any()
    }
}
