//! Starts a run or a study on the server, and opens its page.

use leptos::prelude::*;
use serde::{Deserialize, Serialize};

use super::status::ErrorSlot;
use crate::browser::{Route, TaskSlot};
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
        self.is_busy.set(true);
        self.task.run(async move {
            let reply = server::post(path.as_ref(), &request).await;
            if let Some(Started { id }) = self.error.report(reply) {
                page(id).open();
            }
            self.is_busy.set(false);
        });
    }

    /// The end of a run's form: its estimate, any error, and the button that calls `start` once the form `is_ready`.
    pub fn footer(
        self,
        estimate: AnyView,
        is_ready: impl Fn() -> bool + Send + 'static,
        start: impl Fn() + 'static,
    ) -> AnyView {
        let is_disabled = move || self.is_busy.get() || !is_ready();
        view! {
            <div id="estimate" role="status">
                {estimate}
            </div>
            {self.error.view()}
            <div class="row">
                <button class="primary" disabled=is_disabled on:click=move |_| start()>
                    "Start"
                </button>
            </div>
        }
        .into_any()
    }
}
