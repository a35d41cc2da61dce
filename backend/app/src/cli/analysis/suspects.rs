//! `graphmoot suspects`: a run for each fold, so that every label is judged by agents that never saw it.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::ensure;
use graphmoot_core::chat::Limits;
use graphmoot_core::dataset::Task;
use graphmoot_core::gmagent::{Agent, Options, Settings, find_suspects, suspects_csv};
use graphmoot_core::wording::counted;

use super::flags::AGENTS_HELP;
use super::series::Series;
use crate::cli::data::{ColumnFlags, DATA_HELP, load};
use crate::cli::exit::{ExitStatus, with_recovery};
use crate::cli::runs::{RECOVERY, exit_status, stop_signal};
use crate::cli::terminal::{note, say};
use crate::context::App;
use crate::files::{check_output_folder, create_folder, write_file};
use crate::runs::analysis::{self, AnalysisModels};

const FILE_NAME: &str = "suspects.csv";

#[derive(clap::Args)]
pub struct Args {
    #[arg(help = DATA_HELP)]
    data: String,
    /// The folder for suspects.csv
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// List a node where the agents find another label at least this many times likelier than its own
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u32).range(1..))]
    odds: u32,
    /// How many cross-validation folds to split the labelled nodes into
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = clap::value_parser!(u8).range(2..=20))]
    folds: u8,
    /// The random seed for the folds and the training
    #[arg(long, default_value_t = 0)]
    seed: u64,
    #[arg(long, value_name = "LIST", value_delimiter = ',', help = AGENTS_HELP)]
    agents: Vec<Agent>,
    #[command(flatten)]
    columns: ColumnFlags,
}

pub async fn run(args: Args) -> anyhow::Result<ExitStatus> {
    check_output_folder(&args.out, [FILE_NAME])?;
    let (mut dataset, remarks) = load(&args.data, args.columns).await?;
    let app = App::open().await?;
    let options = Options { task: Some(Task::Node), seed: args.seed, agents: args.agents, ..Options::default() };
    let models = AnalysisModels { model: Some("none".to_owned()), summary_model: None, tape_model: None };
    let spec = analysis::specify(&app, &dataset, models, &options, Limits::default()).await?;
    let folds = args.folds.into();
    let labelled = dataset.nodes.iter().filter(|node| !node.labels.is_empty()).count();
    ensure!(
        labelled >= 2 * folds,
        "{}: {} are too few for {folds} folds",
        dataset.name,
        counted(labelled, "labelled node")
    );
    for remark in remarks {
        note(&remark);
    }

    dataset.features = None;
    let dataset = Arc::new(dataset);
    let stop = stop_signal()?;
    let runs = (0..folds).map(|fold| {
        ("A fold".to_owned(), Settings { fold: Some([fold, folds]), refits: false, ..spec.settings.clone() })
    });
    let series = Series { app: &app, dataset, spec: &spec, stop: &stop };
    let mut suspects = Vec::new();
    let mut judged = 0;
    let working = series.work(runs.collect(), |_, outcome| {
        let key = outcome.key();
        judged += key.answers.len();
        suspects.extend(find_suspects(&outcome.state, &key, args.odds.into()));
        Ok(())
    });
    if let Some(run) = working.await? {
        return exit_status(&run, &stop, "The same command resumes it.");
    }
    suspects.sort_by(|a, b| b.odds.total_cmp(&a.odds));
    let path = args.out.join(FILE_NAME);
    let written = create_folder(&args.out).and_then(|()| write_file(&path, &suspects_csv(&series.dataset, &suspects)));
    written.map_err(|error| with_recovery(error, RECOVERY))?;
    say(&format!(
        "Wrote {} of {} to {}, the likeliest mistakes first.",
        suspects.len(),
        counted(judged, "labelled node"),
        path.display()
    ))?;
    Ok(ExitStatus::Success)
}
