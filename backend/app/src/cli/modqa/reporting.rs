//! `graphmoot modqa report`.

use std::path::PathBuf;

use graphmoot_core::modqa::report::{Filter, cells_csv};

use super::flags::FilterFlags;
use crate::cli::exit::ExitStatus;
use crate::cli::terminal::{note, say_tables, say_titled_table};
use crate::context::App;
use crate::files::{check_output_folder, create_folder, write_file};
use crate::runs::benchmark::{report_page, results};

#[derive(clap::Args)]
pub struct Args {
    /// Run ids, as `graphmoot runs` lists them. Repeats of a run are pooled, and other runs are compared with the first
    #[arg(required = true, value_name = "RUN")]
    runs: Vec<String>,
    /// Also write report.html, cells.csv and an SVG of each figure into this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    filter: FilterFlags,
}

pub async fn run(args: Args) -> anyhow::Result<ExitStatus> {
    if let Some(folder) = &args.out {
        check_output_folder(folder, ["report.html", "cells.csv"])?;
    }
    let app = App::open().await?;
    let runs = results::rows_of(&app, &args.runs).await?;
    let filter = Filter::from(args.filter);
    let cells = cells_csv(&runs, &filter);
    let report = results::report(&app, runs, filter.clone()).await?;
    if let Some(folder) = &args.out {
        create_folder(folder)?;
        write_file(&folder.join("report.html"), &report_page::html(&report, &filter))?;
        write_file(&folder.join("cells.csv"), &cells)?;
        for figure in &report.figures {
            write_file(&folder.join(format!("{}.svg", figure.id)), &figure.draw().svg)?;
        }
        note(&format!("Wrote report.html, cells.csv and {} figures to {}", report.figures.len(), folder.display()));
    }
    say_tables(&report.summary_tables())?;
    for figure in &report.figures {
        say_titled_table(&figure.title, &figure.table())?;
    }
    Ok(ExitStatus::Success)
}
