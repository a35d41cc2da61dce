//! `graphmoot experiment`: one configuration over several seeds, each an ordinary run.

use std::path::PathBuf;
use std::sync::Arc;

use graphmoot_core::dataset::Dataset;
use graphmoot_core::gmagent::{Experiment, Settings};

use super::analyze::write_files;
use super::flags::AnalysisFlags;
use super::series::Series;
use crate::cli::data::DATA_HELP;
use crate::cli::exit::ExitStatus;
use crate::cli::runs::{exit_status, stop_signal};
use crate::cli::terminal::{say, say_lines, say_table};
use crate::files::{create_folder, write_file};

const FORMAT: u32 = 1;

#[derive(clap::Args)]
pub struct Args {
    #[arg(help = DATA_HELP)]
    data: String,
    /// The folder for table.csv, figure.svg, experiment.json, and each seed's files
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// How many seeds to run, counting up from --seed
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u64).range(1..=200))]
    seeds: u64,
    #[command(flatten)]
    flags: AnalysisFlags,
}

pub async fn run(args: Args) -> anyhow::Result<ExitStatus> {
    let (app, dataset, first) = args.flags.specify(&args.data).await?;
    create_folder(&args.out)?;
    let dataset = Arc::new(Dataset { features: None, ..dataset });
    let stop = stop_signal()?;
    let seeds = (0..args.seeds).map(|offset| first.settings.seed.wrapping_add(offset));
    let runs = seeds.map(|seed| (format!("Seed {seed}"), Settings { seed, ..first.settings.clone() })).collect();
    let series = Series { app: &app, dataset, spec: &first, stop: &stop };
    let mut ids = Vec::new();
    let mut reports = Vec::new();
    let working = series.work(runs, |id, outcome| {
        reports.push(write_files(&outcome, &args.out.join(format!("seed-{}", outcome.spec.settings.seed)))?);
        ids.push(id.to_owned());
        Ok(())
    });
    let unfinished = working.await?;
    if !reports.is_empty() {
        let experiment = Experiment::of(&first.settings, &reports);
        let date = app.store.run(&ids[0]).await?.date().to_owned();
        let record =
            serde_json::json!({"format": FORMAT, "date": date, "spec": first, "runs": ids, "results": experiment});
        write_file(&args.out.join("experiment.json"), &format!("{record:#}\n"))?;
        write_file(&args.out.join("table.csv"), &experiment.csv())?;
        write_file(&args.out.join("figure.svg"), &experiment.svg(&first.dataset_name))?;
        say_lines(experiment.headline())?;
        say_table(&experiment.table())?;
        say_lines(experiment.notes())?;
        say(&format!(
            "Wrote table.csv, figure.svg, experiment.json and a folder for each seed to {}",
            args.out.display()
        ))?;
    }
    unfinished.map_or(Ok(ExitStatus::Success), |run| {
        exit_status(&run, &stop, "The same command resumes it, with a higher cap if need be.")
    })
}
