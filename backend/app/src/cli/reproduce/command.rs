//! The subcommands of `graphmoot reproduce`: one for each paper.

use super::{gmagent, graphmodqa};
use crate::cli::exit::ExitStatus;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Run GMAgent's Table 2, Table 5 and Figure 3. Repeat the command to resume it
    Gmagent(gmagent::Args),
    /// Run GraphModQA's two tables and its figures. Repeat the command to resume it
    Graphmodqa(graphmodqa::Args),
}

pub async fn run(command: Command) -> anyhow::Result<ExitStatus> {
    match command {
        Command::Gmagent(args) => gmagent::run(args).await,
        Command::Graphmodqa(args) => graphmodqa::run(args).await,
    }
}
