//! The subcommands of `graphmoot modqa`.

use std::path::PathBuf;

use super::{asking, batch, exporting, flags, generating, grading, importing, reporting};
use crate::cli::exit::ExitStatus;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Write items as JSON Lines; with no filter, the paper's 468,750
    Generate(flags::SliceFlags),
    /// Write a verdict for each line of a file of items with responses
    Grade {
        /// JSON Lines, or - for standard input
        file: PathBuf,
    },
    /// Ask a model, and print the run's id. The same command again resumes the run
    Run(asking::Args),
    /// Tables and figures for one run, or several compared
    Report(reporting::Args),
    /// Grade a run's stored responses again, asking no model
    Regrade { run: String },
    /// Write a run's items with their responses and verdicts as JSON Lines
    Export(exporting::Args),
    /// Write prompts as OpenAI Batch files
    Batch(batch::Args),
    /// Make a run of OpenAI Batch results, or of anyone's responses as JSON Lines
    Import(importing::Args),
}

pub async fn run(command: Command) -> anyhow::Result<ExitStatus> {
    match command {
        Command::Generate(flags) => generating::run(flags),
        Command::Grade { file } => grading::grade_file(&file),
        Command::Run(args) => asking::run(args).await,
        Command::Report(args) => reporting::run(args).await,
        Command::Regrade { run } => grading::regrade(&run).await,
        Command::Export(args) => exporting::run(args).await,
        Command::Batch(args) => batch::run(args),
        Command::Import(args) => importing::run(args).await,
    }
}
