//! `graphmoot analyze`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, bail};
use graphmoot_core::api::{AnalysisSpec, RunSpec, RunStatus};
use graphmoot_core::dataset::Dataset;
use graphmoot_core::wording::counted;

use super::flags::AnalysisFlags;
use super::watcher::Watcher;
use crate::app::App;
use crate::cli::data::DATA_HELP;
use crate::cli::runs::{exit_code, stop_signal};
use crate::cli::terminal::{note, say, say_table};
use crate::cli::write_file;
use crate::runs::analysis::{self, Outcome};
use crate::runs::work_on;

#[derive(clap::Args)]
pub struct Args {
    #[arg(required_unless_present = "resume", help = DATA_HELP)]
    data: Option<String>,
    /// The folder for predictions.csv, report.json and transcripts.jsonl
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Go on with a stored run, and write its files; its caps and --max-conflicts may be raised
    #[arg(long, value_name = "RUN", conflicts_with_all = ["data", "MethodFlags", "ColumnFlags"])]
    resume: Option<String>,
    #[command(flatten)]
    flags: AnalysisFlags,
}

pub async fn run(args: Args) -> anyhow::Result<ExitCode> {
    let (app, dataset, spec) = match &args.data {
        Some(data) => args.flags.specify(data).await?,
        None => resumed(args.resume.as_deref().unwrap_or_default(), &args.flags).await?,
    };
    // Before the work, so that it is not done for a folder that cannot be written.
    std::fs::create_dir_all(&args.out).with_context(|| format!("cannot create {}", args.out.display()))?;
    let watcher = Watcher::new(&spec.settings, Dataset { features: None, ..dataset }.into());
    let stop = stop_signal()?;
    let run = work_on(&app, analysis::create(&app, spec, args.resume).await?, &stop, watcher).await?;
    let how_to_resume = format!("To go on: graphmoot analyze --resume {} --out {}", run.id, args.out.display());
    match Outcome::of(&app, &run.id).await {
        Ok(outcome) => {
            write_files(&outcome, &args.out)?;
            say_report(&outcome)?;
            say(&format!(
                "Wrote predictions.csv, report.json and transcripts.jsonl of run {} to {}",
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
    exit_code(&run, &stop, &how_to_resume)
}

async fn resumed(run: &str, flags: &AnalysisFlags) -> anyhow::Result<(App, Dataset, AnalysisSpec)> {
    let app = App::open(&[]).await?;
    let RunSpec::Analysis(mut spec) = app.store.run(run).await?.spec else { bail!("the run {run} is not an analysis") };
    // The agenda may grow, but debates that were held stay on it.
    spec.settings.max_conflicts =
        spec.settings.max_conflicts.map(|before| before.max(flags.max_conflicts.unwrap_or(0)));
    let (dataset, limits) = (app.store.dataset(&spec.dataset_id).await?.0, flags.limits.over(&spec.limits));
    let spec = analysis::with_limits(&app, spec, limits)?;
    Ok((app, dataset, spec))
}

pub(super) fn write_files(outcome: &Outcome, folder: &Path) -> anyhow::Result<()> {
    std::fs::create_dir_all(folder).with_context(|| format!("cannot create {}", folder.display()))?;
    let files = [
        ("predictions.csv", outcome.state.predictions_csv(&outcome.dataset)),
        ("report.json", serde_json::to_string_pretty(&outcome.report())? + "\n"),
        ("transcripts.jsonl", outcome.transcripts()),
    ];
    files.into_iter().try_for_each(|(name, text)| write_file(&folder.join(name), &text))
}

fn say_report(outcome: &Outcome) -> std::io::Result<()> {
    let (report, settings) = (outcome.report().report, &outcome.spec.settings);
    match report.scores.is_empty() {
        true => say(&format!("There are no test {}s, so there are no scores.", report.target.case_noun()))?,
        false => say_table(&report.table(settings))?,
    }
    report.findings().iter().try_for_each(|finding| say(finding))?;
    if settings.single_llm {
        return Ok(());
    }
    let (debated, fixed, broken) = (report.debated, report.fixed.len(), report.broken.len());
    say(&format!(
        "{}, {debated} debated: the panel fixed {fixed} and broke {broken}.",
        counted(report.conflicts, "conflict")
    ))
}
