//! `--corrections`, which names a file or a study.

use std::path::Path;

use graphmoot_core::dataset::{Corrections, Dataset};
use graphmoot_core::wording::counted;

use crate::context::App;
use crate::datasets::load_corrections;

/// A study changes the data's own labels, and a file gives corrections. Returns those, and what to tell the user.
pub async fn apply(app: &App, source: &str, dataset: &mut Dataset) -> anyhow::Result<(Corrections, Vec<String>)> {
    let path = Path::new(source);
    // No study's id has a dot or a slash.
    if path.is_file() || source.contains(['.', '/']) {
        let (corrections, mut remarks) = load_corrections(path, dataset)?;
        remarks.push(format!("Read {} from {source}.", counted(corrections.len(), "correction")));
        return Ok((corrections, remarks));
    }
    let changed = crate::studies::correct(app, source, dataset).await?;
    Ok((Corrections::default(), vec![format!("The study {source} corrected {}.", counted(changed, "label"))]))
}
