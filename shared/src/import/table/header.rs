//! Finds a table's delimiter and its header row, and its columns by their usual names.

use super::json_lines;
use super::rows::{Row, Rows};
use crate::import::columns::normalised;
use crate::import::error::Fault;
use crate::import::limits::{check_cell_count, check_count};
use crate::wording::clipped;

pub const SOURCE: &[&str] = &[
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
pub const TARGET: &[&str] = &[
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

pub struct Table {
    pub header: Vec<String>,
    /// Empty rows are left out.
    pub rows: Rows,
}

/// The column that bears the earliest of the synonyms, as written or else in any spelling.
pub fn column_of(header: &[impl AsRef<str>], synonyms: &[&str]) -> Option<usize> {
    let named = |synonym: &&str| {
        let exact = header.iter().position(|name| name.as_ref() == *synonym);
        exact.or_else(|| header.iter().position(|name| normalised(name.as_ref()) == normalised(synonym)))
    };
    synonyms.iter().find_map(named)
}

/// Refuses a table with too many rows before it is parsed, which takes far more time and memory than counting lines.
pub fn check_row_count(text: &str, max_rows: usize, noun: &str) -> Result<(), Fault> {
    // A quoted cell may span lines, so the lines say nothing of the rows.
    if text.contains('"') {
        return Ok(());
    }
    let lines = text.lines().filter(|line| !line.trim().is_empty()).skip(2 * MAX_TITLE_ROWS);
    check_count(lines.count(), max_rows, noun)
}

/// Each row that is not empty, with the line on which it starts and its trimmed cells.
pub fn records(text: &str, delimiter: u8) -> impl Iterator<Item = (usize, Vec<String>)> {
    let reader =
        csv::ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(text.as_bytes());
    // With flexible rows over valid text, the reader has no error to give.
    let rows = reader.into_records().flatten().map(|record| {
        let (line, offset) =
            record.position().map_or((1, 0), |position| (position.line() as usize, position.byte() as usize));
        // The reader's position is before any blank lines that it skipped.
        let blank_lines = text.bytes().skip(offset).take_while(|&byte| byte == b'\n').count();
        let cells: Vec<String> = record.iter().map(|cell| cell.trim().to_owned()).collect();
        (line + blank_lines, cells)
    });
    rows.filter(|(_, cells)| cells.iter().any(|cell| !cell.is_empty()))
}

impl Table {
    /// Reads the table if it has all the `required` columns, each given by its synonyms. `None` if it lacks one.
    pub fn with_columns(text: &str, required: &[&[&str]]) -> Option<Result<Self, Fault>> {
        let is_header = |cells: &[String]| required.iter().all(|names| column_of(cells, names).is_some());
        if json_lines::is_json_table(text) {
            return match Self::from_json(text) {
                Ok(table) if !is_header(&table.header) => None,
                table_or_error => Some(table_or_error),
            };
        }
        DELIMITERS.into_iter().find_map(|delimiter| {
            let mut rows = records(text, delimiter);
            let (_, header) = rows.by_ref().take(MAX_TITLE_ROWS).find(|(_, cells)| is_header(cells))?;
            Some(Self::checked(header, rows.collect(), text))
        })
    }

    fn from_json(text: &str) -> Result<Self, Fault> {
        let (header, rows) = json_lines::read(text)?;
        Ok(Self { header, rows })
    }

    /// The first rows, whatever the columns are called. The header is the first row that is about as wide as any.
    pub fn top(text: &str, row_count: usize) -> Option<Self> {
        if json_lines::is_json_table(text) {
            return Self::from_json(text).ok();
        }
        let split_by = |delimiter| records(text, delimiter).take(MAX_TITLE_ROWS + row_count).collect::<Vec<_>>();
        // The true delimiter splits the most rows. Reversed, so that the first delimiter wins a tie.
        let split_rows = |rows: &Vec<(usize, Vec<String>)>| rows.iter().filter(|(_, cells)| cells.len() > 1).count();
        let rows = DELIMITERS.into_iter().rev().map(split_by).max_by_key(split_rows)?;
        let width = |(_, cells): &(usize, Vec<String>)| cells.iter().filter(|cell| !cell.is_empty()).count();
        let widest = rows.iter().map(width).max()?;
        let mut rows = rows.into_iter().skip_while(|row| width(row) + 1 < widest || width(row) < widest.min(2));
        let (_, header) = rows.next()?;
        Some(Self { header, rows: rows.take(row_count).collect() })
    }

    /// Like [`Self::with_columns`], with an error that says what was looked for and what was there.
    pub fn require(text: &str, required: &[&[&str]]) -> Result<Self, Fault> {
        if let Some(table) = Self::with_columns(text, required) {
            return table;
        }
        let Some((number, line)) = (1..).zip(text.lines()).find(|(_, line)| !line.trim().is_empty()) else {
            return Err(Fault::new("the file is empty"));
        };
        let wanted: Vec<String> = required.iter().map(|names| format!("`{}`", names[0])).collect();
        let cause = format!("the header must name {}, but it reads {:?}", wanted.join(" and "), clipped(line, 80));
        Err(Fault::on_line(number, cause))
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
        check_cell_count(header.len(), rows.len(), text)?;
        Ok(Self { header, rows })
    }

    pub fn column(&self, synonyms: &[&str]) -> Option<usize> {
        column_of(&self.header, synonyms)
    }
}
