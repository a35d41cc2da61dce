//! `graphmoot reproduce graphmodqa`.

use std::sync::Arc;

use graphmoot_core::api::{DEFAULT_MAX_TOKENS, Progress, Run, RunSpec, RunStatus};
use graphmoot_core::chat::Limits;
use tokio_util::sync::CancellationToken;

use super::ending;
use super::flags::ReproduceFlags;
use crate::cli::exit::ExitStatus;
use crate::cli::runs::stop_signal;
use crate::cli::terminal::{Meter, note};
use crate::context::App;
use crate::reproduction::RunRecord;
use crate::reproduction::graphmodqa::{Choices, Plan, PlannedRun, Results, document};
use crate::runs::Observer;
use crate::runs::shared_cap::SharedCap;
use crate::worker::execute_in_foreground;

#[derive(clap::Args)]
pub struct Args {
    /// How many graphs each family has, and each size and density [default: the paper's 100 to 500; with --quick, 2]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    graphs: Option<u32>,
    /// How many times to ask each item. The report pools the repeats, and gives their spread
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=100))]
    repeats: u32,
    /// The most tokens that a reply may have, including reasoning
    #[arg(long, value_name = "N", default_value_t = DEFAULT_MAX_TOKENS)]
    max_tokens: u32,
    #[command(flatten)]
    flags: ReproduceFlags,
}

pub async fn run(args: Args) -> anyhow::Result<ExitStatus> {
    let flags = &args.flags;
    let folder = flags.checked_folder()?;
    let choices = Choices {
        model: flags.model.clone(),
        is_quick: flags.quick,
        graphs: args.graphs,
        repeats: args.repeats,
        max_tokens: args.max_tokens,
        sampling: flags.sampling.params(),
        limits: flags.limits.over(&Limits::default()),
    };
    let app = App::open().await?;
    let plan = Plan::new(&app, choices)?;
    flags.show_estimate(&plan.estimate(&app).await?).await?;
    let Some(folder) = folder else { return Ok(ExitStatus::Success) };

    let runs = plan.runs(&app).await?;
    let ids = runs.iter().map(|run| run.request.run.clone()).collect();
    let cap = SharedCap { app: &app, limits: &plan.choices.limits, runs: ids };
    let stop = stop_signal()?;
    let unfinished = work(&runs, &cap, &stop).await?;

    let results = Results::of(&app, &runs).await?;
    let mut records = Vec::new();
    for planned in &runs {
        let run = Some(app.store.run(&planned.request.run).await?);
        let experiment = planned.experiment.title().to_owned();
        records.push(RunRecord { experiment, index: planned.repeat.into(), run });
    }
    if !results.is_empty() {
        ending::write_report(&document(&plan, &results, &records), folder)?;
    }
    ending::status(unfinished, &cap, &stop).await
}

/// Works on each run that has items left or failed requests. Returns the first that did not finish.
async fn work(runs: &[PlannedRun], cap: &SharedCap<'_>, stop: &CancellationToken) -> anyhow::Result<Option<Run>> {
    for (number, planned) in (1..).zip(runs) {
        let mut request = planned.request.clone();
        let stored = cap.app.store.run(&request.run).await?;
        if stored.status == RunStatus::Finished && stored.failed_requests == 0 {
            continue;
        }
        if let RunSpec::Benchmark(spec) = &mut request.spec {
            let limits = cap.limits_for(&request.run).await?;
            // A resumed run keeps its price if the command gives none.
            spec.limits = Limits { price: limits.price.or(spec.limits.price), ..limits };
        }
        note(&format!("{} ({number} of {}) is run {}.", planned.experiment.title(), runs.len(), request.run));
        let run = execute_in_foreground(cap.app, request, stop, Arc::new(Watcher(Meter::new()))).await?;
        if run.status != RunStatus::Finished {
            return Ok(Some(run));
        }
    }
    Ok(None)
}

struct Watcher(Meter);

impl Observer for Watcher {
    fn progress(&self, progress: &Progress) {
        self.0.show(progress);
    }
}
