//! `graphmoot analyze`.

use std::path::PathBuf;
use std::sync::Arc;

use graphmoot_core::api::{Run, RunSpec, RunStatus};
use graphmoot_core::dataset::Dataset;
use graphmoot_core::gmagent::{AnalysisSpec, Report, link_tables};
use graphmoot_core::study::Naming;
use graphmoot_core::wording::{counted, listed};
use tokio_util::sync::CancellationToken;

use super::flags::AnalysisFlags;
use super::output_folder::OutputFolder;
use super::watcher::Watcher;
use crate::cli::data::DATA_HELP;
use crate::cli::exit::{ExitStatus, with_recovery};
use crate::cli::runs::{exit_status, note_dropped_caps, stop_signal};
use crate::cli::terminal::{note, say, say_lines, say_table, say_tables};
use crate::context::App;
use crate::runs::analysis::{self, Outcome};
use crate::runs::managing::price_on_resuming;
use crate::worker::execute_in_foreground;

const MAX_PRINTED_PAIRS: usize = 10;

#[derive(clap::Args)]
pub struct Args {
    #[arg(required_unless_present = "resume", help = DATA_HELP)]
    data: Option<String>,
    /// The folder for predictions.csv, the labelled graph, report.json and the other results
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Resume a stored run, and write its files. Its caps, --max-conflicts and --max-minutes may be raised
    #[arg(long, value_name = "RUN", conflicts_with_all = ["data", "MethodFlags", "SamplingFlags", "ColumnFlags"])]
    resume: Option<String>,
    /// Start a separate run with the same settings: each index has its own. Repeating a command otherwise resumes
    /// its run
    #[arg(long, value_name = "INDEX", default_value_t = 0, conflicts_with = "resume")]
    repeat: u32,
    #[command(flatten)]
    flags: AnalysisFlags,
}

/// The run that the command is to work on, which may be stored already.
struct Chosen {
    app: App,
    dataset: Dataset,
    id: String,
    spec: AnalysisSpec,
}

pub async fn run(args: Args) -> anyhow::Result<ExitStatus> {
    let folder = OutputFolder::checked(&args.out, &args.flags.inputs(args.data.as_deref()))?;
    let Chosen { app, dataset, id, spec } = match &args.data {
        Some(data) => choose_by_settings(data, args.flags, args.repeat).await?,
        None => choose_by_id(args.resume.unwrap_or_default(), &args.flags).await?,
    };
    let stop = stop_signal()?;
    let run = work_on(&app, id, spec, dataset, &stop).await?;
    let resume = format!("graphmoot analyze --resume {} --out", run.id);
    let recovery = format!("The run is stored. To write its files to any folder: {resume} DIR");
    match Outcome::of(&app, &run.id).await {
        Ok(outcome) => {
            let report = outcome.report();
            let writing = folder.write(|file| outcome.text_of(file, &report));
            let written = writing.map_err(|error| with_recovery(error, &recovery))?;
            say_report(&report.report, &outcome)?;
            say_not_debated(&outcome)?;
            say_tables(&outcome.settled(Naming::Titles))?;
            say(&format!("Wrote {} of run {} to {}", listed(&written), run.id, args.out.display()))?;
        }
        Err(error) if run.status == RunStatus::Finished => return Err(with_recovery(error, &recovery)),
        // It ended before it had predictions, and its status says why.
        Err(_) => {}
    }
    exit_status(&run, &stop, &format!("To go on, repeat the command, or run: {resume} {}", args.out.display()))
}

/// The same settings on the same data are the same run, so repeating a command resumes it.
async fn choose_by_settings(data: &str, flags: AnalysisFlags, repeat: u32) -> anyhow::Result<Chosen> {
    let (app, dataset, mut spec) = flags.specify(data).await?;
    let id = analysis::resumable_run_id(&app, &spec, repeat).await?;
    if let Some(run) = app.store.find_run(&id).await?
        && let RunSpec::Analysis(stored) = &run.spec
    {
        // `--resume` may have raised its budgets since.
        spec.settings = stored.settings.clone();
        spec.columns.clone_from(&stored.columns);
        spec.limits.price = price_on_resuming(&run, spec.limits.price);
    }
    Ok(Chosen { app, dataset, id, spec })
}

async fn choose_by_id(id: String, flags: &AnalysisFlags) -> anyhow::Result<Chosen> {
    let app = App::open().await?;
    let (_, mut spec) = analysis::find(&app, &id).await?;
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
    Ok(Chosen { app, dataset, id, spec })
}

/// A run that has finished as specified is left alone, so its files can be written without its models.
async fn work_on(
    app: &App,
    id: String,
    spec: AnalysisSpec,
    dataset: Dataset,
    stop: &CancellationToken,
) -> anyhow::Result<Run> {
    let opening = match app.store.find_run(&id).await? {
        Some(run) if run.status == RunStatus::Finished && run.spec == RunSpec::Analysis(spec.clone()) => {
            note(&format!(
                "Run {id} has finished already. For a new run with the same settings, add --repeat 1, or a higher number."
            ));
            return Ok(run);
        }
        Some(_) => format!("Resuming run {id}"),
        None => format!("Starting run {id}"),
    };
    let dataset = Arc::new(dataset);
    let watcher = Watcher::new(&spec.settings, dataset.clone(), opening);
    let request = analysis::create(app, spec, &dataset, Some(id)).await?;
    drop(dataset);
    note_dropped_caps(app, &request).await?;
    execute_in_foreground(app, request, stop, watcher).await
}

fn say_report(report: &Report, outcome: &Outcome) -> std::io::Result<()> {
    let settings = &outcome.spec.settings;
    say_tables(&link_tables(&outcome.state, &outcome.dataset, MAX_PRINTED_PAIRS))?;
    if let Some(test) = report.link_test {
        say("## The test")?;
        say_lines(test.sentences())?;
    }
    if !settings.single_llm {
        say_lines(report.headline())?;
    }
    if report.scores.is_empty() {
        say(&report.no_scores_sentence())?
    } else {
        say_table(&report.table(settings))?
    }
    say_lines(report.hard_nodes_sentence(settings))?;
    say_lines(report.findings())?;
    say_lines(report.budget_sentence())?;
    say_lines(report.calibration_sentence())?;
    say(&format!("{} in doubt, and {} debated.", counted(report.in_doubt, "case"), counted(report.debated, "case")))
}

fn say_not_debated(outcome: &Outcome) -> std::io::Result<()> {
    for group in outcome.not_debated() {
        say(&format!("Not debated: {}, because {}.", counted(group.cases.len(), "case"), group.because))?;
    }
    Ok(())
}
