//! `graphmoot runs`: lists, renames and deletes runs.

use std::io::Write;

use graphmoot_core::api::{Rename, Run, RunFilter, RunKind, RunStatus};

use super::exit::ExitStatus;
use super::names::one_of;
use super::terminal::{note, say_table};
use crate::context::App;
use crate::runs::benchmark::recordings;
use crate::runs::managing;

const COLUMNS: [&str; 8] = ["run", "date", "status", "what", "model", "progress", "cost", "name"];

#[derive(clap::Args)]
#[command(args_conflicts_with_subcommands = true)]
pub struct Args {
    #[command(subcommand)]
    command: Option<Command>,
    /// Print the runs as a JSON array, as GET /api/runs gives them
    #[arg(long)]
    json: bool,
    /// Only the runs that have all these words in their name, description, model, date or id
    #[arg(long, value_name = "WORDS")]
    search: Option<String>,
    /// Only the runs of this kind
    #[arg(long, value_parser = one_of::<RunKind>())]
    kind: Option<RunKind>,
    /// Only the runs with this status
    #[arg(long, value_parser = one_of::<RunStatus>())]
    status: Option<RunStatus>,
    /// Only the runs of this model, or with `none` the analyses that use only GNNs
    #[arg(long, value_name = "SPEC")]
    model: Option<String>,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Give a run a name, which the pages show and searches find
    Rename {
        /// The run's id
        run: String,
        /// The new name. An empty one removes the name
        name: String,
    },
    /// Delete runs for good, with all that only they use
    Delete {
        /// The runs' ids
        #[arg(required = true, value_name = "RUN")]
        runs: Vec<String>,
    },
}

pub async fn run(Args { command, json, search, kind, status, model }: Args) -> anyhow::Result<ExitStatus> {
    let app = App::open().await?;
    recordings::install_all(&app).await?;
    match command {
        None => list(&app, &RunFilter { search, kind, status, model }, json).await,
        Some(Command::Rename { run, name }) => rename(&app, &run, name).await,
        Some(Command::Delete { runs }) => Ok(delete(&app, &runs).await),
    }
}

async fn list(app: &App, filter: &RunFilter, as_json: bool) -> anyhow::Result<ExitStatus> {
    let mut runs = app.store.runs().await?;
    runs.retain(|run| filter.matches(run));
    if as_json {
        writeln!(std::io::stdout(), "{}", serde_json::to_string_pretty(&runs)?)?;
    } else {
        let mut table = vec![COLUMNS.map(str::to_owned).to_vec()];
        table.extend(runs.iter().map(row));
        say_table(&table)?;
    }
    Ok(ExitStatus::Success)
}

fn row(run: &Run) -> Vec<String> {
    let progress: Vec<String> = run.unfinished_progress().into_iter().chain(run.failures_in_words()).collect();
    vec![
        run.id.clone(),
        run.date().to_owned(),
        run.status.to_string(),
        run.description(),
        run.spec.model().unwrap_or(RunFilter::NO_MODEL).to_owned(),
        progress.join(", "),
        run.cost_in_words().unwrap_or_default(),
        run.name.clone().unwrap_or_default(),
    ]
}

async fn rename(app: &App, id: &str, name: String) -> anyhow::Result<ExitStatus> {
    match managing::rename(app, id, &Rename { name }).await?.name {
        Some(name) => note(&format!("The run {id} is now called \"{name}\".")),
        None => note(&format!("The run {id} now has no name.")),
    }
    Ok(ExitStatus::Success)
}

/// Goes on past a run that cannot be deleted.
async fn delete(app: &App, ids: &[String]) -> ExitStatus {
    let mut status = ExitStatus::Success;
    for id in ids {
        match managing::delete(app, id).await {
            Ok(run) => note(&format!("Deleted the run {id} ({}).", run.title())),
            Err(error) => {
                note(&format!("error: {error:#}"));
                status = ExitStatus::Failure;
            }
        }
    }
    status
}
