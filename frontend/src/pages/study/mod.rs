//! One study, as its lead sees it.

mod items;
mod overview;
mod workers;

use std::time::Duration;

use graphmoot_core::names::Named;
use graphmoot_core::study::{Action, Dashboard, Study, StudyStatus};
use leptos::prelude::*;

use super::studies::editors::{guidelines_editor, previewing};
use crate::browser::{TaskSlot, sleep};
use crate::components::{Trouble, badge, button, loaded, primary_button, titled_tables};
use crate::route::Route;
use crate::server::{self, Fetched};
use crate::study::{guidelines_view, preview};

const POLL_INTERVAL: Duration = Duration::from_secs(4);
const TABS: [&str; 7] = ["Overview", "Agreement", "Disputes", "Items", "Workers", "Guidelines", "Export"];
const PREVIEW: &str = "Preview";

#[derive(Clone, Copy)]
struct Lead {
    board: RwSignal<Dashboard>,
    trouble: RwSignal<Option<String>>,
    polling: TaskSlot,
}

impl Lead {
    fn api(self, rest: &str) -> String {
        format!("api/studies/{}{rest}", self.board.read_untracked().id)
    }

    fn show(self, fetched: Fetched<Dashboard>) -> Option<String> {
        fetched.map(|board| self.board.maybe_update(|shown| std::mem::replace(shown, board) != *shown)).err()
    }

    fn poll(self) {
        self.polling.run(async move {
            let mut has_failed = false;
            loop {
                sleep(POLL_INTERVAL).await;
                let failure = self.show(server::get(&self.api("")).await);
                // Why an action was refused stays up.
                if std::mem::replace(&mut has_failed, failure.is_some()) || has_failed {
                    self.trouble.set(failure);
                }
            }
        });
    }

    /// Polling waits meanwhile, or an older reply could undo on the page what was just done.
    fn change(self, request: impl Future<Output = Fetched<Dashboard>> + 'static) {
        self.polling.cancel();
        leptos::task::spawn_local(async move {
            let reply = request.await;
            if !self.board.is_disposed() {
                self.trouble.set(self.show(reply));
                self.poll();
            }
        });
    }

    fn act(self, action: Action) {
        let path = self.api("/actions");
        self.change(async move { server::post(&path, &action).await });
    }
}

pub fn page(rest: &str) -> AnyView {
    let (id, tab) = rest.split_once('/').unwrap_or((rest, ""));
    let path = format!("api/studies/{id}");
    let tab = TABS.into_iter().find(|own| own.eq_ignore_ascii_case(tab)).unwrap_or(TABS[0]);
    let first = server::resource::<Dashboard>(path);
    (move || loaded(first.get(), |board| untrack(|| led(board, tab)))).into_any()
}

fn led(board: Dashboard, tab: &'static str) -> AnyView {
    let title = board.plan.heading();
    let id = board.id.clone();
    let tab = RwSignal::new(tab);
    let lead = Lead { board: RwSignal::new(board), trouble: RwSignal::new(None), polling: TaskSlot::default() };
    lead.poll();
    Effect::new(move || {
        let route = Route::Study(format!("{id}/{}", tab.get().to_lowercase()));
        Route::keep(move || route);
    });
    let status = Memo::new(move |_| lead.board.read().status);
    let controls = move || {
        let now = status.get();
        let changes = [("Open", StudyStatus::Open), ("Pause", StudyStatus::Paused), ("Close", StudyStatus::Closed)];
        let others = changes.into_iter().filter(|(_, status)| *status != now);
        view! {
            {badge(now.name(), if now == StudyStatus::Open { "live" } else { "" })}
            {others.map(|(name, status)| button(name, move || lead.act(Action::SetStatus { status }))).collect_view()}
        }
    };
    let tab_button = move |name: &'static str| {
        view! {
            <button aria-pressed=move || (tab.get() == name).to_string() on:click=move |_| tab.set(name)>
                {name}
            </button>
        }
    };
    let body = move || {
        let name = tab.get();
        untrack(|| match name {
            "Agreement" => agreement(lead),
            "Disputes" | "Items" => items::view(lead, name == "Disputes"),
            "Workers" => workers::view(lead),
            "Guidelines" => guidelines(lead),
            "Export" => overview::exports(lead),
            PREVIEW => {
                let study = server::resource::<Study>(lead.api("/items"));
                let with_latest = move |mut study: Study| {
                    study.plan.guidelines = lead.board.read_untracked().guidelines.last().cloned().unwrap_or_default();
                    untrack(|| preview(study))
                };
                previewing((move || loaded(study.get(), with_latest)).into_any(), move || tab.set(TABS[0]))
            }
            _ => overview::view(lead),
        })
    };
    view! {
        <div class="row spread">
            <h1>{title}</h1>
            <div class="row status">{controls}{button("Preview as a worker", move || tab.set(PREVIEW))}</div>
        </div>
        <div class="row">
            <div class="tabs" role="group" aria-label="Views">
                {TABS.map(tab_button)}
            </div>
        </div>
        {body}
        <div class="alerts">
            <Trouble message=lead.trouble />
        </div>
    }
    .into_any()
}

fn agreement(lead: Lead) -> AnyView {
    let tables = Memo::new(move |_| lead.board.read().agreement_tables());
    view! {
        <p class="muted prose">
            "Krippendorff's alpha is 1 where all agree, and 0 where they agree as chance would have it. It is undefined until an item has two labels, and where only one answer was ever given."
        </p>
        {move || titled_tables(tables.get())}
    }
    .into_any()
}

fn guidelines(lead: Lead) -> AnyView {
    let versions = Memo::new(move |_| lead.board.read().guidelines.clone());
    let draft = RwSignal::new(versions.read_untracked().last().cloned().unwrap_or_default());
    let version = |(at, guidelines)| {
        view! {
            <details>
                <summary>{format!("Version {}", at + 1)}</summary>
                {guidelines_view(guidelines)}
            </details>
        }
    };
    view! {
        <section class="card">
            <p class="muted">
                "Workers are shown a new version with their next item, and each label records the version that it was made under."
            </p>
            {guidelines_editor(draft.into())}
            <div class="row">
                {primary_button(
                    "Publish a new version",
                    move || {
                        lead.act(Action::ReviseGuidelines {
                            guidelines: draft.get_untracked(),
                        })
                    },
                )}
            </div>
        </section>
        <section class="card" id="versions">
            <h2>"Published"</h2>
            {move || versions.get().into_iter().enumerate().rev().map(version).collect_view()}
        </section>
    }
    .into_any()
}
