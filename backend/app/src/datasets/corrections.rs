//! Reads a file of corrections from the disk.

use std::path::Path;

use anyhow::{Context, bail};
use graphmoot_core::dataset::{Corrections, Dataset};
use graphmoot_core::import::{File, read_corrections};
use graphmoot_core::wording::listed;

use super::source::Source;
use super::workbook::Workbook;

/// With notes on what was left out.
pub fn load_corrections(path: &Path, dataset: &Dataset) -> anyhow::Result<(Corrections, Vec<String>)> {
    let name = path.display().to_string();
    let bytes = table_bytes(path).with_context(|| format!("cannot read {name}"))?;
    Ok(read_corrections(File { name: &name, bytes: &bytes }, dataset)?)
}

fn table_bytes(path: &Path) -> anyhow::Result<Vec<u8>> {
    let source = Source::Disk(path.to_owned());
    if !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("xlsx")) {
        return source.bytes();
    }
    let mut sheets = Workbook::read(source.open()?)?.sheets;
    if sheets.len() > 1 {
        let names: Vec<String> = sheets.iter().map(|(name, _)| format!("{name:?}")).collect();
        bail!("it has the sheets {}: keep only the one with the corrections", listed(&names));
    }
    Ok(sheets.pop().unwrap_or_default().1)
}
