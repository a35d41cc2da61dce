//! An xlsx workbook's sheets as CSV, so that one reader serves every kind of table.

use std::io::Seek;

use anyhow::ensure;
use calamine::{Data, Reader, Xlsx};

use super::source::Seekable;
use crate::files::{MAX_FILE_BYTES, TooLarge};

/// Each sheet that holds anything, with its name. A row's number is its line's, where no cell has a line break.
pub(super) fn sheets_as_csv(mut file: Box<dyn Seekable>) -> anyhow::Result<Vec<(String, Vec<u8>)>> {
    let unpacked = zip::ZipArchive::new(&mut file)?.decompressed_size();
    ensure!(unpacked.is_none_or(|bytes| bytes <= MAX_FILE_BYTES.into()), TooLarge);
    file.rewind()?;
    let mut workbook = Xlsx::new(file)?;
    let mut sheets = Vec::new();
    let worksheets = workbook.sheets_metadata().iter().filter(|sheet| sheet.typ == calamine::SheetType::WorkSheet);
    for name in worksheets.map(|sheet| sheet.name.clone()).collect::<Vec<_>>() {
        // Cell by cell: a whole range is as large as its farthest cell makes it.
        let mut cells = workbook.worksheet_cells_reader(&name)?;
        let mut text = Vec::new();
        let mut at = (0, 0);
        while let Some(cell) = cells.next_cell()? {
            let value = Data::from(cell.get_value().clone()).to_string();
            let (row, column) = cell.get_position();
            if value.is_empty() {
                continue;
            }
            ensure!(text.is_empty() || (row, column) > at, "the cells of sheet {name:?} are out of order");
            let breaks = row - at.0;
            let commas = if row == at.0 { column - at.1 } else { column };
            ensure!(
                (text.len() + value.len()) as u64 + u64::from(breaks) + u64::from(commas) <= MAX_FILE_BYTES,
                TooLarge
            );
            text.extend(std::iter::repeat_n(b'\n', breaks as usize).chain(std::iter::repeat_n(b',', commas as usize)));
            text.extend(format!("\"{}\"", value.replace('"', "\"\"")).bytes());
            at = (row, column);
        }
        if !text.is_empty() {
            sheets.push((name, text));
        }
    }
    ensure!(!sheets.is_empty(), "all of its sheets are empty");
    Ok(sheets)
}
