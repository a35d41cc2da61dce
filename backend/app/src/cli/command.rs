//! The commands, and how their results become the exit status.

use std::io::Write;
use std::path::PathBuf;

use clap::{CommandFactory, Parser, Subcommand};

use super::exit::{ExitStatus, exit};
use super::{
    analysis, backup, data, doctor, logging, modqa, password, reproduce, run_list, runs, serve, study, terminal, tuning,
};
use crate::models::torch;

/// A workbench for seeing how models reason about graphs.
#[derive(Parser)]
#[command(name = "graphmoot", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Where GNNs and local models run: auto, cpu, cuda or cuda:N. With auto, a GPU is used if one works [default:
    /// GRAPHMOOT_DEVICE, or else auto]
    #[arg(long, global = true, help_heading = "Hardware")]
    device: Option<String>,
}

#[derive(Subcommand)]
enum Command {
    /// Serve the web app and its API
    Serve(serve::Args),
    /// Start a worker process, which executes the runs that servers queue in the same database
    Worker(serve::WorkFlags),
    /// Label a graph's nodes or predict its links with GNNs, and have LLM experts debate the doubtful cases (GMAgent)
    Analyze(Box<analysis::analyze::Args>),
    /// Apply an analysis's trained agents to a grown or a different graph, with no training and no LLM
    Predict(Box<analysis::predict::Args>),
    /// Repeat an analysis with several seeds, and print means, standard deviations and a Wilcoxon test
    Experiment(Box<analysis::experiment::Args>),
    /// List the nodes whose label the agents confidently contradict, for a person to review
    Suspects(Box<analysis::suspects::Args>),
    /// Build an instruction-tuning corpus from a graph's training cases or from GraphModQA items
    Corpus(Box<tuning::corpus::Args>),
    /// Train a LoRA adapter on a corpus
    Tune(Box<tuning::tune::Args>),
    /// Generate, run, grade and report the graph-editing benchmark (GraphModQA)
    #[command(subcommand)]
    Modqa(Box<modqa::Command>),
    /// Run a paper's experiments, and write a report with our results beside the paper's
    #[command(subcommand)]
    Reproduce(Box<reproduce::Command>),
    /// Create and manage studies, in which people label a run's responses or debates
    #[command(subcommand)]
    Study(study::Command),
    /// Set the owner's sign-in password, read from the terminal or standard input
    Password,
    /// Inspect graph data
    #[command(subcommand)]
    Data(Box<data::Command>),
    /// List, rename and delete the stored runs
    Runs(run_list::Args),
    /// Write an analysis to standard output, as one file that the web app can open without a server
    Export {
        /// The id of the analysis, as `graphmoot runs` lists it
        run: String,
    },
    /// Check the device, libtorch, the database and each configured model
    Doctor(doctor::Args),
    /// Back up the whole database to one file, even while it is in use
    Backup {
        /// The backup file to write
        file: PathBuf,
    },
    /// Restore a backup into a new SQLite or Postgres database
    Restore {
        /// A file that `graphmoot backup` wrote
        file: PathBuf,
    },
    /// Print a tab-completion script for a shell
    Completions {
        /// The shell to print the script for
        shell: clap_complete::Shell,
    },
}

impl Command {
    /// Other commands may never run a model, so they learn of a faulty device only if they do.
    fn needs_device(&self) -> bool {
        use Command::{Analyze, Experiment, Predict, Reproduce, Serve, Suspects, Tune, Worker};
        matches!(
            self,
            Serve(_) | Worker(_) | Analyze(_) | Predict(_) | Experiment(_) | Reproduce(_) | Suspects(_) | Tune(_)
        )
    }
}

pub fn main() -> ! {
    let cli = Cli::parse();
    logging::start();
    let status = match run_to_the_end(cli) {
        Ok(status) => status,
        // The reader has seen enough, as with `| head`.
        Err(error) if is_broken_pipe(&error) => ExitStatus::Success,
        Err(error) => {
            terminal::note(&format!("error: {error:#}"));
            ExitStatus::Failure
        }
    };
    exit(status)
}

fn is_broken_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<std::io::Error>().is_some_and(|error| error.kind() == std::io::ErrorKind::BrokenPipe)
}

fn run_to_the_end(Cli { command, device }: Cli) -> anyhow::Result<ExitStatus> {
    if let Some(device) = device {
        torch::choose_device(&device)?;
    }
    if command.needs_device() {
        torch::check_device()?;
    }
    let runtime = tokio::runtime::Runtime::new()?;
    let result = runtime.block_on(run(command));
    // Computation that nobody awaits any more must not hold up the exit.
    runtime.shutdown_background();
    result
}

fn print_completions(shell: clap_complete::Shell) -> anyhow::Result<ExitStatus> {
    // Through a buffer, since clap panics on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "graphmoot", &mut script);
    std::io::stdout().write_all(&script)?;
    Ok(ExitStatus::Success)
}

async fn run(command: Command) -> anyhow::Result<ExitStatus> {
    // Past a limit on the size of files a write then fails, as on a full disk, and the process lives.
    let _handled = tokio::signal::unix::signal(signal_hook::consts::SIGXFSZ.into())?;
    match command {
        Command::Worker(flags) => serve::work(flags).await,
        Command::Backup { file } => backup::back_up(&file).await,
        Command::Restore { file } => backup::restore(&file).await,
        Command::Completions { shell } => print_completions(shell),
        Command::Serve(args) => serve::run(args).await,
        Command::Analyze(args) => analysis::analyze::run(*args).await,
        Command::Predict(args) => analysis::predict::run(*args).await,
        Command::Experiment(args) => analysis::experiment::run(*args).await,
        Command::Suspects(args) => analysis::suspects::run(*args).await,
        Command::Corpus(args) => tuning::corpus::run(*args).await,
        Command::Tune(args) => tuning::tune::run(*args).await,
        Command::Modqa(command) => modqa::run(*command).await,
        Command::Reproduce(command) => reproduce::run(*command).await,
        Command::Data(command) => data::run(*command).await,
        Command::Study(command) => study::run(command).await,
        Command::Password => password::run().await,
        Command::Runs(args) => run_list::run(args).await,
        Command::Export { run } => runs::export(&run).await,
        Command::Doctor(args) => doctor::run(args).await,
    }
}
