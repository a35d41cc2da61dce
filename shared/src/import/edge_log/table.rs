//! Splits a log into its header, if it has one, and its rows.

use super::dates::{is_clock, is_clock_suffix};
use super::names::TIME;
use crate::import::builder::Builder;
use crate::import::cells::{is_any_of, is_date, is_digits, is_value, number_in};
use crate::import::columns::{Columns, normalised};
use crate::import::error::Fault;
use crate::import::formats::{Lines, remove_titles};
use crate::import::limits::MAX_EDGES;
use crate::import::notes::LineTally;
use crate::import::table::{Row, Rows, SOURCE, TARGET, Table, check_row_count, column_of, is_json_table};

const COMMENT_MARKS: [char; 2] = ['#', '%'];
/// So many cells of a column decide what it holds.
const SAMPLE_CELLS: usize = 100;
/// In seconds, this is in 1973. A smaller number may as well be a weight.
const LEAST_UNIX_TIME: f64 = 1e8;

pub struct LogTable {
    /// Empty if there is none.
    pub header: Vec<String>,
    pub rows: Rows,
    pub width: usize,
    /// The words of a KONECT file's first line, such as `% asym dynamic`.
    declaration: Vec<String>,
}

impl LogTable {
    pub fn read(text: &str, builder: &mut Builder) -> Result<Self, Fault> {
        check_row_count(text, MAX_EDGES, "edges")?;
        let (header, rows) = match table_with_times(text)? {
            Some(table) => {
                builder.notes.extend(table.notes(None));
                (table.header, table.rows)
            }
            None => split_lines(text, builder)?,
        };
        let rows = data_rows(&rows, &header, &mut builder.notes);
        if rows.is_empty() {
            return Err(Fault::new("it has no edges"));
        }
        let widest = rows.iter().take(SAMPLE_CELLS).map(Row::filled_width).max().unwrap_or(0);
        let width = if header.is_empty() { widest } else { header.len() };
        if let Some(row) = rows.iter().find(|row| row.filled_width() > width) {
            let cause = format!("{} cells in a table of {width} columns", row.filled_width());
            return Err(Fault::on_line(row.line, format!("{cause}; does a cell need quotation marks?")));
        }
        Ok(Self { header, rows, width, declaration: konect_declaration(text) })
    }

    pub fn is_konect(&self) -> bool {
        !self.declaration.is_empty()
    }

    pub fn declares(&self, word: &str) -> bool {
        self.declaration.iter().any(|declared| declared == word)
    }

    pub fn is_named(&self, column: usize, names: &[&str]) -> bool {
        self.header.get(column).is_some_and(|name| names.contains(&normalised(name).as_str()))
    }

    /// As `from_user` has "from".
    pub fn has_word(&self, column: usize, words: &[&str]) -> bool {
        let name = self.header.get(column).map_or("", String::as_str);
        name.split(|letter: char| !letter.is_alphanumeric()).any(|word| is_any_of(word, words))
    }

    /// For a message: its name in quotes, or "column 3".
    pub fn column_in_words(&self, column: usize) -> String {
        match self.header.get(column).filter(|name| !name.is_empty()) {
            Some(name) => format!("{name:?}"),
            None => format!("column {}", column + 1),
        }
    }

    pub fn cells(&self, column: usize) -> impl Iterator<Item = &str> {
        self.rows.iter().map(move |row| row.cell(column))
    }

    /// Whether most of the column's first filled cells pass. One bad cell then gets an error of its own.
    pub fn mostly(&self, column: usize, passes: impl Fn(&str) -> bool) -> bool {
        let sample: Vec<&str> = self.cells(column).filter(|cell| !cell.is_empty()).take(SAMPLE_CELLS).collect();
        2 * sample.iter().filter(|cell| passes(cell)).count() > sample.len()
    }

    /// Whether it has dates or Unix times, which are times under any name.
    pub fn holds_times(&self, column: usize) -> bool {
        let is_unix_time = |cell: &str| number_in(cell).is_some_and(|number| number >= LEAST_UNIX_TIME);
        self.mostly(column, |cell| is_date(cell) && !is_clock(cell) || is_unix_time(cell))
    }
}

fn is_header(cells: &[String]) -> bool {
    cells.len() >= 2 && cells.iter().all(|cell| cell.is_empty() || !is_value(cell))
}

