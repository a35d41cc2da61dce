//! `graphmoot modqa export`.

use std::io::Write;

use graphmoot_core::modqa::run::GradedItem;
use serde::Serialize;

use super::flags::FilterFlags;
use crate::cli::exit::ExitStatus;
use crate::cli::terminal::buffered_stdout;
use crate::context::App;
use crate::runs::benchmark::results;

const EXPORT_FORMAT: u32 = 1;

#[derive(clap::Args)]
pub struct Args {
    /// The id of the benchmark run, as `graphmoot runs` lists it
    run: String,
    #[command(flatten)]
    filter: FilterFlags,
}

#[derive(Serialize)]
struct ExportLine<'a> {
    format: u32,
    model: Option<&'a str>,
    date: &'a str,
    #[serde(flatten)]
    item: GradedItem,
}

pub async fn run(args: Args) -> anyhow::Result<ExitStatus> {
    let app = App::open().await?;
    let run = results::benchmark_run(&app, &args.run).await?;
    let mut out = buffered_stdout()?;
    for id in results::item_ids(&app, &run.id, &args.filter.into()).await? {
        let (_, item) = app.store.graded_item(&run.id, &id).await?;
        let line = ExportLine { format: EXPORT_FORMAT, model: run.spec.model(), date: run.date(), item };
        writeln!(out, "{}", serde_json::to_string(&line)?)?;
    }
    out.flush()?;
    Ok(ExitStatus::Success)
}
