//! Rows of cells in one buffer. A `String` for each cell would take ten times the memory.

use crate::import::cells::{is_any_of, is_number};
use crate::import::notes::LineTally;

/// What a spreadsheet's last row or column may be called.
pub const TOTAL: &[&str] = &["total", "totals", "total:", "sum", "grand total", "summe", "gesamt"];
/// What stands before the colon in a note under a table.
const NOTE: &[&str] = &["source", "sources", "data source", "note", "notes", "quelle", "fuente"];

pub struct Rows {
    text: String,
    /// Cell `i` is the text between bounds `i` and `i + 1`.
    bounds: Vec<usize>,
    /// Each row's line, and its first cell.
    starts: Vec<(usize, usize)>,
}

#[derive(Clone, Copy)]
pub struct Row<'a> {
    /// The line of the file on which the row starts.
    pub line: usize,
    text: &'a str,
    bounds: &'a [usize],
}

impl Rows {
    pub fn new() -> Self {
        Self { text: String::new(), bounds: vec![0], starts: Vec::new() }
    }

    pub fn push(&mut self, line: usize, cells: impl IntoIterator<Item = impl AsRef<str>>) {
        self.starts.push((line, self.bounds.len() - 1));
        for cell in cells {
            self.text += cell.as_ref();
            self.bounds.push(self.text.len());
        }
    }

    pub fn remove_first(&mut self) {
        self.starts.drain(..self.len().min(1));
    }

    pub fn remove_columns(&mut self, count: usize) {
        if count > 0 {
            let mut rest = Self::new();
            for row in self.iter() {
                rest.push(row.line, row.cells().skip(count));
            }
            *self = rest;
        }
    }

    /// Removes a last row that adds up the others.
    pub fn remove_totals(&mut self) -> LineTally {
        let has_totals = self.iter().next_back().is_some_and(Row::is_totals);
        self.remove_last(usize::from(has_totals))
    }

    /// Removes the notes under a table, such as "Source: own survey".
    pub fn remove_footnotes(&mut self) -> LineTally {
        const MAX_FOOTNOTES: usize = 10;
        let could_be_note = |row: &Row| row.filled_width() == 1 || row.is_labelled_note();
        let tail = self.iter().rev().take(MAX_FOOTNOTES).take_while(could_be_note).count();
        let first = (self.len() - tail..self.len()).find(|&index| self.starts_footnotes(index));
        self.remove_last(first.map_or(0, |first| self.len() - first))
    }

    /// Whether the row is labelled as a note, or is a phrase after an empty line, and is unlike the ids above it.
    fn starts_footnotes(&self, index: usize) -> bool {
        let mut upwards = self.iter().rev().skip(self.len() - 1 - index);
        let (Some(row), Some(previous)) = (upwards.next(), upwards.next()) else { return false };
        let above = || self.iter().take(index);
        let text = row.cell(0);
        let word_count = |cell: &str| cell.split(' ').count();
        let is_phrase = || above().all(|other| word_count(other.cell(0)) + 1 < word_count(text));
        let is_note = if row.is_labelled_note() {
            !above().any(|other| other.cell(0).contains(':'))
        } else {
            row.line > previous.line + 1 && is_phrase()
        };
        is_note && !above().flat_map(Row::cells).any(|cell| cell == text)
    }

    fn remove_last(&mut self, count: usize) -> LineTally {
        let mut removed = LineTally::default();
        let last: Vec<Row> = self.iter().rev().take(count).collect();
        for row in last.into_iter().rev() {
            removed.add(row.line, &row.in_words());
        }
        let kept = self.len() - count;
        if let Some(&(_, first_cell)) = self.starts.get(kept) {
            self.starts.truncate(kept);
            self.bounds.truncate(first_cell + 1);
            self.text.truncate(self.bounds[first_cell]);
        }
        removed
    }

    pub fn len(&self) -> usize {
        self.starts.len()
    }

    pub fn is_empty(&self) -> bool {
        self.starts.is_empty()
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = Row<'_>> + Clone {
        self.starts.iter().enumerate().map(|(index, &(line, first))| {
            let end = self.starts.get(index + 1).map_or(self.bounds.len() - 1, |next| next.1);
            Row { line, text: &self.text, bounds: &self.bounds[first..=end] }
        })
    }
}

impl FromIterator<(usize, Vec<String>)> for Rows {
    fn from_iter<Lines: IntoIterator<Item = (usize, Vec<String>)>>(lines: Lines) -> Self {
        let mut rows = Self::new();
        for (line, cells) in lines {
            rows.push(line, cells);
        }
        rows
    }
}

impl<'a> Row<'a> {
    pub fn width(self) -> usize {
        self.bounds.len() - 1
    }

    /// The width without the empty cells at its end, with which a spreadsheet pads short rows.
    pub fn filled_width(self) -> usize {
        self.width() - self.cells().rev().take_while(|cell| cell.is_empty()).count()
    }

    /// Its cells with spaces between them, for a message.
    pub fn in_words(self) -> String {
        self.cells().collect::<Vec<_>>().join(" ")
    }

    /// A word such as "Total" and then numbers. An edge from a node called "sum" has no empty cell among them.
    fn is_totals(self) -> bool {
        let cells: Vec<&str> = self.cells().take(self.filled_width()).skip_while(|cell| cell.is_empty()).collect();
        let [name, sums @ ..] = &cells[..] else { return false };
        let is_unlike_an_edge = sums.len() > 3 || sums.contains(&"");
        is_any_of(name, TOTAL) && is_unlike_an_edge && sums.iter().all(|cell| cell.is_empty() || is_number(cell))
    }

    fn is_labelled_note(self) -> bool {
        let Some((label, rest)) = self.cell(0).split_once(':') else { return false };
        is_any_of(label, NOTE) && (rest.is_empty() || rest.starts_with(' '))
    }

    /// Empty past the row's end.
    pub fn cell(self, column: usize) -> &'a str {
        self.bounds.get(column..column + 2).map_or("", |ends| &self.text[ends[0]..ends[1]])
    }

    pub fn cells(self) -> impl DoubleEndedIterator<Item = &'a str> {
        (0..self.width()).map(move |column| self.cell(column))
    }
}
