//! Starts a run or a study on the server, and opens its page.

use std::fmt::Display;

use leptos::prelude::*;
use serde::{Deserialize, Serialize};

use super::form_memory::FormMemory;
use super::status::{ErrorSlot, shown_or_error};
use crate::browser::{AsyncMemo, Route, TaskSlot};
use crate::io::server;

#[derive(Clone, Copy, Default)]
pub struct Starter {
    pub is_busy: RwSignal<bool>,
    pub error: ErrorSlot,
    task: TaskSlot,
}

/// Only the id is read, so that the start page need not carry a reader for every kind of run.
#[derive(Deserialize)]
struct Started {
    id: String,
}

impl Starter {
    /// Posts `request` to `path`, and opens the route that `page` makes of the new id.
    pub fn start(self, path: impl AsRef<str> + 'static, request: impl Serialize + 'static, page: fn(String) -> Route) {
        if self.is_busy.get_untracked() {
            return;
        }
        self.is_busy.set(true);
        self.task.run(async move {
            let reply = server::post(path.as_ref(), &request).await;
            if let Some(Started { id }) = self.error.report(reply) {
                page(id).open();
            }
            self.is_busy.set(false);
        });
    }

    /// The end of a run's form: its estimate, any error, and the button that calls `start` unless the estimate failed.
    /// While a new estimate is `awaited`, the last one stays and the button works, so that no click on it is lost.
    pub fn footer<T, E>(
        self,
        estimate: AsyncMemo<Result<T, E>>,
        estimate_view: fn(T) -> AnyView,
        awaited: &'static str,
        memory: FormMemory,
        start: impl Fn() + 'static,
    ) -> AnyView
    where
        T: Clone + Send + Sync + 'static,
        E: Clone + Display + Send + Sync + 'static,
    {
        let can_start =
            move || !self.is_busy.get() && (estimate.is_pending() || matches!(estimate.latest(), Some(Ok(_))));
        let press = move |_| {
            if can_start() {
                start();
            }
        };
        view! {
            <div id="estimate" role="status" aria-busy=move || estimate.is_pending().to_string()>
                {move || estimate.latest().map(|latest| shown_or_error(latest, estimate_view))}
            </div>
            {self.error.view()}
            <div class="row">
                <button class="primary" aria-disabled=move || (!can_start()).then_some("true") on:click=press>
                    "Start"
                </button>
                {memory.reset_button()}
                <span class="muted">{move || estimate.is_pending().then_some(awaited)}</span>
            </div>
        }
        .into_any()
    }
}
