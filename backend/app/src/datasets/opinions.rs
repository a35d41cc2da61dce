//! Reads a file of an outside model's predictions, which may be gzipped or a workbook.

use std::path::Path;

use anyhow::{bail, ensure};
use graphmoot_core::dataset::{Dataset, Opinions};
use graphmoot_core::import::{File, Folder, read_opinions};

use super::folder::Files;

/// Also returns notes on how the file was read.
pub fn load_opinions(path: &Path, dataset: &Dataset) -> anyhow::Result<(Opinions, Vec<String>)> {
    let shown = path.display().to_string();
    ensure!(!path.is_dir(), "{shown}: the opinions must be a file, and this is a folder");
    let files = Files::at(&shown, [path.to_owned()]);
    let paths = files.paths();
    let [only] = paths.as_slice() else {
        bail!("{shown}: it has {} sheets or files, so save the opinions in a file of their own", paths.len())
    };
    let (name, bytes) = files.read(only)?;
    let (opinions, mut notes) = read_opinions(File { name: &name, bytes: &bytes }, dataset)?;
    notes.extend(files.notes());
    Ok((opinions, notes))
}