/// A delimited or JSON table whose header names a column of times.
fn table_with_times(text: &str) -> Result<Option<Table>, Fault> {
    if is_json_table(text) {
        return Table::require(text, &[TIME]).map(Some);
    }
    let is_plain = |table: &Table| is_header(&table.header) && !table.header[0].starts_with(COMMENT_MARKS);
    match Table::with_columns(text, &[TIME]) {
        Some(Err(_)) if text.trim_start().starts_with(COMMENT_MARKS) => Ok(None),
        table => Ok(table.transpose()?.filter(|table| table.header.len() > 2 && is_plain(table))),
    }
}

fn split_lines(text: &str, builder: &mut Builder) -> Result<(Vec<String>, Rows), Fault> {
    let mut lines = Lines::split(text, builder)?;
    remove_titles(&mut lines, &Columns::default(), builder);
    let mut rows = lines.rows;
    builder.notes.extend(remove_words_above_numbers(&mut rows).left_out_as("a title"));
    let first: Vec<String> = rows.iter().take(1).flat_map(Row::cells).map(str::to_owned).collect();
    let mut header = header_in_comment(text).unwrap_or_default();
    if is_header(&first) {
        header = first;
        rows.remove_first();
    }
    Ok((header, rows))
}

/// Between spaces, a title such as "Messages of 2020" has the cells of an edge. Only its ids give it away.
fn remove_words_above_numbers(rows: &mut Rows) -> LineTally {
    const FEW_ROWS: usize = 3;
    let mut titles = LineTally::default();
    let has_numbered_ends = |row: Row| is_digits(row.cell(0)) && is_digits(row.cell(1));
    let is_numbered_below = rows.len() > FEW_ROWS && rows.iter().skip(1).all(has_numbered_ends);
    let Some(first) = rows.iter().next().filter(|_| is_numbered_below) else { return titles };
    let cells: Vec<String> = first.cells().map(str::to_owned).collect();
    let could_be_header = is_header(&cells) && cells.len() > 2;
    if !is_value(first.cell(0)) && !could_be_header {
        titles.add(first.line, &first.in_words());
        rows.remove_first();
    }
    titles
}

/// SNAP names the columns in a comment above the rows.
fn header_in_comment(text: &str) -> Option<Vec<String>> {
    let lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
    let comment = lines.take_while(|line| line.starts_with(COMMENT_MARKS)).last()?;
    let (_, names) = comment.rsplit_once(['#', '%', ':'])?;
    let words = names.split([' ', '\t', ',', ';', '|']).filter(|word| !word.is_empty());
    let header: Vec<String> = words.map(str::to_owned).collect();
    let known = [SOURCE, TARGET, TIME].map(|names| column_of(&header, names));
    // In prose, such as "edges from a user to a page by time", other words come first.
    let starts_with_a_name = known.contains(&Some(0));
    (starts_with_a_name && known.iter().all(Option::is_some)).then_some(header)
}

/// Leaves out comments and repeated headers, and joins each date to a time of day that has no column of its own.
fn data_rows(rows: &Rows, header: &[String], notes: &mut Vec<String>) -> Rows {
    let mut data = Rows::new();
    let mut comments = LineTally::default();
    let mut repeats = LineTally::default();
    for row in rows.iter() {
        let first = row.cell(0);
        if first.starts_with("# ") || first.starts_with(COMMENT_MARKS) && row.filled_width() == 1 {
            comments.add(row.line, &row.in_words());
        } else if row.cells().eq(header.iter().map(String::as_str)) {
            repeats.add(row.line, &row.in_words());
        } else if row.filled_width() > header.len() && row.cells().any(is_clock) {
            data.push(row.line, with_whole_times(row));
        } else {
            data.push(row.line, row.cells());
        }
    }
    notes.extend(comments.left_out_as("a comment"));
    notes.extend(repeats.left_out_as("a repeated header"));
    data
}

fn with_whole_times(row: Row) -> Vec<String> {
    let mut cells: Vec<String> = Vec::new();
    for cell in row.cells() {
        let continues = |date: &str| if date.contains(':') { is_clock_suffix(cell) } else { is_clock(cell) };
        match cells.last_mut() {
            Some(date) if is_date(date) && continues(date) => *date = format!("{date} {cell}"),
            _ => cells.push(cell.to_owned()),
        }
    }
    cells
}

fn konect_declaration(text: &str) -> Vec<String> {
    let first_line = text.trim_start().lines().next().unwrap_or_default().to_lowercase();
    let comment = first_line.strip_prefix('%').unwrap_or_default();
    let words: Vec<String> =
        comment.split([' ', '\t', ',', ';']).filter(|word| !word.is_empty()).map(Into::into).collect();
    if words.first().is_some_and(|kind| ["sym", "asym", "bip"].contains(&kind.as_str())) { words } else { Vec::new() }
}
