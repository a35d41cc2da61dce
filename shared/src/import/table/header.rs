//! Finds a table's delimiter and its header row.

use super::json_lines;
use super::names::column_of;
use super::rows::{Row, Rows};
use crate::import::error::Fault;
use crate::import::limits::{check_cell_count, check_count};
use crate::import::notes::LineTally;
use crate::wording::clipped;

const DELIMITERS: [u8; 4] = *b",\t;|";
/// How far down a header may stand, under titles and notes.
pub const MAX_TITLE_ROWS: usize = 10;

pub struct Table {
    pub header: Vec<String>,
    /// Empty rows are left out.
    pub rows: Rows,
    /// The lines that are not among the rows, each kind with what it was taken for.
    left_out: Vec<(LineTally, &'static str)>,
}

/// A row with its line.
type Record = (usize, Vec<String>);

/// Whether the cells hold nothing, or only the dashes under a Markdown table's header.
pub fn is_blank_or_rule(cells: &[impl AsRef<str>]) -> bool {
    let is_rule = |cell: &str| cell.len() >= 3 && cell.contains('-') && cell.bytes().all(|byte| b"-:+".contains(&byte));
    cells.iter().map(|cell| cell.as_ref().trim()).all(|cell| cell.is_empty() || is_rule(cell))
}

/// Which of the `top` rows is the header. A title may have the `required` names too, and so may the upper of two rows
/// whose cells are merged.
fn header_position(top: &[Record], required: &[&[&str]]) -> Option<usize> {
    let columns_in =
        |row: usize| required.iter().map(|names| column_of(&top.get(row)?.1, names)).collect::<Option<Vec<_>>>();
    let width = |row: usize| top[row].1.iter().rposition(|cell| !cell.is_empty());
    let widest = (0..top.len()).map(width).max()?;
    let candidates: Vec<usize> = (0..top.len()).filter(|&row| columns_in(row).is_some()).collect();
    // A narrow first candidate is a title only if no row of data stands between it and a wide one.
    let first_widest = (0..top.len()).find(|&row| width(row) == widest).filter(|row| candidates.contains(row));
    let row = first_widest.or(candidates.first().copied())?;
    let is_same_below =
        |column: &usize| top.get(row + 1).is_some_and(|(_, below)| below.get(*column) == top[row].1.get(*column));
    Some(if columns_in(row)?.iter().all(is_same_below) { row + 1 } else { row })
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
    rows.filter(|(_, cells)| !is_blank_or_rule(cells))
}

/// Says which header was looked for, and what the first line holds.
pub fn missing_header(text: &str, required: &[&[&str]]) -> Fault {
    let Some((number, line)) = (1..).zip(text.lines()).find(|(_, line)| !line.trim().is_empty()) else {
        return Fault::new("the file is empty");
    };
    let wanted: Vec<String> = required.iter().map(|names| format!("`{}`", names[0])).collect();
    let cause = format!("the header must name {}, but it reads {:?}", wanted.join(" and "), clipped(line, 80));
    Fault::on_line(number, cause)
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
            let mut top: Vec<Record> = rows.by_ref().take(MAX_TITLE_ROWS).collect();
            let below = top.split_off(header_position(&top, required)? + 1);
            let (_, header) = top.pop()?;
            Some(Self::under(header, &top, below.into_iter().chain(rows)).checked(text))
        })
    }

    fn under(header: Vec<String>, above: &[Record], below: impl Iterator<Item = Record>) -> Self {
        let mut titles = LineTally::default();
        for (line, cells) in above {
            titles.add(*line, &cells.join(" "));
        }
        let mut rows = Rows::new();
        // Files that are joined end to end bring their headers with them.
        let mut repeats = LineTally::default();
        for (line, cells) in below {
            if cells == header { repeats.add(line, &cells.join(" ")) } else { rows.push(line, cells) }
        }
        let footnotes = rows.remove_footnotes();
        let totals = rows.remove_totals();
        Self {
            header,
            rows,
            left_out: vec![
                (titles, "a title"),
                (repeats, "a repeated header"),
                (totals, "a row of totals"),
                (footnotes, "a footnote"),
            ],
        }
    }

    /// A sentence for each kind of line that was left out. Where a graph has several files, name the `file`.
    pub fn notes(&self, file: Option<&str>) -> Vec<String> {
        let place = file.map(|file| format!(" in {file}")).unwrap_or_default();
        self.left_out.iter().filter_map(|(lines, kind)| lines.left_out_as(&format!("{kind}{place}"))).collect()
    }

    fn from_json(text: &str) -> Result<Self, Fault> {
        let (header, rows) = json_lines::read(text)?;
        Ok(Self { header, rows, left_out: Vec::new() })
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
        Some(Self { header, rows: rows.take(row_count).collect(), left_out: Vec::new() })
    }

    /// Like [`Self::with_columns`], with an error that says what was looked for and what was there.
    pub fn require(text: &str, required: &[&[&str]]) -> Result<Self, Fault> {
        Self::with_columns(text, required).unwrap_or_else(|| Err(missing_header(text, required)))
    }

    fn checked(self, text: &str) -> Result<Self, Fault> {
        let Self { header, rows, .. } = &self;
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
        Ok(self)
    }

    pub fn column(&self, synonyms: &[&str]) -> Option<usize> {
        column_of(&self.header, synonyms)
    }
}
