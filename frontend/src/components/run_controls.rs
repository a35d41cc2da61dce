//! A run's status, with the buttons that pause, resume, cancel and publish it.

use graphmoot_core::api::{Publish, Resume, Run, RunSpec, RunStatus, StopCause};
use leptos::prelude::*;

use super::buttons::button;
use super::confirm_button::confirm_button;
use super::limits::LimitsForm;
use super::run_status::{progress_bar, progress_text, status_badges};
use super::status::{ErrorMessage, ErrorSlot, Tone, badge};
use crate::browser::TaskSlot;
use crate::io::{as_sentence, server};

#[derive(Clone, Copy)]
struct Controls {
    /// The page's run, or the server's reply to a button until the page has caught up with it.
    run: RwSignal<Run>,
    limits: Option<LimitsForm>,
    on_changed: Callback<()>,
    is_waiting: StoredValue<bool>,
    error: ErrorSlot,
    task: TaskSlot,
}

impl Controls {
    /// One request at a time: a press is ignored until the one before is answered.
    fn post(self, action: &str, body: impl serde::Serialize + 'static) {
        if self.is_waiting.get_value() {
            return;
        }
        self.is_waiting.set_value(true);
        let path = format!("api/runs/{}/{action}", self.run.read_untracked().id);
        self.task.run(async move {
            if let Some(run) = self.error.report(server::post(&path, &body).await) {
                self.run.set(run);
            }
            self.is_waiting.set_value(false);
            // Also after a refusal, which may mean that another tab has resumed the run.
            self.on_changed.run(());
        });
    }

    fn resume(self, retry_failed: bool) {
        match self.limits.map(LimitsForm::read).transpose() {
            Ok(limits) => self.post("resume", Resume { limits, retry_failed }),
            Err(error) => self.error.show(error),
        }
    }
}

#[component]
pub fn RunControls(
    run: Signal<Run>,
    /// The limits that the run is resumed with.
    limits: Option<LimitsForm>,
    /// Called once the server has answered a button, so that the page can follow it again.
    on_changed: Callback<()>,
) -> impl IntoView {
    let pages_run = run;
    let run = RwSignal::new(pages_run.get_untracked());
    Effect::new(move || run.set(pages_run.get()));
    let controls = Controls {
        run,
        limits,
        on_changed,
        is_waiting: StoredValue::new(false),
        error: ErrorSlot::default(),
        task: TaskSlot::default(),
    };
    let status = Memo::new(move |_| run.read().status);
    let is_active = move || status.get().is_active();
    let is_finished = move || status.get() == RunStatus::Finished;
    let is_imported = matches!(run.read_untracked().spec, RunSpec::Imported { .. });
    let can_restart = move || !is_active() && status.get() != RunStatus::Cancelled && !is_imported;
    let can_resume = move || can_restart() && !is_finished();
    let can_cancel = move || is_active() || can_resume();
    let can_retry = move || can_restart() && run.read().failed_requests > 0;
    let can_publish = move || is_finished() || run.read().is_published;

    let reason_if = move |wanted| run.read().reason.clone().filter(|_| status.get() == wanted);
    let stop_reason = move || {
        let reason = reason_if(RunStatus::Stopped)?;
        let is_paused = run.read().stop_cause == Some(StopCause::Request);
        let sentence = if is_paused { "It is paused.".to_owned() } else { format!("It stopped because {reason}.") };
        Some(view! { <span class="muted">{sentence}</span> })
    };
    let error = Signal::derive(move || {
        let failure = reason_if(RunStatus::Failed).map(as_sentence);
        controls.error.message().or(failure)
    });
    view! {
        <div class="row status" role="status">
            {move || status_badges(&run.read())}
            {progress(run.into())}
            <Show when=is_active>{button("Pause", move || controls.post("stop", ()))}</Show>
            {stop_reason}
            <Show when=can_resume>{button("Resume", move || controls.resume(false))}</Show>
            <Show when=can_cancel>
                {confirm_button("Cancel", "Cancel it for good", move || controls.post("cancel", ()))}
            </Show>
            <Show when=can_publish>{publishing(controls)}</Show>
            <Show when=can_retry>{button("Retry the failed requests", move || controls.resume(true))}</Show>
        </div>
        <ErrorMessage message=error />
    }
}

fn progress(run: Signal<Run>) -> impl IntoView {
    let text = Memo::new(move |_| {
        let run = run.read();
        if run.status.is_active() { Some(progress_text(&run.progress)) } else { run.unfinished_progress() }
    });
    view! {
        <Show when=move || {
            text.read().is_some()
        }>{progress_bar(run)} <span class="muted">{move || text.get()}</span></Show>
    }
}

fn publishing(controls: Controls) -> impl IntoView {
    let is_published = move || controls.run.read().is_published;
    let notice = move || match controls.run.get().for_visitor() {
        Some(_) => badge("visitors may read it", Tone::Accent),
        None => badge("visitors may read it once it has finished", Tone::Plain),
    };
    let toggle = move |_| controls.post("publish", Publish { is_published: !is_published() });
    view! {
        <Show when=is_published>{notice}</Show>
        <button class="chip" on:click=toggle>
            {move || if is_published() { "Unpublish it" } else { "Publish it" }}
        </button>
    }
}
