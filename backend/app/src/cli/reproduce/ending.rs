//! How a reproduction ends: with its report, and with the reason if a run did not finish.

use std::path::Path;

use graphmoot_core::api::{Run, StopCause};
use graphmoot_core::wording::thousands;
use tokio_util::sync::CancellationToken;

use crate::cli::exit::{ExitStatus, with_recovery};
use crate::cli::runs::{RECOVERY, exit_status};
use crate::cli::terminal::{note, say, say_lines, say_tables};
use crate::reproduction::{Document, Omission, REPORT_FILE, write_files};
use crate::runs::shared_cap::SharedCap;

/// A longer table is only in the files.
const MAX_PRINTED_ROWS: usize = 50;

pub fn write_report(document: &Document, folder: &Path) -> anyhow::Result<()> {
    write_files(document, folder).map_err(|error| with_recovery(error, RECOVERY))?;
    say_lines(&document.introduction)?;
    say("")?;
    let tables = document.tables.iter().map(|table| table.shown.clone());
    say_tables(&Vec::from_iter(tables.filter(|table| (2..=MAX_PRINTED_ROWS).contains(&table.rows.len()))))?;
    say("## What was not run")?;
    say_lines(document.omissions.iter().map(Omission::sentence))?;
    say("")?;
    Ok(say(&format!("Wrote {REPORT_FILE}, with its tables and figures, to {}", folder.display()))?)
}

/// `unfinished` is the run that kept the command from finishing, if there is one.
pub async fn status(
    unfinished: Option<Run>,
    cap: &SharedCap<'_>,
    stop: &CancellationToken,
) -> anyhow::Result<ExitStatus> {
    let Some(run) = unfinished else { return Ok(ExitStatus::Success) };
    if run.stop_cause == Some(StopCause::Cap) {
        let spent = cap.spent().await?;
        let cost = cap.limits.price.map(|price| format!(" (a cost of {:.4})", price.of(spent))).unwrap_or_default();
        let tokens = thousands(spent.tokens());
        note(&format!("The cap is for all runs, which count {tokens} tokens{cost}. Run {} reached it.", run.id));
    }
    exit_status(&run, stop, "The same command resumes it.")
}
