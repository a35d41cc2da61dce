//! `graphmoot modqa generate`.

use std::io::Write;

use graphmoot_core::wording::counted;

use super::flags::SliceFlags;
use crate::cli::exit::ExitStatus;
use crate::cli::terminal::{buffered_stdout, note};

pub fn run(flags: SliceFlags) -> anyhow::Result<ExitStatus> {
    let mut out = buffered_stdout()?;
    let items = flags.into_items()?;
    items.check_template()?;
    let tally = items.write_lines(&mut out)?;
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
