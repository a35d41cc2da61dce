//! `graphmoot predict`.

use std::path::PathBuf;

use anyhow::ensure;
use graphmoot_core::gmagent::Settings;
use graphmoot_core::import::Columns;
use graphmoot_core::wording::listed;

use super::opinions::{self, OpinionsFile};
use super::output_folder::OutputFolder;
use crate::cli::data::{ColumnFlags, DATA_HELP, remarks_on};
use crate::cli::exit::ExitStatus;
use crate::cli::terminal::{note, say, say_lines, show_progress};
use crate::context::App;
use crate::datasets;
use crate::runs::analysis::Outcome;
use crate::runs::analysis::predicting::{self, NewData};

#[derive(clap::Args)]
pub struct Args {
    /// The id of the analysis whose agents predict, as `graphmoot runs` lists it
    run: String,
    #[arg(help = DATA_HELP)]
    data: String,
    /// The folder for predictions.csv and the labelled graph, or for links missing_links.csv
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The predictions for this data of a model that the run has as the agent NAME. Repeat it for several models
    #[arg(long, value_name = "NAME=FILE")]
    opinions: Vec<OpinionsFile>,
    #[command(flatten)]
    columns: ColumnFlags,
}

pub async fn run(args: Args) -> anyhow::Result<ExitStatus> {
    let mut inputs = args.columns.files_read(&args.data);
    inputs.extend(args.opinions.iter().map(|file| file.path.clone()));
    let folder = OutputFolder::checked(&args.out, &inputs)?;
    let app = App::open().await?;
    let run = predicting::trained_run(&app, &args.run).await?;
    check_names(&args.opinions, &run.spec.settings)?;
    let data = read(&args, &run).await?;
    let predicted = predicting::predict(&app, run, data, &show_progress()).await?;
    for remark in &predicted.notes {
        note(remark);
    }
    let written = folder.write(|file| Ok(predicted.results().text_of(file)))?;
    say_lines(&predicted.summary)?;
    say(&format!("Wrote {} to {}", listed(&written), args.out.display()))?;
    Ok(ExitStatus::Success)
}

/// The vote has a weight only for the agents that the run had.
fn check_names(files: &[OpinionsFile], settings: &Settings) -> anyhow::Result<()> {
    let names: Vec<&str> = settings.outside_agents.iter().map(|agent| agent.name.as_str()).collect();
    let known = if names.is_empty() { "none".to_owned() } else { listed(&names) };
    for OpinionsFile { name, .. } in files {
        ensure!(names.contains(&name.as_str()), "the run was given no --opinions called {name:?}: it has {known}");
    }
    Ok(())
}

/// Reads the data as the run read its own, and says how.
async fn read(args: &Args, run: &Outcome) -> anyhow::Result<NewData> {
    let chosen = Columns::from(args.columns.clone());
    datasets::fetch(&args.data, &show_progress()).await?;
    let (mut dataset, summary) =
        datasets::read_as_before(&args.data, &chosen, run.spec.columns.as_ref(), &run.dataset)?;
    let mut remarks = remarks_on(&summary);
    // A file of opinions may name classes that no node of this data has.
    for class in &run.state.question.classes {
        dataset.class_descriptions.entry(class.clone()).or_default();
    }
    let opinions = opinions::read_all(&args.opinions, &dataset, run.spec.settings.task, &mut remarks)?;
    for remark in remarks {
        note(&remark);
    }
    let keeps_labels = chosen.label.is_none() && summary.columns.label.is_none_or(|name| name.is_empty());
    let opinions = args.opinions.iter().map(|file| file.name.clone()).zip(opinions).collect();
    Ok(NewData { dataset, keeps_labels, opinions })
}
