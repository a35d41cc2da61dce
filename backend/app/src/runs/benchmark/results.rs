//! Reads benchmark runs back: as reports, as items, and to grade them again.

use graphmoot_core::api::{BenchmarkSpec, ItemPage, Run, RunSpec, RunStatus};
use graphmoot_core::chat::Limits;
use graphmoot_core::modqa::report::{Filter, Repeat, Report, RunRows};
use graphmoot_core::names::natural_order;

use crate::blocking::blocking;
use crate::context::App;
use crate::ids::fingerprint;
use crate::refusal::Refusal;
use crate::store::Grade;
use crate::studies::findings_on;

pub async fn benchmark_run(app: &App, id: &str) -> anyhow::Result<Run> {
    super::recordings::install(app, id).await?;
    match app.store.run(id).await? {
        Run { spec: RunSpec::Analysis(_), .. } => {
            Err(Refusal::Invalid(format!("the run {id} is an analysis, not a benchmark run")).into())
        }
        run => Ok(run),
    }
}

pub async fn rows_of(app: &App, ids: &[impl AsRef<str> + Sync]) -> anyhow::Result<Vec<RunRows>> {
    let mut runs: Vec<RunRows> = Vec::new();
    for id in ids.iter().map(AsRef::as_ref) {
        if runs.iter().all(|earlier| earlier.id != id) {
            let run = benchmark_run(app, id).await?;
            let model = run.spec.model_title().unwrap_or_default();
            let date = run.date().to_owned();
            let mut rows = app.store.rows(id).await?;
            for row in rows.iter_mut().filter(|row| row.is_incomplete()) {
                *row = app.store.complete_row(id, &row.item).await?;
            }
            let repeat = as_repeat(&run)?;
            runs.push(RunRows { model, date, price: run.spec.price(), repeat, rows, id: run.id, name: run.name });
        }
    }
    Ok(runs)
}

/// An unfinished run is pooled with no other, since it differs from them also by the items that it lacks.
fn as_repeat(run: &Run) -> anyhow::Result<Option<Repeat>> {
    match &run.spec {
        RunSpec::Benchmark(spec) if run.status == RunStatus::Finished => {
            let slice = spec.slice.without_file_names();
            let shared = BenchmarkSpec { slice, repeat: 0, limits: Limits::default(), ..spec.clone() };
            Ok(Some(Repeat { of: fingerprint(&shared)?, index: spec.repeat }))
        }
        _ => Ok(None),
    }
}

/// The runs' report, with what studies have settled about the items that pass the filter.
pub async fn report(app: &App, runs: Vec<RunRows>, filter: Filter) -> anyhow::Result<Report> {
    let mut settled = Vec::new();
    for run in &runs {
        for findings in findings_on(app, &run.id).await? {
            settled.extend(findings.tables_of_run(run, &filter));
        }
    }
    blocking(move || Report::of(&runs, &filter, settled)).await
}

pub async fn item_ids(app: &App, run: &str, filter: &Filter) -> anyhow::Result<Vec<String>> {
    benchmark_run(app, run).await?;
    Ok(app.store.rows(run).await?.into_iter().filter(|row| filter.matches(row)).map(|row| row.item).collect())
}

pub async fn item_page(app: &App, run: &str, filter: &Filter, offset: usize, limit: usize) -> anyhow::Result<ItemPage> {
    let mut ids = item_ids(app, run, filter).await?;
    ids.sort_by(|a, b| natural_order(a, b));
    let mut items = Vec::new();
    for id in ids.iter().skip(offset).take(limit) {
        let (_, item) = app.store.graded_item(run, id).await?;
        items.push(item);
    }
    Ok(ItemPage { total: ids.len(), items })
}

/// Grades every stored response with this build's grader. Returns how many there are, and how many outcomes changed.
pub async fn regrade(app: &App, run: &str) -> anyhow::Result<(usize, usize)> {
    if benchmark_run(app, run).await?.status.is_active() {
        return Err(Refusal::Conflict(format!("the run {run} is still going: stop it first")).into());
    }
    let ids = item_ids(app, run, &Filter::default()).await?;
    let mut changed = 0;
    for chunk in ids.chunks(500) {
        let mut grades = Vec::new();
        for id in chunk {
            let (sequence, before) = app.store.graded_item(run, id).await?;
            let grade = Grade::of(&before.answered)?;
            if grade.row.outcome != before.verdict.outcome {
                changed += 1;
            }
            grades.push((sequence, grade));
        }
        app.store.replace_grades(run, &grades).await?;
    }
    Ok((ids.len(), changed))
}
