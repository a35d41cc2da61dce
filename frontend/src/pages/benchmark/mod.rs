//! One GraphModQA run: its progress, and its report alone or beside another run's.

mod items;
pub(super) use std::fmt::Display;
use std::time::Duration;

use graphmoot_core::api::{Resume, Run, RunSpec, RunStatus};
use graphmoot_core::chart::{Figure, FigureKind, Spot};
use graphmoot_core::modqa::generate::Modification;
use graphmoot_core::modqa::report::{Filter, METHOD, Report, Selection};
use graphmoot_core::modqa::{Encoding, Outcome, Prompting, QuestionKind};
use leptos::prelude::*;
use strum::VariantArray;

use super::limits::{LimitFields, LimitsForm};
use crate::browser::{TaskSlot, sleep};
use crate::components::{RunControls, Select, Table, Trouble, loaded};
use crate::server::{self, Fetched};
use items::Items;

const POLL_INTERVAL: Duration = Duration::from_millis(1000);

#[component]
pub fn Benchmark(id: String, is_owner: bool) -> impl IntoView {
    let runs = server::resource::<Vec<Run>>("api/runs".to_owned());
    let split = move |mut runs: Vec<Run>| {
        runs.retain(|run| !matches!(run.spec, RunSpec::Analysis(_)));
        let position =
            runs.iter().position(|run| run.id == id).ok_or_else(|| format!("There is no GraphModQA run {id}."))?;
        Ok((runs.remove(position), runs))
    };
    move || {
        loaded(runs.get().map(|runs| runs.and_then(&split)), |(run, others)| view! { <Loaded run others is_owner /> })
    }
}

fn any_or<T: Copy + Display>(all: &[T]) -> Vec<(Option<T>, String)> {
    [(None, "all".to_owned())].into_iter().chain(all.iter().map(|&value| (Some(value), value.to_string()))).collect()
}

#[component]
fn Loaded(run: Run, others: Vec<Run>, is_owner: bool) -> impl IntoView {
    let id = StoredValue::new(run.id.clone());
    let title = run.spec.model().unwrap_or_default().to_owned();
    let (origin, limits) = match &run.spec {
        RunSpec::Benchmark(spec) => ("Asked on", Some(LimitsForm::of(&spec.limits))),
        RunSpec::Imported { is_recording: true, .. } => ("Real responses, recorded on", None),
        _ => ("Imported responses of", None),
    };
    let facts = format!("{origin} {} · run {}", run.date(), run.id);
    let run = RwSignal::new(run);
    let trouble = RwSignal::new(None);
    let polling = TaskSlot::default();
    let poll = Callback::new(move |()| {
        polling.run(async move {
            loop {
                trouble.set(
                    server::get(&format!("api/runs/{}", id.get_value())).await.map(|latest| run.set(latest)).err(),
                );
                if !run.read_untracked().status.is_active() {
                    break;
                }
                sleep(POLL_INTERVAL).await;
            }
        });
    });
    poll.run(());

    let against = RwSignal::new(None::<String>);
    let opened = RwSignal::new(None::<Selection>);
    let modification = RwSignal::new(None);
    let question = RwSignal::new(None);
    let encoding = RwSignal::new(None);
    let prompting = RwSignal::new(None);
    let filter = move || Filter {
        modification: modification.get(),
        question: question.get(),
        encoding: encoding.get(),
        prompting: prompting.get(),
        ..Filter::default()
    };
    let query = Memo::new(move |_| {
        let runs = [Some(id.get_value()), against.get()].into_iter().flatten().collect::<Vec<_>>().join(",");
        server::query([("runs".to_owned(), runs)].into_iter().chain(filter().pairs()))
    });
    // At most a hundred times in a run, since a large report takes seconds to make.
    let stage = Memo::new(move |_| run.with(|run| (run.status, run.progress.done * 100 / run.progress.total.max(1))));
    let report = LocalResource::new(move || {
        let _ = stage.get();
        let path = format!("api/benchmarks/report?{}", query.get());
        async move { server::get::<Report>(&path).await }
    });
    let report = Memo::<Option<Fetched<Report>>>::new(move |_| report.get());
    let has_failures = Signal::derive(
        move || matches!(&*report.read(), Some(Ok(report)) if report.runs.iter().take(1).any(|run| run.outcomes.contains_key(&Outcome::ServiceError))),
    );
    let resume =
        Callback::new(move |()| Ok(Resume { limits: limits.map(LimitsForm::read).transpose()?, retry_failed: false }));
    let other = |run: &Run| (Some(run.id.clone()), format!("{} ({})", run.spec.model().unwrap_or_default(), run.id));
    let others: Vec<_> = [(None, "no other run".to_owned())].into_iter().chain(others.iter().map(other)).collect();
    let download = move |name: &'static str| {
        view! {
            <a class="small" href=move || format!("api/benchmarks/{name}?{}", query.get()) download=name>
                {name}
            </a>
        }
    };
    let is_paused = move || matches!(stage.get().0, RunStatus::Stopped | RunStatus::Failed);
    view! {
        <div class="row spread">
            <div>
                <h1>{title}</h1>
                <p class="muted small">{facts}</p>
            </div>
            <div class="row">{is_owner.then(|| ["report.html", "cells.csv"].map(download))}</div>
        </div>
        {is_owner.then(|| view! { <RunControls run=run.into() resume on_resumed=poll has_failures /> })}
        {move || {
            limits
                .filter(|_| is_paused())
                .map(|form| {
                    view! {
                        <div class="row fields">
                            <LimitFields form />
                        </div>
                    }
                })
        }}
        <Trouble message=trouble />
        <div class="row fields">
            <Select label="Compare with" value=against options=others />
            <Select label="Modification" value=modification options=any_or(Modification::VARIANTS) />
            <Select label="Question" value=question options=any_or(QuestionKind::VARIANTS) />
            <Select label="Encoding" value=encoding options=any_or(Encoding::VARIANTS) />
            <Select label="Prompting" value=prompting options=any_or(Prompting::VARIANTS) />
            <button on:click=move |_| {
                opened
                    .set(
                        Some(Selection {
                            run: id.get_value(),
                            filter: filter(),
                        }),
                    )
            }>"Read the responses"</button>
        </div>
        {move || loaded(report.get(), |report| view! { <ReportView report opened /> })}
        {move || {
            opened
                .get()
                .map(|selection| view! { <Items selection on_close=Callback::new(move |()| opened.set(None)) /> })
        }}
    }
}

