//! Lays the Runs page out.

use graphmoot_core::api::{Access, Run, RunFilter};
use graphmoot_core::wording::counted;
use leptos::prelude::*;

use super::filters::filter_fields;
use crate::browser::{Route, element_by_id, kept_in_address};
use crate::components::{LiveRuns, RunActions, button, empty_state, hint, link_button, loaded, muted, run_table};
use crate::io::server;

const RUNS_A_STEP: usize = 50;
const SUMMARY_ID: &str = "runs-summary";
const ABOUT_COST: &str = "A cost is in the currency of the model's price. Where the service has not reported what a \
    request used, it counts the most that the request can have used.";

pub fn page() -> AnyView {
    let filter = kept_in_address::<RunFilter>(&Route::Runs);
    let access = server::resource::<Access>("api/session");
    let content = move |access: Access| untrack(|| (heading(access.is_owner), list(filter, access.is_owner)));
    (move || loaded(access.get(), content)).into_any()
}

fn heading(is_owner: bool) -> AnyView {
    if !is_owner {
        return view! {
            <h1>"Published runs"</h1>
            {muted("These are the analyses and benchmark runs that this server's owner has published.")}
        }
        .into_any();
    }
    view! {
        <div class="row spread">
            <h1>"Runs"</h1>
            <div class="row">
                {link_button("Start an analysis", Route::Analyses.href())}
                {link_button("Start a benchmark run", Route::Benchmarks.href())}
            </div>
        </div>
        {muted("These are all your analyses and benchmark runs, the newest first. The list updates itself.")}
    }
    .into_any()
}

fn list(filter: RwSignal<RunFilter>, is_owner: bool) -> AnyView {
    let runs = LiveRuns::start();
    let last_deleted = RwSignal::new(None::<String>);
    let on_deleted = move |run: Run| {
        last_deleted.set(Some(run.title()));
        runs.refresh();
        // The focus was on the row's button. Without this, a keyboard would start again from the top.
        if let Some(summary) = element_by_id(SUMMARY_ID) {
            let _ = summary.focus();
        }
    };
    let on_renamed = move |_| runs.refresh();
    let actions =
        is_owner.then(|| RunActions { on_renamed: Callback::new(on_renamed), on_deleted: Callback::new(on_deleted) });
    view! {
        <section class="card">
            {filter_fields(filter, runs)} {runs.view(move || results(runs, filter, actions, last_deleted))}
        </section>
    }
    .into_any()
}

fn results(
    runs: LiveRuns,
    filter: RwSignal<RunFilter>,
    actions: Option<RunActions>,
    last_deleted: RwSignal<Option<String>>,
) -> AnyView {
    let found = Memo::new(move |_| filter.with(|filter| runs.matching(|run| filter.matches(run))));
    let most_shown = RwSignal::new(RUNS_A_STEP);
    let shown = Memo::new(move |_| found.read().iter().take(most_shown.get()).cloned().collect::<Vec<_>>());
    let is_filtered = move || *filter.read() != RunFilter::default();
    let has_more = move || found.read().len() > most_shown.get();
    let summary = move || {
        let deletion = last_deleted.get().map(|title| format!("Deleted “{title}”. ")).unwrap_or_default();
        let count = counted(found.read().len(), "run");
        if is_filtered() { format!("{deletion}Found {count}.") } else { format!("{deletion}{count} in all.") }
    };
    let nothing = move || match is_filtered() {
        true => empty_state("No run fits this search and these filters."),
        false => empty_state("There are no runs here yet."),
    };
    view! {
        <div class="row spread runs-summary">
            <p class="muted small" id=SUMMARY_ID role="status" tabindex="-1">
                {summary}
            </p>
            <Show when=is_filtered>{button("Clear the filters", move || filter.set(RunFilter::default()))}</Show>
        </div>
        <Show when=move || !found.read().is_empty() fallback=move || nothing>
            {run_table(shown, actions)}
            <Show when=has_more>
                <div class="row">{button("Show more runs", move || *most_shown.write() += RUNS_A_STEP)}</div>
            </Show>
            {hint(ABOUT_COST)}
        </Show>
    }
    .into_any()
}
