//! Rows under a header, as spreadsheets and scripts save them.

use super::builder::check_count;
use super::rows::{Row, Rows};
use super::{Fault, json_lines, normalised};
use crate::wording::{clipped, thousands};

pub(super) const SOURCE: &[&str] = &[
    "source",
    "src",
    "from",
    "sourceid",
    "fromid",
    "fromnodeid",
    "sourcenode",
    "fromnode",
    "start",
    "startid",
    "node1",
    "id1",
    "paperid1",
    "u",
    "head",
    "vertex1",
    "citing",
];
pub(super) const TARGET: &[&str] = &[
    "target",
    "dst",
    "to",
    "targetid",
    "toid",
    "tonodeid",
    "targetnode",
    "tonode",
    "end",
    "endid",
    "node2",
    "id2",
    "paperid2",
    "v",
    "tail",
    "vertex2",
    "cited",
    "dest",
    "destination",
];
const DELIMITERS: [u8; 4] = *b",\t;|";
/// How far down a header may stand, under titles and notes.
const MAX_TITLE_ROWS: usize = 10;
const MAX_MISSING_CELLS: usize = 10_000_000;

pub(super) struct Table {
    pub header: Vec<String>,
    /// Empty rows are left out.
    pub rows: Rows,
}

/// The column that bears the earliest of the synonyms, as written or else in any spelling.
pub(super) fn column_of(header: &[impl AsRef<str>], synonyms: &[&str]) -> Option<usize> {
    let named = |synonym: &&str| {
        let exact = header.iter().position(|name| name.as_ref() == *synonym);
        exact.or_else(|| header.iter().position(|name| normalised(name.as_ref()) == normalised(synonym)))
    };
    synonyms.iter().find_map(named)
}

/// Without quotation marks a line is a row, and lines are counted far sooner, and in far less memory, than they are read.
pub(super) fn check_row_count(text: &str, max_rows: usize, noun: &str) -> Result<(), Fault> {
    let lines = text.lines().filter(|line| !line.trim().is_empty()).skip(2 * MAX_TITLE_ROWS);
    if text.contains('"') { Ok(()) } else { check_count(lines.count(), max_rows, noun) }
}

/// A cell that is written out takes a byte or more. Without this, a megabyte of short rows under a long header asks for terabytes.
pub(super) fn check_cell_count(columns: usize, rows: usize, text: &str) -> Result<(), Fault> {
    if columns.saturating_mul(rows) > text.len() + MAX_MISSING_CELLS {
        Err(Fault::new(format!(
            "the table has {} columns, and its rows leave out more than {} cells, which is the limit",
            thousands(columns as u64),
            thousands(MAX_MISSING_CELLS as u64)
        )))
    } else {
        Ok(())
    }
}

pub(super) fn records(text: &str, delimiter: u8) -> impl Iterator<Item = (usize, Vec<String>)> {
    let reader =
        csv::ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(text.as_bytes());
    // With flexible rows over valid text, the reader has no error to give.
    let rows = reader.into_records().flatten().map(|record| {
        let position =
            record.position().map_or((1, 0), |position| (position.line() as usize, position.byte() as usize));
        let blank_lines = text.bytes().skip(position.1).take_while(|&byte| byte == b'\n').count();
        (position.0 + blank_lines, record.iter().map(|cell| cell.trim().to_owned()).collect::<Vec<_>>())
    });
    rows.filter(|(_, cells)| cells.iter().any(|cell| !cell.is_empty()))
}

impl Table {
    /// Finds the delimiter and the header row under which every one of the `required` columns exists.
    pub fn with_columns(text: &str, required: &[&[&str]]) -> Option<Result<Self, Fault>> {
        if let Some(table) = json_lines::read(text) {
            let has_columns = |table: &Self| required.iter().all(|names| table.column(names).is_some());
            return Some(table).filter(|table| table.as_ref().map_or(true, has_columns));
        }
        DELIMITERS.into_iter().find_map(|delimiter| {
            let is_header =
                |(_, cells): &(usize, Vec<String>)| required.iter().all(|names| column_of(cells, names).is_some());
            let position = records(text, delimiter).take(MAX_TITLE_ROWS).position(|row| is_header(&row))?;
            let mut rows = records(text, delimiter).skip(position);
            Some(Self::checked(rows.next()?.1, rows.collect(), text))
        })
    }

    /// The first rows, whatever the columns are called. The header is the first row that is as wide as any.
    pub fn top(text: &str, row_count: usize) -> Option<Self> {
        if let Some(table) = json_lines::read(text) {
            return table.ok();
        }
        let width = |(_, cells): &(usize, Vec<String>)| cells.iter().filter(|cell| !cell.is_empty()).count();
        let split_by = |delimiter| records(text, delimiter).take(MAX_TITLE_ROWS + row_count).collect::<Vec<_>>();
        // Commas inside a text cell split some rows, and the true delimiter splits nearly all.
        let rows = DELIMITERS
            .map(split_by)
            .into_iter()
            .rev()
            .max_by_key(|rows| rows.iter().filter(|row| row.1.len() > 1).count())?;
        let widest = rows.iter().map(width).max()?;
        let mut rows = rows.into_iter().skip_while(|row| width(row) + 1 < widest || width(row) < widest.min(2));
        Some(Self { header: rows.next()?.1, rows: rows.take(row_count).collect() })
    }

    /// Like [`Self::with_columns`], with an error that says what was looked for and what was there.
    pub fn require(text: &str, required: &[&[&str]]) -> Result<Self, Fault> {
        Self::with_columns(text, required).unwrap_or_else(|| {
            let wanted: Vec<String> = required.iter().map(|names| format!("`{}`", names[0])).collect();
            Err(match (1..).zip(text.lines()).find(|(_, line)| !line.trim().is_empty()) {
                None => Fault::new("the file is empty"),
                Some((number, line)) => Fault::on_line(
                    number,
                    format!("the header must name {}, but it reads {:?}", wanted.join(" and "), clipped(line, 80)),
                ),
            })
        })
    }

    fn checked(header: Vec<String>, rows: Rows, text: &str) -> Result<Self, Fault> {
        // A quote that is never closed swallows the rest of the file into one cell.
        let swallows = |row: &Row| {
            row.cells().next_back().is_some_and(|cell| cell.contains('\n')) && !text.trim_end().ends_with('"')
        };
        if let Some(row) = rows.iter().next_back().filter(swallows) {
            return Err(Fault::on_line(row.line, "a quotation mark is opened here and never closed"));
        }
        if let Some(row) = rows.iter().find(|row| (header.len()..row.width()).any(|at| !row.cell(at).is_empty())) {
            let cause =
                format!("{} cells under a header of {}; does a cell need quotation marks?", row.width(), header.len());
            return Err(Fault::on_line(row.line, cause));
        }
        check_cell_count(header.len(), rows.len(), text).map(|()| Self { header, rows })
    }

    pub fn column(&self, synonyms: &[&str]) -> Option<usize> {
        column_of(&self.header, synonyms)
    }
}
