//! `graphmoot analyze`.

use std::path::{Path, PathBuf};

use graphmoot_core::api::RunStatus;
use graphmoot_core::dataset::Dataset;
use graphmoot_core::gmagent::{AnalysisSpec, Report, Settings};
use graphmoot_core::wording::counted;

use super::flags::AnalysisFlags;
use super::watcher::Watcher;
use crate::cli::data::DATA_HELP;
use crate::cli::exit::ExitStatus;
use crate::cli::runs::{exit_status, stop_signal};
use crate::cli::terminal::{note, say, say_lines, say_table, say_tables};
use crate::context::App;
use crate::files::{create_folder, write_file};
use crate::runs::analysis::{self, Outcome};
use crate::worker::execute_in_foreground;

#[derive(clap::Args)]
pub struct Args {
    #[arg(required_unless_present = "resume", help = DATA_HELP)]
    data: Option<String>,
    /// The folder for predictions.csv, report.json, transcripts.jsonl and two plots
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Resume a stored run, and write its files. Its caps, --max-conflicts and --max-minutes may be raised
    #[arg(long, value_name = "RUN", conflicts_with_all = ["data", "MethodFlags", "SamplingFlags", "ColumnFlags"])]
    resume: Option<String>,
    #[command(flatten)]
    flags: AnalysisFlags,
}

pub async fn run(args: Args) -> anyhow::Result<ExitStatus> {
    let (app, dataset, spec) = match &args.data {
        Some(data) => args.flags.specify(data).await?,
        None => resumed(args.resume.as_deref().unwrap_or_default(), &args.flags).await?,
    };
    // Before the work, so that it is not done for a folder that cannot be written.
    create_folder(&args.out)?;
    let watcher = Watcher::new(&spec.settings, Dataset { features: None, ..dataset }.into());
    let stop = stop_signal()?;
    let request = analysis::create(&app, spec, args.resume).await?;
    let run = execute_in_foreground(&app, request, &stop, watcher).await?;
    let how_to_resume = format!("To go on: graphmoot analyze --resume {} --out {}", run.id, args.out.display());
    match Outcome::of(&app, &run.id).await {
        Ok(outcome) => {
            say_report(&write_files(&outcome, &args.out)?, &outcome.spec.settings)?;
            say_tables(&outcome.settled)?;
            say(&format!(
                "Wrote predictions.csv, report.json, transcripts.jsonl, budget.svg and reliability.svg of run {} to {}",
                run.id,
                args.out.display()
            ))?;
            if run.status == RunStatus::Failed {
                note(&how_to_resume);
            }
        }
        Err(error) if run.status == RunStatus::Finished => return Err(error),
        Err(_) => {}
    }
    exit_status(&run, &stop, &how_to_resume)
}

async fn resumed(run: &str, flags: &AnalysisFlags) -> anyhow::Result<(App, Dataset, AnalysisSpec)> {
    let app = App::open().await?;
    let (_, mut spec) = analysis::find(&app, run).await?;
    // The agenda may grow, but debates that were held stay on it.
    let settings = &mut spec.settings;
    if settings.max_conflicts.is_some() || settings.routes_by_risk {
        settings.max_conflicts = settings.max_conflicts.max(flags.max_conflicts);
    }
    settings.max_minutes = flags.max_minutes.or(settings.max_minutes);
    let dataset = app.store.dataset(&spec.dataset_id).await?;
    let limits = flags.limits.over(&spec.limits);
    spec.settings.check_amounts()?;
    let spec = analysis::with_limits(&app, spec, limits)?;
    Ok((app, dataset, spec))
}

pub(super) fn write_files(outcome: &Outcome, folder: &Path) -> anyhow::Result<Report> {
    create_folder(folder)?;
    let (report, files) = outcome.files()?;
    for (name, text) in files {
        write_file(&folder.join(name), &text)?;
    }
    Ok(report)
}

fn say_report(report: &Report, settings: &Settings) -> std::io::Result<()> {
    if !settings.single_llm {
        say_lines(report.headline())?;
    }
    if report.scores.is_empty() {
        say(&format!("There are no test {}s, so there are no scores.", report.target.case_noun()))?
    } else {
        say_table(&report.table(settings))?
    }
    say_lines(report.findings())?;
    say_lines(report.budget_sentence())?;
    say_lines(report.calibration_sentence())?;
    say(&format!("{}, and {} debated.", counted(report.conflicts, "conflict"), counted(report.debated, "case")))
}
