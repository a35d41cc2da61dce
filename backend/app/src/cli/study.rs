//! `graphmoot study`.

use std::path::{Path, PathBuf};

use anyhow::Context;
use graphmoot_core::study::{Plan, ReadyScheme, TitledTable};
use strum::VariantArray;

use super::exit::ExitStatus;
use super::terminal::{note, say, say_table};
use super::{create_folder, one_of, write_file};
use crate::app::App;
use crate::datasets::read_file;
use crate::studies;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Print a study file to edit, with every setting at its default
    Template {
        #[arg(value_parser = one_of(ReadyScheme::VARIANTS))]
        scheme: ReadyScheme,
    },
    /// Make a study from its file, and print its id last
    New { file: PathBuf },
    /// List the studies
    List,
    /// Print a study's progress, agreement and settled labels
    Report { study: String },
    /// Write the raw and final labels, the tables, the payment list, and the whole study
    Export {
        study: String,
        #[arg(long, value_name = "DIR")]
        out: PathBuf,
    },
    /// Restore a study from its study.jsonl
    Import { file: PathBuf },
    /// Delete all that is stored of a worker
    Forget {
        study: String,
        /// The number from the worker's last screen, or a Prolific ID
        worker: String,
    },
}

pub async fn run(command: Command) -> anyhow::Result<ExitStatus> {
    let open = || App::open(&[]);
    match command {
        Command::Template { scheme } => {
            serde_json::to_string_pretty(&Plan::default().completed(scheme))?.lines().try_for_each(say)?;
        }
        Command::New { file } => {
            say(&make(&open().await?, &file).await.with_context(|| file.display().to_string())?)?
        }
        Command::List => {
            let rows = open().await?.store.studies().await?.into_iter();
            say_table(
                &rows.map(|it| vec![it.id, it.created.chars().take(10).collect(), it.title]).collect::<Vec<_>>(),
            )?;
        }
        Command::Report { study } => {
            let board = studies::read(&open().await?, &study, |ledger| ledger.dashboard(crate::app::now_ms())).await?;
            let rows = board.figures().into_iter().map(|(name, value)| vec![name.to_owned(), value]).collect();
            let progress = TitledTable { title: board.plan.heading(), rows };
            say_tables([vec![progress], board.agreement_tables(), board.settled].concat())?;
        }
        Command::Export { study, out } => {
            let app = open().await?;
            for name in studies::file_names() {
                let text = studies::export(&app, &study, name).await?;
                create_folder(&out).and_then(|()| write_file(&out.join(name), &text))?;
            }
            note(&format!("Wrote {} to {}", studies::file_names().collect::<Vec<_>>().join(", "), out.display()));
        }
        Command::Import { file } => {
            say(&studies::import(&open().await?, read_file(&file)?)
                .await
                .with_context(|| file.display().to_string())?)?;
        }
        Command::Forget { study, worker } => {
            studies::forget(&open().await?, &study, worker).await?;
            note("The worker's data is deleted. Earlier exports and backups still have it.");
        }
    }
    Ok(ExitStatus::Success)
}

pub fn say_tables(tables: Vec<TitledTable>) -> std::io::Result<()> {
    tables.iter().try_for_each(|table| say(&format!("## {}", table.title)).and(say_table(&table.rows)).and(say("")))
}

async fn make(app: &App, file: &Path) -> anyhow::Result<String> {
    let bytes = read_file(file)?;
    let text = graphmoot_core::import::decode(&bytes).map_err(anyhow::Error::msg)?;
    let draft = studies::draft(app, Plan::from_json(&text).map_err(anyhow::Error::msg)?).await?;
    app.store.add_study(&draft.study, &[]).await?;
    draft.remarks.iter().for_each(|remark| note(remark));
    note(&format!("The workers' link is the server's address with #/work/{}", draft.study.invitation));
    if app.store.password_hash().await?.is_none() {
        note("Run `graphmoot password` before you let anyone reach the server.");
    }
    Ok(draft.study.id)
}
