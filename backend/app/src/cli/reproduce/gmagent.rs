//! `graphmoot reproduce gmagent`.

use anyhow::bail;
use graphmoot_core::api::{Run, RunStatus};
use graphmoot_core::chat::Limits;
use graphmoot_core::gmagent::AnalysisSpec;
use graphmoot_core::import::Columns;
use tokio_util::sync::CancellationToken;

use super::ending;
use super::flags::ReproduceFlags;
use crate::cli::analysis::series::work_on;
use crate::cli::exit::ExitStatus;
use crate::cli::runs::stop_signal;
use crate::cli::terminal::{note, show_progress};
use crate::context::App;
use crate::datasets;
use crate::reproduction::gmagent::{Choices, DATA_SETS, Plan, PlannedRun, Results, document};
use crate::reproduction::{Omission, RunRecord};
use crate::runs::shared_cap::SharedCap;

const SEEDS: u64 = 10;
const QUICK_SEEDS: u64 = 1;
const QUICK_SAMPLE: u32 = 5;
const QUICK_DATA: &str = "cora";

#[derive(clap::Args)]
pub struct Args {
    /// The summary agent's model [default: the experts' model]
    #[arg(long, value_name = "SPEC")]
    summary_model: Option<String>,
    /// The data sets, by name or path [default: arxiv, cora and imdb; with --quick, cora]
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    data: Vec<String>,
    /// How many seeds to run [default: 10; with --quick, 1]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=200))]
    seeds: Option<u64>,
    /// Debate only this many nodes in each run, drawn at random, and ask the model alone about ten times as many
    /// [default: all; with --quick, 5]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    sample: Option<u32>,
    /// The most tokens that a reply may have, including reasoning [default: 1024, and up to 16384 for a model that
    /// thinks]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    max_tokens: Option<u32>,
    #[command(flatten)]
    flags: ReproduceFlags,
}

pub async fn run(args: Args) -> anyhow::Result<ExitStatus> {
    let flags = &args.flags;
    let folder = flags.checked_folder()?;
    let app = App::open().await?;
    let plan = plan(&app, &args).await?;
    let mut estimate = plan.estimate();
    estimate.extend(plan.omissions.iter().map(|omission| format!("Left out: {}", omission.sentence())));
    flags.show_estimate(&estimate).await?;
    let Some(folder) = folder else { return Ok(ExitStatus::Success) };

    let runs = plan.runs(&app).await?;
    let cap =
        SharedCap { app: &app, limits: &plan.choices.limits, runs: runs.iter().map(|run| run.id.clone()).collect() };
    let stop = stop_signal()?;
    let unfinished = work(&runs, &cap, &stop).await?;

    let mut results = Results::default();
    let mut records = Vec::new();
    for planned in &runs {
        let run = app.store.find_run(&planned.id).await?;
        let record = RunRecord { experiment: planned.experiment(), index: planned.spec.settings.seed, run };
        if record.is_finished() {
            results.add(&app, planned).await?;
        }
        records.push(record);
    }
    if records.iter().any(RunRecord::is_finished) {
        ending::write_report(&document(&plan, &results, &records), folder)?;
    }
    ending::status(unfinished, &cap, &stop).await
}

async fn plan(app: &App, args: &Args) -> anyhow::Result<Plan> {
    let is_quick = args.flags.quick;
    let choices = Choices {
        model: args.flags.model.clone(),
        summary_model: args.summary_model.clone(),
        seeds: args.seeds.unwrap_or(if is_quick { QUICK_SEEDS } else { SEEDS }),
        sample: args.sample.or(is_quick.then_some(QUICK_SAMPLE)).map(|sample| sample as usize),
        max_tokens: args.max_tokens,
        sampling: args.flags.sampling.params(),
        limits: args.flags.limits.over(&Limits::default()),
    };
    let mut plan = Plan::new(app, choices)?;
    let names = data_names(args);
    for name in &names {
        match datasets::load(name, &Columns::default(), &show_progress()).await {
            Ok((dataset, summary)) => plan.add_data(app, name, dataset, summary).await,
            // The user did not ask for this data, so the rest is worth running without it.
            Err(error) if args.data.is_empty() => plan.omissions.push(Omission::new(*name, format!("{error:#}"))),
            Err(error) => return Err(error),
        }
    }
    if plan.run_count() == 0 {
        let reasons: Vec<String> = plan.omissions.iter().take(names.len()).map(Omission::sentence).collect();
        bail!("nothing can be run. {}", reasons.join(" "));
    }
    for name in DATA_SETS.into_iter().filter(|name| !names.contains(name)) {
        plan.omissions.push(Omission::new(name, "it is not among the data sets that were chosen (--data)"));
    }
    Ok(plan)
}

fn data_names(args: &Args) -> Vec<&str> {
    if args.data.is_empty() {
        return if args.flags.quick { vec![QUICK_DATA] } else { DATA_SETS.into() };
    }
    let mut names = Vec::new();
    for name in args.data.iter().map(|name| name.trim()) {
        if !names.contains(&name) {
            names.push(name);
        }
    }
    names
}

/// Works on each run that is not finished. Returns the one that best explains why some are left, if any are.
///
/// Once a cap or the service's limit is reached, the runs that ask no model still go ahead. A run that fails
/// holds up no other, unless the model never replied to it, as with a wrong key.
async fn work(runs: &[PlannedRun], cap: &SharedCap<'_>, stop: &CancellationToken) -> anyhow::Result<Option<Run>> {
    let mut paused = None;
    let mut failed = None;
    for (number, planned) in (1..).zip(runs) {
        let asks_the_model = planned.spec.model.is_some();
        let is_finished =
            cap.app.store.find_run(&planned.id).await?.is_some_and(|run| run.status == RunStatus::Finished);
        if is_finished || asks_the_model && paused.is_some() {
            continue;
        }
        let limits = if asks_the_model { cap.limits_for(&planned.id).await? } else { Limits::default() };
        let spec = AnalysisSpec { limits, ..planned.spec.clone() };
        let name = format!("{}, seed {} ({number} of {})", planned.experiment(), spec.settings.seed, runs.len());
        let run = work_on(cap.app, &planned.id, &name, spec, &planned.dataset, stop).await?;
        match run.status {
            RunStatus::Finished => {}
            RunStatus::Failed if !asks_the_model || run.committed.tokens() > 0 => {
                note(&format!("Run {} failed. The others go on.", run.id));
                failed = Some(run);
            }
            RunStatus::Stopped if asks_the_model && !stop.is_cancelled() => {
                note("No more can be asked of the model. The runs that need none go on.");
                paused = Some(run);
            }
            _ => return Ok(Some(run)),
        }
    }
    Ok(failed.or(paused))
}
