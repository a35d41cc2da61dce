//! The subcommands of `graphmoot modqa`.

use std::path::PathBuf;

use super::{asking, batch, exporting, flags, generating, grading, importing, regrading, reporting};
use crate::cli::exit::ExitStatus;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Write benchmark items as JSON Lines. With no filter, write the paper's 468,750 items
    Generate(flags::SliceFlags),
    /// Grade a file of items with responses, and write one verdict for each line
    Grade {
        /// The JSON Lines file to grade, or - for standard input
        file: PathBuf,
    },
    /// Run the benchmark on a model, and print the run's id. Repeat the command to resume the run
    Run(asking::Args),
    /// Report on one benchmark run, or compare several, in tables and figures
    Report(reporting::Args),
    /// Grade a run's stored responses again, and optionally have a second model restate the unreadable ones
    Regrade(regrading::Args),
    /// Write a run's items with their responses and verdicts as JSON Lines
    Export(exporting::Args),
    /// Write prompts as OpenAI Batch files
    Batch(batch::Args),
    /// Import OpenAI Batch results, or other responses in JSON Lines, as a benchmark run
    Import(importing::Args),
}

pub async fn run(command: Command) -> anyhow::Result<ExitStatus> {
    match command {
        Command::Generate(flags) => generating::run(flags),
        Command::Grade { file } => grading::grade_file(&file),
        Command::Run(args) => asking::run(args).await,
        Command::Report(args) => reporting::run(args).await,
        Command::Regrade(args) => regrading::run(args).await,
        Command::Export(args) => exporting::run(args).await,
        Command::Batch(args) => batch::run(args),
        Command::Import(args) => importing::run(args).await,
    }
}
