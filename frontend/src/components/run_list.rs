//! A section's latest runs, with a link to all of them on the Runs page.

use graphmoot_core::api::{RunKind, without_replaced_updates};
use graphmoot_core::names::Named;
use leptos::prelude::*;

use super::layout::{card, empty_state};
use super::live_runs::LiveRuns;
use super::run_table::run_table;
use crate::browser::Route;

const MOST_SHOWN: usize = 5;

#[component]
pub fn RunList(section: Route) -> impl IntoView {
    let (kind, title, link_text) = match section {
        Route::Analyses => (RunKind::Analysis, "The latest analyses", "See all analyses"),
        _ => (RunKind::Benchmark, "The latest benchmark runs", "See all benchmark runs"),
    };
    let runs = LiveRuns::start();
    let latest = Memo::new(move |_| {
        let mut of_kind = without_replaced_updates(runs.matching(|run| RunKind::of(run) == kind));
        of_kind.truncate(MOST_SHOWN);
        of_kind
    });
    let content = move || {
        view! {
            <Show when=move || !latest.read().is_empty() fallback=|| empty_state("There are none yet.")>
                {run_table(latest, None)}
                <p>
                    <a href=format!("{}/kind={}", Route::Runs.href(), kind.name())>{link_text}</a>
                </p>
            </Show>
        }
        .into_any()
    };
    card(title, runs.view(content))
}