#[component]
fn ReportView(report: Report, opened: RwSignal<Option<Selection>>) -> impl IntoView {
    if report.runs.iter().all(|run| run.outcomes.is_empty()) {
        return view! { <p class="empty">"No item has been answered here yet."</p> }.into_any();
    }
    let table = |(title, rows)| {
        view! {
            <section class="card">
                <h2>{title}</h2>
                <Table rows />
            </section>
        }
    };
    view! {
        <div class="figures" id="summary">
            {report.summary_tables().into_iter().map(table).collect_view()}
        </div>
        <p class="muted">"Click any point to read its items."</p>
        <div class="figures">
            {report.figures.into_iter().map(|figure| view! { <FigureCard figure opened /> }).collect_view()}
        </div>
        <p class="muted small">{METHOD}</p>
    }
    .into_any()
}

#[component]
fn FigureCard(figure: Figure, opened: RwSignal<Option<Selection>>) -> impl IntoView {
    let drawing = figure.draw();
    let share = |pixels: i32, whole: i32| format!("{}%", 100.0 * f64::from(pixels) / f64::from(whole));
    let button = |Spot { at, label, point }: Spot| {
        let left = share(at.0, drawing.size.0);
        let top = share(at.1, drawing.size.1);
        let open = move |_| opened.set(Some(point.selection.clone()));
        view! { <button class="spot" title=label.clone() aria-label=label style:left=left style:top=top on:click=open /> }
    };
    view! {
        <section class="card" id=figure.id.clone()>
            <div class="figure" class:grid=figure.kind == FigureKind::Grid>
                // plotters escapes all of the text that it draws.
                <div role="img" aria-label=figure.title.clone() inner_html=drawing.svg />
                {drawing.spots.into_iter().map(button).collect_view()}
            </div>
            <details class="small">
                <summary>"Numbers"</summary>
                <Table rows=figure.table() />
            </details>
        </section>
    }
}
