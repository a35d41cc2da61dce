//! `graphmoot modqa report`.

use std::path::PathBuf;

use anyhow::Context;
use graphmoot_core::modqa::report::{Filter, Report, cells_csv};

use super::flags::FilterFlags;
use crate::app::App;
use crate::cli::exit::ExitStatus;
use crate::cli::terminal::{note, say, say_table};
use crate::cli::write_file;
use crate::runs::{report_page, results};

#[derive(clap::Args)]
pub struct Args {
    /// Run ids, as `graphmoot runs` lists them. The others are compared with the first
    #[arg(required = true, value_name = "RUN")]
    runs: Vec<String>,
    /// Also write report.html, cells.csv and an SVG of each figure into this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    filter: FilterFlags,
}

pub async fn run(args: Args) -> anyhow::Result<ExitStatus> {
    let runs = results::rows_of(&App::open(&[]).await?, &args.runs).await?;
    let filter = Filter::from(args.filter);
    let report = Report::of(&runs, &filter);
    if let Some(folder) = &args.out {
        std::fs::create_dir_all(folder).with_context(|| format!("cannot create {}", folder.display()))?;
        write_file(&folder.join("report.html"), &report_page::html(&report, &filter))?;
        write_file(&folder.join("cells.csv"), &cells_csv(&runs, &filter))?;
        report
            .figures
            .iter()
            .try_for_each(|figure| write_file(&folder.join(format!("{}.svg", figure.id)), &figure.draw().svg))?;
        note(&format!("Wrote report.html, cells.csv and {} figures to {}", report.figures.len(), folder.display()));
    }
    let figures = report.figures.iter().map(|figure| (figure.title.clone(), figure.table()));
    for (title, rows) in report.summary_tables().into_iter().chain(figures) {
        say(&format!("## {title}"))?;
        say_table(&rows)?;
        say("")?;
    }
    Ok(ExitStatus::Success)
}
