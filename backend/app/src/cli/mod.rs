//! The command line. Results go to standard output; progress, notes and errors to standard error.

mod backup;
mod data;
mod doctor;
mod exit;
mod gmagent;
mod limit_flags;
mod logging;
mod modqa;
mod password;
mod runs;
mod serve;
mod study;
mod terminal;
mod tuning;

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{CommandFactory, Parser, Subcommand};

use exit::{ExitStatus, exit};

/// A workbench for seeing how models reason about graphs.
#[derive(Parser)]
#[command(name = "graphmoot", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Serve the pages and the API
    Serve(serve::Args),
    /// Work on the runs that servers queue in the same database
    Worker(serve::WorkFlags),
    /// Label a graph's nodes or predict its links with GNNs, and have LLM experts debate the doubtful cases (GMAgent)
    Analyze(Box<gmagent::analyze::Args>),
    /// Repeat an analysis over seeds, and print means, deviations and a Wilcoxon test
    Experiment(Box<gmagent::experiment::Args>),
    /// List the nodes whose label the agents confidently contradict, for a person to review
    Suspects(Box<gmagent::suspects::Args>),
    /// Make instructions to tune a model on, from a graph's training cases or from GraphModQA items
    Corpus(Box<tuning::corpus::Args>),
    /// Train a LoRA adapter on a corpus
    Tune(Box<tuning::tune::Args>),
    /// Generate, run, grade and report the graph-editing benchmark (GraphModQA)
    #[command(subcommand)]
    Modqa(Box<modqa::Command>),
    /// Have a crowd label a run's mistakes
    #[command(subcommand)]
    Study(study::Command),
    /// Set the password with which the owner signs in, from the terminal or standard input
    Password,
    /// Look at graph data
    #[command(subcommand)]
    Data(Box<data::Command>),
    /// List the stored runs
    Runs,
    /// Write a GMAgent run to standard output, as one file that the pages open with no server
    Export { run: String },
    /// Check the device, libtorch, the database and each configured model
    Doctor(doctor::Args),
    /// Write the whole database to one file, also while it is in use
    Backup { file: PathBuf },
    /// Fill a new database, of either kind, from a backup
    Restore { file: PathBuf },
    /// Print a shell's completions
    Completions { shell: clap_complete::Shell },
}

pub fn main() -> ! {
    let command = Cli::parse().command;
    logging::start();
    let result = tokio::runtime::Runtime::new().map_err(anyhow::Error::from).and_then(|runtime| {
        let result = runtime.block_on(run(command));
        // Computation that nobody awaits any more must not hold up the exit.
        runtime.shutdown_background();
        result
    });
    let status = match result {
        Ok(status) => status,
        // The reader has seen enough, as with `| head`.
        Err(error)
            if error
                .downcast_ref()
                .is_some_and(|error: &std::io::Error| error.kind() == std::io::ErrorKind::BrokenPipe) =>
        {
            ExitStatus::Success
        }
        Err(error) => {
            terminal::note(&format!("error: {error:#}"));
            ExitStatus::Failure
        }
    };
    exit(status)
}

async fn run(command: Command) -> anyhow::Result<ExitStatus> {
    // Past a limit on the size of files a write then fails, as on a full disk, and the process lives.
    const SIGXFSZ: i32 = 25;
    let _handled = tokio::signal::unix::signal(SIGXFSZ.into())?;
    match command {
        Command::Worker(flags) => serve::work(flags).await,
        Command::Backup { file } => backup::back_up(&file).await,
        Command::Restore { file } => backup::restore(&file).await,
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "graphmoot", &mut script);
            Ok(std::io::Write::write_all(&mut std::io::stdout(), &script).map(|()| ExitStatus::Success)?)
        }
        Command::Serve(args) => serve::run(args).await,
        Command::Analyze(args) => gmagent::analyze::run(*args).await,
        Command::Experiment(args) => gmagent::experiment::run(*args).await,
        Command::Suspects(args) => gmagent::suspects::run(*args).await,
        Command::Corpus(args) => tuning::corpus::run(*args).await,
        Command::Tune(args) => tuning::tune::run(*args).await,
        Command::Modqa(command) => modqa::run(*command).await,
        Command::Data(command) => data::run(*command).await,
        Command::Study(command) => study::run(command).await,
        Command::Password => password::run().await,
        Command::Runs => runs::list().await,
        Command::Export { run } => runs::export(&run).await,
        Command::Doctor(args) => doctor::run(args).await,
    }
}

/// Parses one of `all` by its name, and lists the names in the help.
fn one_of<T>(all: &'static [T]) -> impl TypedValueParser<Value = T>
where
    T: graphmoot_core::names::Named + Send + Sync,
{
    PossibleValuesParser::new(all.iter().map(|value| value.name())).try_map(|name| T::from_name(&name))
}

fn create_folder(path: &std::path::Path) -> anyhow::Result<()> {
    std::fs::create_dir_all(path).map_err(|error| anyhow::anyhow!("cannot create {}: {error}", path.display()))
}

fn write_file(path: &std::path::Path, text: &str) -> anyhow::Result<()> {
    std::fs::write(path, text).map_err(|error| anyhow::anyhow!("cannot write {}: {error}", path.display()))
}
