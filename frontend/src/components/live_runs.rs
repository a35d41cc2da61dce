//! Keeps the list of runs up to date. It polls, and so holds none of the browser's few connections.

use std::time::Duration;

use graphmoot_core::api::Run;
use leptos::prelude::*;

use super::status::{ErrorSlot, loading};
use crate::browser::{TaskSlot, sleep, until_shown};
use crate::io::server;

const POLL_INTERVAL: Duration = Duration::from_secs(2);

#[derive(Clone, Copy)]
pub struct LiveRuns {
    /// `None` until the first reply.
    runs: RwSignal<Option<Vec<Run>>>,
    error: ErrorSlot,
    polling: TaskSlot,
}

impl LiveRuns {
    pub fn start() -> Self {
        let live = Self { runs: RwSignal::new(None), error: ErrorSlot::default(), polling: TaskSlot::default() };
        live.refresh();
        live
    }

    /// Asks at once. A reply that was on its way is dropped, since it may predate a change.
    pub fn refresh(self) {
        self.polling.run(async move {
            loop {
                let latest = self.error.report(server::get("api/runs").await);
                if latest.is_some() && *self.runs.read_untracked() != latest {
                    self.runs.set(latest);
                }
                sleep(POLL_INTERVAL).await;
                until_shown().await;
            }
        });
    }

    /// The newest first.
    pub fn matching(self, is_wanted: impl Fn(&Run) -> bool) -> Vec<Run> {
        self.runs.read().iter().flatten().filter(|run| is_wanted(run)).cloned().collect()
    }

    /// Shows `content` once the runs have come. If the server then stops answering, it stays, under the error.
    pub fn view(self, content: impl Fn() -> AnyView + Send + Sync + 'static) -> AnyView {
        let has_come = Memo::new(move |_| self.runs.read().is_some());
        let body = move || match has_come.get() {
            true => Some(untrack(&content)),
            false => self.error.message().is_none().then(|| loading("Loading…")),
        };
        (self.error.view(), body).into_any()
    }
}
