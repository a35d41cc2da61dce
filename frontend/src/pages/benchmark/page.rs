//! Loads a benchmark run, follows it, and lays its page out.

use std::time::Duration;

use graphmoot_core::api::{Run, RunSpec, RunStatus};
use graphmoot_core::modqa::report::{Report, Selection};
use leptos::prelude::*;

use super::filter::filter_fields;
use super::items::ItemsDialog;
use super::report::report_view;
use super::view_state::ViewState;
use crate::browser::{Route, TaskSlot, kept_in_address, sleep, until_shown};
use crate::components::{
    ErrorSlot, LimitFields, LimitsForm, RunControls, Select, bind_field, button, error_message, hint, loaded,
    run_heading,
};
use crate::io::{FOR_SPREADSHEETS, ServerResult, server};

const POLL_INTERVAL: Duration = Duration::from_secs(1);

pub fn page(id: String, is_owner: bool) -> AnyView {
    let runs = server::resource::<Vec<Run>>("api/runs");
    let content = move |mut runs: Vec<Run>| {
        runs.retain(|run| !matches!(run.spec, RunSpec::Analysis(_)));
        let Some(position) = runs.iter().position(|run| run.id == id) else {
            return error_message(format!("There is no benchmark run {id}."));
        };
        let run = runs.remove(position);
        view! { <RunPage run others=runs is_owner /> }.into_any()
    };
    (move || loaded(runs.get(), &content)).into_any()
}

/// Keeps a run's status up to date for as long as it is active.
#[derive(Clone, Copy)]
struct Poller {
    run: RwSignal<Run>,
    error: ErrorSlot,
    task: TaskSlot,
}

impl Poller {
    fn start(self) {
        self.task.run(async move {
            let path = format!("api/runs/{}", self.run.read_untracked().id);
            loop {
                if let Some(latest) = self.error.report(server::get(&path).await) {
                    self.run.set(latest);
                }
                if !self.run.read_untracked().status.is_active() {
                    break;
                }
                sleep(POLL_INTERVAL).await;
                until_shown().await;
            }
        });
    }
}

/// It is fetched again at each percent of progress and no more often, since a large report takes seconds to make.
fn live_report(run: RwSignal<Run>, query: Memo<String>) -> Memo<Option<ServerResult<Report>>> {
    let status_and_percent = Memo::new(move |_| {
        let run = run.read();
        (run.status, run.progress.done * 100 / run.progress.total.max(1))
    });
    let report = LocalResource::new(move || {
        let _ = status_and_percent.get();
        let path = format!("api/benchmarks/report?{}", query.get());
        async move { server::get(&path).await }
    });
    Memo::new(move |_| report.get())
}

#[component]
fn RunPage(run: Run, others: Vec<Run>, is_owner: bool) -> impl IntoView {
    let id = StoredValue::new(run.id.clone());
    let limits = match &run.spec {
        RunSpec::Benchmark(spec) => Some(LimitsForm::new(&spec.limits)),
        _ => None,
    };
    let heading = heading(&run, is_owner);
    let run = RwSignal::new(run);
    let poller = Poller { run, error: ErrorSlot::default(), task: TaskSlot::default() };
    poller.start();

    let view_state = kept_in_address::<ViewState>(&Route::Benchmark(id.get_value()));
    let compared_with = bind_field!(view_state.compared_with);
    let filter = bind_field!(view_state.filter);
    let others = StoredValue::new(others);
    let comparison_options = Signal::derive(move || comparison_options(&others.read_value(), compared_with.get()));
    let query = Memo::new(move |_| {
        let runs = match compared_with.get() {
            Some(other) => format!("{},{other}", id.get_value()),
            None => id.get_value(),
        };
        let mut pairs = vec![("runs".to_owned(), runs)];
        pairs.extend(filter.get().pairs());
        server::query(&pairs)
    });
    let report = live_report(run, query);
    let on_changed = Callback::new(move |()| poller.start());

    let open_items = Callback::new(move |selection| view_state.write().open(selection));
    let open_all = move || open_items.run(Selection { run: id.get_value(), filter: filter.get() });
    view! {
        <div class="row spread">{heading} <div class="row">{is_owner.then(|| download_links(query))}</div></div>
        {is_owner.then(|| view! { <RunControls run=run.into() limits on_changed /> })}
        {limits.map(|form| limit_fields(run, form))}
        {poller.error.view()}
        <div class="row fields">
            <Select label="Compare with" value=compared_with options=comparison_options />
            {filter_fields(filter)}
            {button("Read the responses", open_all)}
        </div>
        {move || loaded(report.get(), |report| report_view(report, open_items))}
        <Show when=move || view_state.read().items.is_some()>
            <ItemsDialog view_state />
        </Show>
    }
}

fn heading(run: &Run, is_owner: bool) -> AnyView {
    let origin = match run.spec {
        RunSpec::Benchmark(_) => "Asked on",
        RunSpec::Imported { is_recording: true, .. } => "Real responses, recorded on",
        _ => "Imported responses of",
    };
    view! {
        <div>
            {run_heading(run, run.spec.model_title().unwrap_or_default(), is_owner)}
            {hint(format!("{origin} {} · run {}", run.date(), run.id))}
        </div>
    }
    .into_any()
}

fn download_links(query: Memo<String>) -> impl IntoView {
    let link = |name: &'static str| {
        view! {
            <a
                class="small"
                href=move || format!("api/benchmarks/{name}?{}&{FOR_SPREADSHEETS}", query.get())
                download=name
            >
                {name}
            </a>
        }
    };
    [link("report.html"), link("cells.csv")]
}

/// They are shown while the run can be resumed.
fn limit_fields(run: RwSignal<Run>, form: LimitsForm) -> impl IntoView {
    let is_paused = move || matches!(run.read().status, RunStatus::Stopped | RunStatus::Failed);
    view! {
        <Show when=is_paused>
            <div class="row fields">
                <LimitFields form />
            </div>
        </Show>
    }
}

/// The address may name a run that is not listed, which the user must be able to choose away.
fn comparison_options(others: &[Run], chosen: Option<String>) -> Vec<(Option<String>, String)> {
    let mut options = vec![(None, "no other run".to_owned())];
    for run in others {
        let details = format!("{} ({})", run.spec.model_title().unwrap_or_default(), run.id);
        options.push((Some(run.id.clone()), run.named(details)));
    }
    if let Some(id) = chosen.filter(|id| others.iter().all(|run| run.id != *id)) {
        options.push((Some(id.clone()), id));
    }
    options
}
