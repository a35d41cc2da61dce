//! An xlsx workbook's sheets as CSV, so that one reader serves every kind of table.

use std::collections::{BTreeMap, HashMap};
use std::io::Seek;

use anyhow::ensure;
use calamine::{Data, Dimensions, ExcelDateTime, Reader, SheetType, SheetVisible, Xlsx};

use super::source::Seekable;
use crate::files::{MAX_FILE_BYTES, TooLarge};

pub(super) struct Workbook {
    /// The name and the CSV of each visible sheet that holds anything. A row's number is its line's, where no cell has
    /// a line break.
    pub sheets: Vec<(String, Vec<u8>)>,
    /// The names of the sheets that the user does not see.
    pub hidden: Vec<String>,
}

impl Workbook {
    pub fn read(mut file: Box<dyn Seekable>) -> anyhow::Result<Self> {
        let unpacked = zip::ZipArchive::new(&mut file)?.decompressed_size();
        ensure!(unpacked.is_none_or(|bytes| bytes <= MAX_FILE_BYTES.into()), TooLarge);
        file.rewind()?;
        let mut xlsx = Xlsx::new(file)?;
        let mut workbook = Self { sheets: Vec::new(), hidden: Vec::new() };
        for sheet in xlsx.sheets_metadata().to_vec().into_iter().filter(|sheet| sheet.typ == SheetType::WorkSheet) {
            if sheet.visible != SheetVisible::Visible {
                workbook.hidden.push(sheet.name);
                continue;
            }
            let text = sheet_as_csv(&mut xlsx, &sheet.name)?;
            if !text.is_empty() {
                workbook.sheets.push((sheet.name, text));
            }
        }
        ensure!(!workbook.sheets.is_empty(), "all of its visible sheets are empty");
        Ok(workbook)
    }
}

fn sheet_as_csv(xlsx: &mut Xlsx<Box<dyn Seekable>>, name: &str) -> anyhow::Result<Vec<u8>> {
    let mut writer = SheetWriter::new(&xlsx.merge_cells_by_sheet_name(name)?);
    // Cell by cell: a whole range is as large as its farthest cell makes it.
    let mut cells = xlsx.worksheet_cells_reader(name)?;
    while let Some(cell) = cells.next_cell()? {
        let value = match Data::from(cell.get_value().clone()) {
            Data::DateTime(time) => iso_8601(time),
            other => other.to_string(),
        };
        if !value.is_empty() {
            let (row, column) = cell.get_position();
            ensure!(row >= writer.row, "the cells of sheet {name:?} are out of order");
            writer.add(row, column, value)?;
        }
    }
    writer.write_row()?;
    Ok(writer.text)
}

/// A workbook stores dates, times and durations as numbers of days.
fn iso_8601(time: ExcelDateTime) -> String {
    if time.is_duration() || time.as_f64() < 1.0 {
        let sign = if time.as_f64() < 0.0 { "-" } else { "" };
        let seconds = (time.as_f64().abs() * 86_400.0).round() as u64;
        return format!("{sign}{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
    }
    match time.to_ymd_hms_milli() {
        (year, month, day, 0, 0, 0, _) => format!("{year:04}-{month:02}-{day:02}"),
        (year, month, day, hour, minute, second, _) => {
            format!("{year:04}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
        }
    }
}

/// Writes cells as CSV. Only the first cell of a merged range holds its value, which is given to the rows below it too.
struct SheetWriter {
    text: Vec<u8>,
    /// The row on which `text` ends.
    written_row: u32,
    /// The row that is being collected, and its cells by column.
    row: u32,
    cells: BTreeMap<u32, String>,
    /// The last row of each merged range, by its first cell.
    last_rows: HashMap<(u32, u32), u32>,
    /// The last row and the value of each merged range that has begun, by column.
    merged: BTreeMap<u32, (u32, String)>,
}

impl SheetWriter {
    fn new(merged_ranges: &[Dimensions]) -> Self {
        let last_rows = merged_ranges.iter().map(|range| (range.start, range.end.0)).collect();
        Self { text: Vec::new(), written_row: 0, row: 0, cells: BTreeMap::new(), last_rows, merged: BTreeMap::new() }
    }

    fn add(&mut self, row: u32, column: u32, value: String) -> anyhow::Result<()> {
        if row > self.row {
            self.write_row()?;
            self.row = row;
        }
        if let Some(&last_row) = self.last_rows.get(&(row, column)) {
            self.merged.insert(column, (last_row, value.clone()));
        }
        self.cells.insert(column, value);
        Ok(())
    }

    fn write_row(&mut self) -> anyhow::Result<()> {
        self.merged.retain(|_, (last_row, _)| *last_row >= self.row);
        for (&column, (_, value)) in &self.merged {
            self.cells.entry(column).or_insert_with(|| value.clone());
        }
        let mut written_column = 0;
        for (column, value) in std::mem::take(&mut self.cells) {
            let breaks = (self.row - self.written_row) as usize;
            let commas = (column - written_column) as usize;
            ensure!((self.text.len() + breaks + commas + value.len()) as u64 <= MAX_FILE_BYTES, TooLarge);
            self.text.extend(std::iter::repeat_n(b'\n', breaks).chain(std::iter::repeat_n(b',', commas)));
            self.text.extend(format!("\"{}\"", value.replace('"', "\"\"")).bytes());
            self.written_row = self.row;
            written_column = column;
        }
        Ok(())
    }
}
