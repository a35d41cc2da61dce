//! Runs: a list of them, and one's status with its controls.

use graphmoot_core::api::{Progress, Publish, Resume, Run, RunSpec, RunStatus};
use graphmoot_core::names::Named;
use graphmoot_core::wording::{counted, duration, thousands};
use leptos::prelude::*;

use super::{Trouble, badge, loaded, sure_button};
use crate::browser::TaskSlot;
use crate::route::Route;
use crate::server::{self, as_sentence};

/// Starts a run of any kind, and opens its page.
#[derive(Clone, Copy, Default)]
pub struct Starter {
    pub is_busy: RwSignal<bool>,
    pub trouble: RwSignal<Option<String>>,
    task: TaskSlot,
}

/// Only the id is read, so that the start page need not carry a reader for every kind of run.
#[derive(serde::Deserialize)]
struct Started {
    id: String,
}

impl Starter {
    pub fn start(
        self,
        path: impl AsRef<str> + 'static,
        request: impl serde::Serialize + 'static,
        page: fn(String) -> Route,
    ) {
        self.is_busy.set(true);
        self.task.run(async move {
            self.trouble
                .set(server::post::<Started>(path.as_ref(), &request).await.map(|run| page(run.id).open()).err());
            self.is_busy.set(false);
        });
    }
}

pub fn progress_text(progress: &Progress) -> String {
    let count = if progress.total > 0 {
        format!(": {} of {}", thousands(progress.done), thousands(progress.total))
    } else {
        "…".to_owned()
    };
    let left = progress.seconds_left.map_or(String::new(), |seconds| format!(", about {} left", duration(seconds)));
    format!("{}{count}{left}", if progress.activity.is_empty() { "Starting" } else { &progress.activity })
}

fn status_badge(run: &Run) -> AnyView {
    match run.status {
        _ if matches!(run.spec, RunSpec::Imported { is_recording: true, .. }) => badge("recorded", ""),
        RunStatus::Finished => badge("finished", "good"),
        RunStatus::Failed => badge("failed", "bad"),
        status => badge(status.name(), if status.is_active() { "live" } else { "" }),
    }
}

/// The runs of one section.
#[component]
pub fn RunList(section: Route) -> impl IntoView {
    let runs = server::resource::<Vec<Run>>("api/runs".to_owned());
    let line = |run: Run| {
        let subject = match &run.spec {
            RunSpec::Analysis(spec) => format!("GMAgent on {}", spec.dataset_name),
            _ => format!("GraphModQA, {}", counted(run.progress.total as usize, "item")),
        };
        view! {
            <tr>
                <td>
                    <a href=Route::of(&run).href()>{subject}</a>
                </td>
                <td>{run.spec.model().unwrap_or("GNNs only").to_owned()}</td>
                <td>{run.date().to_owned()}</td>
                <td>{status_badge(&run)}</td>
            </tr>
        }
    };
    let table = move |mut runs: Vec<Run>| {
        runs.retain(|run| Route::of(run).section() == section.section());
        if runs.is_empty() {
            return view! { <p class="empty">"There are no runs here yet."</p> }.into_any();
        }
        view! {
            <div class="scrolls">
                <table class="data">
                    <thead>
                        <tr>
                            <th>"Run"</th>
                            <th>"Model"</th>
                            <th>"Date"</th>
                            <th>"Status"</th>
                        </tr>
                    </thead>
                    <tbody>{runs.into_iter().map(line).collect_view()}</tbody>
                </table>
            </div>
        }
        .into_any()
    };
    view! {
        <section class="card">
            <h2>"Runs"</h2>
            {move || loaded(runs.get(), &table)}
        </section>
    }
}

/// `resume` gives the request that resuming sends, and `on_resumed` is called once the server has taken that or a cancellation.
#[component]
pub fn RunControls(
    run: Signal<Run>,
    resume: Callback<(), Result<Resume, String>>,
    on_resumed: Callback<()>,
    #[prop(optional, into)] has_failures: Signal<bool>,
) -> impl IntoView {
    let trouble = RwSignal::new(None);
    let task = TaskSlot::default();
    let status = Memo::new(move |_| run.read().status);
    let call = move |verb: &'static str, retry_failed: bool| {
        let path = format!("api/runs/{}/{verb}", run.read().id);
        let body = if verb == "resume" { resume.run(()) } else { Ok(Resume::default()) };
        task.run(async move {
            let called = async { server::post::<Run>(&path, &Resume { retry_failed, ..body? }).await }.await;
            if called.is_ok() && verb != "stop" {
                on_resumed.run(());
            }
            trouble.set(called.err());
        });
    };
    let is_published = RwSignal::new(run.read_untracked().is_published);
    let publish = move |_| {
        let path = format!("api/runs/{}/publish", run.read().id);
        let wanted = Publish { is_published: !is_published.get() };
        task.run(async move {
            trouble.set(server::post(&path, &wanted).await.map(|run: Run| is_published.set(run.is_published)).err())
        });
    };
    let can_ask = move || {
        !status.get().is_active()
            && status.get() != RunStatus::Cancelled
            && !matches!(run.read().spec, RunSpec::Imported { .. })
    };
    let reason = move |wanted| run.read().reason.clone().filter(|_| status.get() == wanted);
    view! {
        <div class="row status" role="status">
            {move || status_badge(&run.read())}
            <Show when=move || status.get().is_active()>
                <progress
                    aria-label="Progress"
                    max=move || run.read().progress.total.max(1)
                    value=move || {
                        Some(&run.read().progress).filter(|progress| progress.total > 0).map(|progress| progress.done)
                    }
                />
                <span class="muted">{move || progress_text(&run.read().progress)}</span>
                <button on:click=move |_| call("stop", false)>"Pause"</button>
            </Show>
            {move || {
                reason(RunStatus::Stopped)
                    .map(|reason| view! { <span class="muted">{format!("It stopped because {reason}.")}</span> })
            }}
            <Show when=move || can_ask() && status.get() != RunStatus::Finished>
                <button on:click=move |_| call("resume", false)>"Resume"</button>
            </Show>
            <Show when=move || {
                status.get().is_active() || can_ask() && status.get() != RunStatus::Finished
            }>{sure_button("Cancel", "Cancel it for good", move || call("cancel", false))}</Show>
            <Show when=move || {
                status.get() == RunStatus::Finished
            }>
                {move || is_published.get().then(|| badge("visitors may read it", "live"))}
                <button class="chip" on:click=publish>
                    {move || if is_published.get() { "Withdraw it" } else { "Publish it" }}
                </button>
            </Show>
            <Show when=move || can_ask() && has_failures.get()>
                <button on:click=move |_| call("resume", true)>"Retry the failed requests"</button>
            </Show>
        </div>
        <Trouble message=Signal::derive(move || {
            trouble.get().or_else(|| reason(RunStatus::Failed).map(|reason| as_sentence(&reason)))
        }) />
    }
}
