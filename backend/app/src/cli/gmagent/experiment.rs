//! `graphmoot experiment`: one configuration over several seeds, each an ordinary run.

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::Context;
use graphmoot_core::api::{AnalysisSpec, RunStatus};
use graphmoot_core::chat::Usage;
use graphmoot_core::dataset::Dataset;
use graphmoot_core::panel::{Experiment, Report, Settings};

use super::analyze::write_files;
use super::flags::AnalysisFlags;
use super::watcher::Watcher;
use crate::app::App;
use crate::cli::data::DATA_HELP;
use crate::cli::runs::{exit_code, stop_signal};
use crate::cli::terminal::{note, say, say_table};
use crate::cli::write_file;
use crate::runs::analysis::{self, Outcome};
use crate::runs::work_on;

const FORMAT: u32 = 1;

#[derive(clap::Args)]
pub struct Args {
    #[arg(help = DATA_HELP)]
    data: String,
    /// The folder for table.csv, figure.svg, experiment.json, and each seed's files
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// How many seeds, from --seed up
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u64).range(1..=200))]
    seeds: u64,
    #[command(flatten)]
    flags: AnalysisFlags,
}

pub async fn run(args: Args) -> anyhow::Result<ExitCode> {
    let (app, dataset, first) = args.flags.specify(&args.data).await?;
    std::fs::create_dir_all(&args.out).with_context(|| format!("cannot create {}", args.out.display()))?;
    let (dataset, stop) = (Arc::new(Dataset { features: None, ..dataset }), stop_signal()?);
    let spec_of = |offset: u64| AnalysisSpec {
        settings: Settings { seed: first.settings.seed.wrapping_add(offset), ..first.settings.clone() },
        ..first.clone()
    };
    let ids = (0..args.seeds)
        .map(|offset| analysis::experiment_run_id(&app, &spec_of(offset)))
        .collect::<Result<Vec<_>, _>>()?;
    let (mut reports, mut unfinished): (Vec<Report>, _) = (Vec::new(), None);
    for (offset, id) in (0..).zip(&ids) {
        let mut spec = spec_of(offset);
        let seed = spec.settings.seed;
        if app.store.find_run(id).await?.is_none_or(|run| run.status != RunStatus::Finished) {
            note(&format!("Seed {seed} ({} of {}) is run {id}.", offset + 1, args.seeds));
            spec.limits = first.limits.left_after(spent_by_others(&app, &ids, id).await?);
            let watcher = Watcher::new(&spec.settings, dataset.clone());
            let run = work_on(&app, analysis::create(&app, spec, Some(id.clone())).await?, &stop, watcher).await?;
            if run.status != RunStatus::Finished {
                unfinished = Some(run);
                break;
            }
        }
        let outcome = Outcome::of(&app, id).await?;
        write_files(&outcome, &args.out.join(format!("seed-{seed}")))?;
        reports.push(outcome.report().report);
    }
    if !reports.is_empty() {
        let experiment = Experiment::of(&first.settings, &reports);
        let date = app.store.run(&ids[0]).await?.date().to_owned();
        let record = serde_json::json!({"format": FORMAT, "date": date, "spec": first, "runs": ids[..reports.len()], "results": experiment});
        write_file(&args.out.join("experiment.json"), &format!("{record:#}\n"))?;
        write_file(&args.out.join("table.csv"), &experiment.csv())?;
        write_file(&args.out.join("figure.svg"), &experiment.svg(&first.dataset_name))?;
        say_table(&experiment.table())?;
        experiment.notes().iter().try_for_each(|line| say(line))?;
        say(&format!(
            "Wrote table.csv, figure.svg, experiment.json and a folder for each seed to {}",
            args.out.display()
        ))?;
    }
    unfinished.map_or(Ok(ExitCode::SUCCESS), |run| {
        exit_code(&run, &stop, "The same command resumes it, with a higher cap if need be.")
    })
}

/// The cap is the whole experiment's.
async fn spent_by_others(app: &App, ids: &[String], own: &str) -> anyhow::Result<Usage> {
    let mut spent = Usage::default();
    for id in ids.iter().filter(|id| *id != own) {
        if app.store.find_run(id).await?.is_some() {
            spent += app.store.committed(id).await?;
        }
    }
    Ok(spent)
}
