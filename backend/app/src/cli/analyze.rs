//! `graphmoot analyze`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Context, bail};
use graphmoot_core::api::{Progress, RunSpec, RunStatus};
use graphmoot_core::dataset::Dataset;
use graphmoot_core::panel::{AnalysisState, Event, Preset, Report, Settings, Speaker};
use graphmoot_core::wording::{counted, duration, percent};

use super::one_of;
use super::runs::{exit_code, stop_signal};
use super::terminal::{Meter, note, say, say_table};
use crate::app::App;
use crate::runs::analysis::{self, Outcome};
use crate::runs::{Observer, Order, work_on};

#[derive(clap::Args)]
pub struct Args {
    /// A data set's name (debian, cora), a graph file, or a folder with nodes.csv and edges.csv
    #[arg(required_unless_present = "resume")]
    data: Option<String>,
    /// The folder for predictions.csv, report.json and transcripts.jsonl
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// What to predict
    #[arg(long, default_value = "node", value_parser = ["node"])]
    task: String,
    /// The experts' model as provider/model, or `none` to leave conflicts to the GNN vote [default: a local model]
    #[arg(long, value_name = "SPEC")]
    model: Option<String>,
    /// The summary agent's model [default: the experts']
    #[arg(long, value_name = "SPEC")]
    summary_model: Option<String>,
    /// `paper` debates on when the experts already agree
    #[arg(long, default_value = "default", value_parser = one_of(Preset::ALL))]
    preset: Preset,
    /// Fixes the split, the training and the random walks
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Debate only this many conflicts, the closest votes first
    #[arg(long, value_name = "N")]
    max_conflicts: Option<usize>,
    /// The longest reply, reasoning included [default: 1024]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    max_tokens: Option<u32>,
    /// Go on with a stored run, and write its files
    #[arg(long, value_name = "RUN", conflicts_with_all = ["data", "model", "summary_model", "preset", "seed", "max_tokens"])]
    resume: Option<String>,
}

pub async fn run(args: Args) -> anyhow::Result<ExitCode> {
    let loaded = args.data.as_deref().map(crate::datasets::load).transpose()?;
    let app = App::open(&[]).await?;
    // Before the work, so that it is not done for a folder that cannot be written.
    std::fs::create_dir_all(&args.out).with_context(|| format!("cannot create {}", args.out.display()))?;
    let (dataset, order) = match loaded {
        Some((dataset, import_report)) => {
            import_report.remarks().iter().for_each(|remark| note(remark));
            let preset = Settings::new(args.preset, args.seed);
            let settings = Settings {
                max_conflicts: args.max_conflicts,
                max_tokens: args.max_tokens.unwrap_or(preset.max_tokens),
                ..preset
            };
            let order = analysis::create(&app, &dataset, args.model, args.summary_model, settings).await?;
            (dataset, order)
        }
        None => resumed(&app, &args.resume.unwrap_or_default(), args.max_conflicts).await?,
    };
    let RunSpec::Analysis(spec) = &order.spec else { bail!("the run {} is not an analysis", order.run) };
    let watcher = Arc::new(Watcher { meter: Meter::new(), settings: spec.settings.clone(), dataset });
    let stop = stop_signal()?;
    let run = work_on(&app, order, &stop, watcher).await?;
    let how_to_resume = format!("To go on: graphmoot analyze --resume {} --out {}", run.id, args.out.display());
    match Outcome::of(&app, &run.id).await {
        Ok(outcome) => {
            write_files(&outcome, &args.out)?;
            say_report(&outcome.report().report)?;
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

async fn resumed(app: &App, run: &str, max_conflicts: Option<usize>) -> anyhow::Result<(Dataset, Order)> {
    let RunSpec::Analysis(mut spec) = app.store.run(run).await?.spec else { bail!("the run {run} is not an analysis") };
    // The agenda may grow, but debates that were held stay on it.
    spec.settings.max_conflicts = spec.settings.max_conflicts.map(|before| before.max(max_conflicts.unwrap_or(0)));
    let dataset = app.store.dataset(&spec.dataset_id).await?.0;
    Ok((dataset, Order { run: run.to_owned(), spec: RunSpec::Analysis(spec), retry_failed: false }))
}

fn write_files(outcome: &Outcome, folder: &Path) -> anyhow::Result<()> {
    let files = [
        ("predictions.csv", outcome.state.predictions_csv(&outcome.dataset)),
        ("report.json", serde_json::to_string_pretty(&outcome.report())? + "\n"),
        ("transcripts.jsonl", outcome.transcripts()),
    ];
    files.into_iter().try_for_each(|(name, text)| super::write_file(&folder.join(name), &text))
}

fn say_report(report: &Report) -> std::io::Result<()> {
    let rows = report
        .ordered_scores()
        .map(|(name, scores)| vec![name.to_owned(), percent(scores.micro_f1), percent(scores.macro_f1)]);
    let header = vec![
        counted(*report.splits.get("test").unwrap_or(&0), "test node"),
        "Micro-F1".to_owned(),
        "Macro-F1".to_owned(),
    ];
    match report.scores.is_empty() {
        true => say("There are no test nodes, so there are no scores.")?,
        false => say_table(&[header].into_iter().chain(rows).collect::<Vec<_>>())?,
    }
    let (fixed, broken) = (report.fixed.len(), report.broken.len());
    say(&format!(
        "{}, {} debated: the panel fixed {fixed} and broke {broken}.",
        counted(report.conflicts, "conflict"),
        report.debated
    ))
}

struct Watcher {
    meter: Meter,
    settings: Settings,
    dataset: Dataset,
}

impl Observer for Watcher {
    fn progress(&self, progress: &Progress) {
        self.meter.show(progress);
    }

    fn event(&self, event: &Event, state: &AnalysisState) {
        match event {
            Event::Spoke { node, round, speaker, .. } => {
                let Some(round) = state.debates.get(node).and_then(|debate| debate.rounds.get(*round)) else { return };
                let (name, turn) = match *speaker {
                    Speaker::Expert(expert) => (self.settings.experts[expert].name.as_str(), &round.experts[expert]),
                    Speaker::Summary => ("Summary", &round.summary),
                };
                self.meter.show_words(name, turn.attempts.last().map_or("", |attempt| &attempt.text));
            }
            Event::Decided { node, decision, seconds } => self.meter.note(&format!(
                "{}: the GNN vote was {}; the panel says {} after {} ({})",
                self.dataset.nodes[node.index()].id,
                state.class_name(state.gnns.vote(*node).0),
                state.class_name(decision.class),
                counted(decision.entropies.len(), "round"),
                duration(*seconds),
            )),
            _ => {}
        }
    }
}
