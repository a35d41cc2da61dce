//! `graphmoot experiment`: one configuration over several seeds, each an ordinary run.

use std::path::PathBuf;
use std::sync::Arc;

use graphmoot_core::gmagent::{Experiment, Settings};

use super::flags::AnalysisFlags;
use super::output_folder::OutputFolder;
use super::series::Series;
use crate::cli::data::DATA_HELP;
use crate::cli::exit::{ExitStatus, with_recovery};
use crate::cli::runs::{RECOVERY, exit_status, stop_signal};
use crate::cli::terminal::{say, say_lines, say_table};
use crate::files::{check_output_folder, write_file};

const FORMAT: u32 = 1;
const FILE_NAMES: [&str; 3] = ["experiment.json", "table.csv", "figure.svg"];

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
    check_output_folder(&args.out, FILE_NAMES)?;
    let first_seed = args.flags.method.seed;
    let seeds = (0..args.seeds).map(|offset| first_seed.wrapping_add(offset));
    let inputs = args.flags.inputs(Some(&args.data));
    let folder_of = |seed: u64| OutputFolder::checked(&args.out.join(format!("seed-{seed}")), &inputs);
    for seed in seeds.clone() {
        folder_of(seed)?;
    }
    let (app, dataset, first) = args.flags.specify(&args.data).await?;
    let dataset = Arc::new(dataset);
    let stop = stop_signal()?;
    let runs = seeds.map(|seed| (format!("Seed {seed}"), Settings { seed, ..first.settings.clone() })).collect();
    let series = Series { app: &app, dataset, spec: &first, stop: &stop };
    let mut ids = Vec::new();
    let mut reports = Vec::new();
    let working = series.work(runs, |id, outcome| {
        let report = outcome.report();
        // The graph is large, and much the same for every seed.
        let folder = folder_of(outcome.spec.settings.seed)?;
        folder.write(|file| if file.is_graph() { Ok(None) } else { outcome.text_of(file, &report) })?;
        reports.push(report.report);
        ids.push(id.to_owned());
        Ok(())
    });
    let unfinished = working.await?;
    if !reports.is_empty() {
        let experiment = Experiment::of(&first.settings, &reports);
        let date = app.store.run(&ids[0]).await?.date().to_owned();
        let record =
            serde_json::json!({"format": FORMAT, "date": date, "spec": first, "runs": ids, "results": experiment});
        let texts = [format!("{record:#}\n"), experiment.csv(), experiment.svg(&first.dataset_name)];
        for (name, text) in FILE_NAMES.into_iter().zip(texts) {
            write_file(&args.out.join(name), &text).map_err(|error| with_recovery(error, RECOVERY))?;
        }
        say_lines(experiment.headline())?;
        say_table(&experiment.table())?;
        say_lines(experiment.notes())?;
        say(&format!(
            "Wrote table.csv, figure.svg, experiment.json and a folder for each seed to {}",
            args.out.display()
        ))?;
    }
    unfinished.map_or(Ok(ExitStatus::Success), |run| exit_status(&run, &stop, "The same command resumes it."))
}
