//! Reads a file of timestamped edges, which may be gzipped or a workbook.

use std::path::Path;

use anyhow::{Context, bail, ensure};
use graphmoot_core::import::{EdgeLog, Folder, decode};

use super::folder::Files;

/// Also returns notes on how the file was read.
pub fn load_edge_log(path: &Path, is_directed: bool) -> anyhow::Result<(EdgeLog, Vec<String>)> {
    let shown = path.display().to_string();
    ensure!(!path.is_dir(), "{shown}: timestamped edges must be a file, and this is a folder");
    let files = Files::at(&shown, [path.to_owned()]);
    let paths = files.paths();
    let [only] = paths.as_slice() else {
        bail!("{shown}: it has {} sheets or files, so save the edges in a file of their own", paths.len())
    };
    let (name, bytes) = files.read(only)?;
    let text = decode(&bytes).with_context(|| name.clone())?;
    let (log, mut notes) = EdgeLog::read(&name, &text, is_directed)?;
    notes.extend(files.notes());
    Ok((log, notes))
}
