//! A run's status, with the buttons that pause, resume, cancel and publish it.

use graphmoot_core::api::{Publish, Resume, Run, RunSpec, RunStatus};
use leptos::prelude::*;

use super::buttons::{button, confirm_button};
use super::limits::LimitsForm;
use super::run_status::{progress_text, status_badge};
use super::status::{ErrorMessage, ErrorSlot, Tone, badge};
use crate::browser::TaskSlot;
use crate::io::{ServerResult, as_sentence, server};

#[derive(Clone, Copy)]
struct Controls {
    run: Signal<Run>,
    limits: Option<LimitsForm>,
    on_changed: Callback<()>,
    error: ErrorSlot,
    task: TaskSlot,
}

impl Controls {
    async fn post(self, action: &str, body: &impl serde::Serialize) -> Option<Run> {
        let path = format!("api/runs/{}/{action}", self.run.read_untracked().id);
        let reply: ServerResult<Run> = server::post(&path, body).await;
        self.error.report(reply)
    }

    fn pause(self) {
        self.task.run(async move {
            self.post("stop", &Resume::default()).await;
        });
    }

    fn cancel(self) {
        self.change("cancel", Resume::default());
    }

    fn resume(self, retry_failed: bool) {
        match self.limits.map(LimitsForm::read).transpose() {
            Ok(limits) => self.change("resume", Resume { limits, retry_failed }),
            Err(error) => self.error.show(error),
        }
    }

    fn change(self, action: &'static str, body: Resume) {
        self.task.run(async move {
            if self.post(action, &body).await.is_some() {
                self.on_changed.run(());
            }
        });
    }

    fn publish(self, is_published: RwSignal<bool>) {
        let request = Publish { is_published: !is_published.get() };
        self.task.run(async move {
            if let Some(run) = self.post("publish", &request).await {
                is_published.set(run.is_published);
            }
        });
    }
}

#[component]
pub fn RunControls(
    run: Signal<Run>,
    /// The limits that the run is resumed with.
    limits: Option<LimitsForm>,
    /// Called once the server has resumed or cancelled the run, so that the page can follow it again.
    on_changed: Callback<()>,
    #[prop(optional, into)] has_failures: Signal<bool>,
) -> impl IntoView {
    let controls = Controls { run, limits, on_changed, error: ErrorSlot::default(), task: TaskSlot::default() };
    let is_published = RwSignal::new(run.read_untracked().is_published);
    let status = Memo::new(move |_| run.read().status);
    let is_active = move || status.get().is_active();
    let is_finished = move || status.get() == RunStatus::Finished;
    let is_imported = matches!(run.read_untracked().spec, RunSpec::Imported { .. });
    let can_restart = move || !is_active() && status.get() != RunStatus::Cancelled && !is_imported;
    let can_resume = move || can_restart() && !is_finished();
    let can_cancel = move || is_active() || can_resume();
    let can_retry = move || can_restart() && has_failures.get();

    let reason_if = move |wanted| run.read().reason.clone().filter(|_| status.get() == wanted);
    let stop_reason = move || {
        let reason = reason_if(RunStatus::Stopped)?;
        Some(view! { <span class="muted">{format!("It stopped because {reason}.")}</span> })
    };
    let error = Signal::derive(move || {
        let failure = reason_if(RunStatus::Failed).map(as_sentence);
        controls.error.message().or(failure)
    });
    view! {
        <div class="row status" role="status">
            {move || status_badge(&run.read())}
            <Show when=is_active>{progress(run)} {button("Pause", move || controls.pause())}</Show>
            {stop_reason}
            <Show when=can_resume>{button("Resume", move || controls.resume(false))}</Show>
            <Show when=can_cancel>{confirm_button("Cancel", "Cancel it for good", move || controls.cancel())}</Show>
            <Show when=is_finished>{publishing(controls, is_published)}</Show>
            <Show when=can_retry>{button("Retry the failed requests", move || controls.resume(true))}</Show>
        </div>
        <ErrorMessage message=error />
    }
}

fn progress(run: Signal<Run>) -> impl IntoView {
    let total = move || run.read().progress.total;
    // A bar with no value shows that the total is not known yet.
    let done = move || (total() > 0).then(|| run.read().progress.done);
    view! {
        <progress aria-label="Progress" max=move || total().max(1) value=done />
        <span class="muted">{move || progress_text(&run.read().progress)}</span>
    }
}

fn publishing(controls: Controls, is_published: RwSignal<bool>) -> impl IntoView {
    view! {
        {move || is_published.get().then(|| badge("visitors may read it", Tone::Accent))}
        <button class="chip" on:click=move |_| controls.publish(is_published)>
            {move || if is_published.get() { "Unpublish it" } else { "Publish it" }}
        </button>
    }
}
