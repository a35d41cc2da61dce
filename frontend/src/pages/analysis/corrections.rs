//! The user's corrections. Each is kept in the browser until the server has it, so a failed request loses none.

use std::collections::BTreeSet;
use std::time::Duration;

use graphmoot_core::dataset::Corrections;
use graphmoot_core::wording::counted;
use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::browser::{forget, on_window, sleep, store, stored, until_shown};
use crate::components::error_message;
use crate::io::{ServerError, ServerResult, server};

const RETRY_DELAY: Duration = Duration::from_secs(2);

/// The changes that the server does not have yet. It outlives the page, so that it can finish sending them.
#[derive(Clone)]
struct Outbox {
    path: String,
    /// In the local storage, which the tabs of a browser share, and the runs of a chain of Updates.
    key: String,
    is_in_storage: ArcStoredValue<bool>,
    is_sending: ArcStoredValue<bool>,
    is_page_shown: ArcStoredValue<bool>,
    unsent: ArcRwSignal<Corrections>,
    on_server: ArcRwSignal<Corrections>,
    failure: ArcRwSignal<Option<ServerError>>,
}

impl Outbox {
    /// Another tab may have added to them, or sent them.
    fn read(&self) -> Corrections {
        if !self.is_in_storage.get_value() {
            return self.unsent.get_untracked();
        }
        stored(&self.key).and_then(|json| serde_json::from_str(&json).ok()).unwrap_or_default()
    }

    fn write(&self, unsent: Corrections) {
        let is_stored = !unsent.is_empty() && store(&self.key, &serde_json::to_string(&unsent).unwrap_or_default());
        if !is_stored {
            forget(&self.key);
        }
        self.is_in_storage.set_value(is_stored || unsent.is_empty());
        self.unsent.set(unsent);
    }

    /// Sends what there is, and learns what other tabs have sent. One request at a time keeps the changes in order.
    fn exchange(self) {
        if std::mem::replace(&mut *self.is_sending.write_value(), true) {
            return;
        }
        spawn_local(async move {
            loop {
                // A hidden tab still saves, but asks nothing.
                if self.read().is_empty() {
                    until_shown().await;
                }
                let failure = self.send().await.err();
                let has_failed = failure.is_some();
                self.failure.set(failure);
                let is_done =
                    if has_failed { !self.is_page_shown.get_value() } else { self.unsent.read_untracked().is_empty() };
                if is_done {
                    break;
                }
                if has_failed {
                    sleep(RETRY_DELAY).await;
                }
            }
            self.is_sending.set_value(false);
        });
    }

    async fn send(&self) -> ServerResult<()> {
        let sent = self.read();
        self.unsent.set(sent.clone());
        let reply = if sent.is_empty() { server::get(&self.path).await } else { server::post(&self.path, &sent).await };
        self.on_server.set(reply?);
        let unsent = self.read();
        let changed_since = unsent.iter().filter(|&(id, labels)| sent.get(id) != Some(labels));
        self.write(changed_since.map(|(id, labels)| (id.clone(), labels.clone())).collect());
        Ok(())
    }
}

#[derive(Clone, Copy)]
pub struct Corrector {
    outbox: StoredValue<Outbox>,
    /// With those that the server does not have yet.
    pub corrections: Memo<Corrections>,
    pub unsent_count: Memo<usize>,
}

impl Corrector {
    /// `trained_on` stands in for the server's corrections until they have come.
    pub fn start(run: &str, first_run: &str, trained_on: Corrections) -> Self {
        let outbox = Outbox {
            path: format!("api/analyses/{run}/corrections"),
            key: format!("unsent-corrections.{first_run}"),
            is_in_storage: ArcStoredValue::new(true),
            is_sending: ArcStoredValue::new(false),
            is_page_shown: ArcStoredValue::new(true),
            unsent: ArcRwSignal::default(),
            on_server: ArcRwSignal::new(trained_on),
            failure: ArcRwSignal::default(),
        };
        let is_page_shown = outbox.is_page_shown.clone();
        on_cleanup(move || is_page_shown.set_value(false));
        let outbox = StoredValue::new(outbox);
        let corrections = Memo::new(move |_| {
            let outbox = outbox.read_value();
            outbox.on_server.get().with(&outbox.unsent.read())
        });
        let unsent_count = Memo::new(move |_| outbox.read_value().unsent.read().len());
        outbox.get_value().exchange();
        on_window(leptos::ev::focus, move |_| outbox.get_value().exchange());
        on_window(leptos::ev::beforeunload, move |event| {
            let outbox = outbox.read_value();
            let is_at_risk = outbox.failure.read_untracked().is_some() || !outbox.is_in_storage.get_value();
            if is_at_risk && unsent_count.get_untracked() > 0 {
                event.prevent_default();
            }
        });
        Self { outbox, corrections, unsent_count }
    }

    /// No labels withdraws the node's correction.
    pub fn set(self, id: String, labels: BTreeSet<String>) {
        let outbox = self.outbox.get_value();
        let mut unsent = outbox.read();
        unsent.set(id, labels);
        outbox.write(unsent);
        outbox.exchange();
    }

    /// Says so for as long as changes cannot be sent.
    pub fn failure_notice(self) -> impl IntoView {
        let message = Memo::new(move |_| {
            let outbox = self.outbox.read_value();
            let count = self.unsent_count.get();
            let failure = outbox.failure.get().filter(|_| count > 0)?;
            let keeper = if outbox.is_in_storage.get_value() { "This browser" } else { "Only this tab" };
            Some(format!("{failure} {keeper} has {} not yet saved, and keeps trying.", counted(count, "correction")))
        });
        move || message.get().map(|message| view! { <div class="unsaved-corrections">{error_message(message)}</div> })
    }
}
