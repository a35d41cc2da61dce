//! Rows of cells in one buffer. A `String` for each cell would take ten times the memory.

use crate::import::cells::{is_any_of, is_number};
use crate::import::notes::LineTally;

/// What a spreadsheet's last row or column may be called.
pub const TOTAL: &[&str] = &["total", "totals", "total:", "sum", "grand total", "summe", "gesamt"];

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
        let mut removed = LineTally::default();
        if let Some(row) = self.iter().next_back().filter(|row| row.is_totals()) {
            removed.add(row.line, &row.in_words());
        }
        if removed.in_words().is_some()
            && let Some((_, first_cell)) = self.starts.pop()
        {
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

    /// Empty past the row's end.
    pub fn cell(self, column: usize) -> &'a str {
        self.bounds.get(column..column + 2).map_or("", |ends| &self.text[ends[0]..ends[1]])
    }

    pub fn cells(self) -> impl DoubleEndedIterator<Item = &'a str> {
        (0..self.width()).map(move |column| self.cell(column))
    }
}
