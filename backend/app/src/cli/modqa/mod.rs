//! `graphmoot modqa`.

mod asking;
mod exchange;
mod flags;
mod grading;
mod reporting;

use std::io::{BufWriter, Write};
use std::path::PathBuf;

use graphmoot_core::wording::counted;

use super::terminal::note;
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
    Export(exchange::ExportArgs),
    /// Write prompts as OpenAI Batch files
    Batch(exchange::BatchArgs),
    /// Make a run of OpenAI Batch results, or of anyone's responses as JSON Lines
    Import(exchange::ImportArgs),
}

pub async fn run(command: Command) -> anyhow::Result<ExitStatus> {
    match command {
        Command::Generate(flags) => generate(flags),
        Command::Grade { file } => grading::grade_file(&file),
        Command::Run(args) => asking::run(args).await,
        Command::Report(args) => reporting::run(args).await,
        Command::Regrade { run } => grading::regrade(&run).await,
        Command::Export(args) => exchange::export(args).await,
        Command::Batch(args) => exchange::write_batch(args),
        Command::Import(args) => exchange::import(args).await,
    }
}

/// Standard output without its line buffering, which would search every buffer for its last line.
fn buffered_stdout() -> std::io::Result<BufWriter<std::fs::File>> {
    use std::os::fd::AsFd;
    Ok(BufWriter::with_capacity(1 << 18, std::io::stdout().as_fd().try_clone_to_owned()?.into()))
}

fn generate(flags: flags::SliceFlags) -> anyhow::Result<ExitStatus> {
    let mut out = buffered_stdout()?;
    let tally = flags.into_slice()?.write_lines(&mut out)?;
    out.flush()?;
    if tally.skipped > 0 {
        note(&format!(
            "Wrote {}, and skipped {} whose graph cannot take the operations.",
            counted(tally.items as usize, "item"),
            tally.skipped
        ));
    }
    Ok(ExitStatus::Success)
}
