//! Sends a worker's steps. A label waits in the browser's outbox until the server says that it is durable.

use std::sync::Arc;
use std::time::Duration;

use futures::future::{Either, select};
use gloo_net::http::Request;
use graphmoot_core::api::ErrorBody;
use graphmoot_core::study::{Ledger, Prolific, Screen, Step, Study, Submission};
use leptos::prelude::*;

use crate::browser::{TaskSlot, sleep, store, stored};
use crate::files::random_id;
use crate::server::as_sentence;

const PATIENCE: Duration = Duration::from_secs(15);
const LONGEST_PAUSE: Duration = Duration::from_secs(4);

#[derive(Clone)]
struct Line {
    invitation: String,
    secret: String,
    /// What this worker's keys in the browser's storage start with.
    key: String,
}

enum Backing {
    Server(Line),
    Preview(Box<Ledger>),
}

enum Failure {
    /// Sending it again would not help.
    Refused(String),
    /// There is no such study. The server may have come back with the wrong database, so a label stays in the outbox.
    Unknown(String),
    /// With the server's own reason, if it gave one.
    Undelivered(Option<String>),
}

#[derive(Clone, Copy)]
pub struct Desk {
    pub screen: RwSignal<Option<Screen>>,
    pub trouble: RwSignal<Option<String>>,
    /// Why a step is still on its way.
    pub delay: RwSignal<Option<String>>,
    pub is_busy: RwSignal<bool>,
    prolific: StoredValue<Option<Prolific>>,
    backing: StoredValue<Backing>,
    task: TaskSlot,
}

/// Prolific adds its IDs at the end of a link, which puts them after the `#`, unless the lead has placed them before.
fn prolific_in_address() -> Option<Prolific> {
    let address = window().location().href().ok()?;
    let value = |name: &str| address.split(['?', '&', '#']).find_map(|pair| pair.strip_prefix(name)).map(str::to_owned);
    let study = value("STUDY_ID=").unwrap_or_default();
    let session = value("SESSION_ID=").unwrap_or_default();
    Some(Prolific { pid: value("PROLIFIC_PID=")?, study, session })
}

impl Line {
    fn waiting(&self) -> Vec<Submission> {
        stored(&format!("{}.outbox", self.key)).and_then(|text| serde_json::from_str(&text).ok()).unwrap_or_default()
    }

    /// Whether the browser kept it.
    fn change_outbox(&self, change: impl FnOnce(&mut Vec<Submission>)) -> bool {
        let mut waiting = self.waiting();
        change(&mut waiting);
        serde_json::to_string(&waiting).is_ok_and(|text| store(&format!("{}.outbox", self.key), &text))
    }

    async fn post(&self, step: &Step) -> Result<Screen, Failure> {
        let request = Request::post(&format!("api/work/{}", self.invitation))
            .header("authorization", &format!("Bearer {}", self.secret));
        let exchange = async {
            let response = request.json(step).ok()?.send().await.ok()?;
            if response.ok() {
                return Some(Ok(response.json().await.ok()?));
            }
            // Only our own server's word can refuse a step, and not a proxy's error page.
            let reason = as_sentence(&response.json::<ErrorBody>().await.ok()?.error);
            Some(Err(match response.status() {
                400 | 409 | 413 | 422 => Failure::Refused(reason),
                403 => Failure::Unknown(reason),
                _ => Failure::Undelivered(Some(reason)),
            }))
        };
        match select(Box::pin(exchange), Box::pin(sleep(PATIENCE))).await {
            Either::Left((Some(reply), _)) => reply,
            _ => Err(Failure::Undelivered(None)),
        }
    }
}

impl Desk {
    fn new(backing: Backing, prolific: Option<Prolific>) -> Self {
        Self {
            screen: RwSignal::new(None),
            trouble: RwSignal::new(None),
            delay: RwSignal::new(None),
            is_busy: RwSignal::new(false),
            prolific: StoredValue::new(prolific),
            backing: StoredValue::new(backing),
            task: TaskSlot::default(),
        }
    }

    pub fn on_server(invitation: &str) -> Self {
        let prolific = prolific_in_address();
        let key = format!("work.{invitation}.{}", prolific.as_ref().map_or("", |prolific| &prolific.pid));
        let secret = stored(&key).unwrap_or_else(random_id);
        store(&key, &secret);
        Self::new(Backing::Server(Line { invitation: invitation.to_owned(), secret, key }), prolific)
    }

    pub fn in_preview(mut study: Study) -> Self {
        study.plan.prolific_only = false;
        Self::new(Backing::Preview(Ledger::new(Arc::new(study)).into()), None)
    }

    pub fn is_from_prolific(self) -> bool {
        self.prolific.read_value().is_some()
    }

    /// Returns the version that this browser showed before, or 0.
    pub fn note_guidelines(self, version: usize) -> usize {
        let Backing::Server(line) = &*self.backing.read_value() else { return 0 };
        let key = format!("{}.guidelines", line.key);
        let before = stored(&key).and_then(|text| text.parse().ok());
        store(&key, &version.to_string());
        before.unwrap_or(0)
    }

    pub fn consent(self) {
        self.send(Step::Consent { prolific: self.prolific.get_value() });
    }

    /// One step at a time: another is ignored until this one is answered.
    pub fn send(self, step: Step) {
        if self.is_busy.get_untracked() {
            return;
        }
        self.trouble.set(None);
        let line = match &mut *self.backing.write_value() {
            Backing::Server(line) => line.clone(),
            Backing::Preview(ledger) => {
                let served = ledger.serve("preview", step, js_sys::Date::now() as i64);
                return self.show(served.map_err(|rebuff| as_sentence(&rebuff.to_string())));
            }
        };
        let left_over = line.waiting();
        let is_kept =
            matches!(&step, Step::Submit { label } if line.change_outbox(|waiting| waiting.push(label.clone())));
        self.is_busy.set(true);
        self.task.run(async move {
            for label in left_over {
                self.trouble.set(self.deliver(&line, &Step::Submit { label }, true).await.err());
            }
            let reply = self.deliver(&line, &step, is_kept).await;
            // What is on the screen may be why it was refused.
            let is_stale = reply.is_err() && !matches!(step, Step::Look { .. });
            self.show(reply);
            if is_stale {
                self.show(self.deliver(&line, &Step::Look { position: None }, false).await);
            }
            self.is_busy.set(false);
        });
    }

    fn show(self, reply: Result<Screen, String>) {
        match reply {
            Ok(screen) => self.screen.set(Some(screen)),
            Err(message) => self.trouble.set(Some(message)),
        }
    }

    async fn deliver(self, line: &Line, step: &Step, is_kept: bool) -> Result<Screen, String> {
        let mut pause = Duration::from_millis(250);
        let reply = loop {
            let reason = match line.post(step).await {
                Ok(screen) => break Ok(screen),
                Err(Failure::Refused(reason)) => break Err(reason),
                Err(Failure::Unknown(reason)) => {
                    self.delay.set(None);
                    return Err(reason);
                }
                Err(Failure::Undelivered(reason)) => reason.unwrap_or_else(|| "There is no connection.".to_owned()),
            };
            let fate =
                if is_kept { "Your label is saved on this device, and will be sent." } else { "Keep this page open." };
            self.delay.set(Some(format!("{reason} {fate} Trying again…")));
            sleep(pause.mul_f64(0.5 + js_sys::Math::random())).await;
            pause = LONGEST_PAUSE.min(2 * pause);
        };
        if let Step::Submit { label } = step {
            line.change_outbox(|waiting| waiting.retain(|other| other.key != label.key));
        }
        self.delay.set(None);
        reply
    }
}
