//! Gathers rows into matrices. Index headers are dropped; nothing is repaired.

use super::matrix_rows::{Part, Row, RowScanner};
use super::printed::{LeadIn, Printed};
use super::side_by_side::without_earlier_halves;
use super::value::{Read, ReadValue};
use crate::graph::Weight;

type Matrix = Vec<Vec<u32>>;

/// Rows that may make one matrix.
#[derive(Default)]
struct Block {
    rows: Vec<Row>,
    /// Where `[[` or `\begin` stood.
    opened_at: Option<usize>,
    follows_gap: bool,
}

#[derive(Default)]
struct MatrixReader<'a> {
    text: &'a str,
    scanner: RowScanner,
    finished: Vec<Printed>,
    block: Block,
    previous_end: usize,
    in_code_fence: bool,
}

pub(super) fn read_all(text: &str) -> Vec<Printed> {
    let text = &without_earlier_halves(text);
    let mut reader = MatrixReader { text, ..MatrixReader::default() };
    let mut offset = 0;
    for line in text.split_inclusive('\n') {
        reader.read_line(line, offset);
        offset += line.len();
    }
    reader.finish_block(None);
    reader.finished
}

impl MatrixReader<'_> {
    fn read_line(&mut self, line: &str, offset: usize) {
        let parts = self.scanner.parts(line, offset);
        let is_code_fence = line.trim_start().starts_with("```") && !parts.iter().any(Part::is_row);
        if is_code_fence {
            self.finish_block(None);
            self.scanner.forget_brackets();
            self.in_code_fence = !self.in_code_fence;
            return;
        }
        if parts.is_empty() {
            self.block.follows_gap = true;
            return;
        }
        if parts == [Part::Words] {
            let is_comment_inside = self.block.opened_at.is_some() && line.trim_start().starts_with(['#', '%', '/']);
            if is_comment_inside {
                return;
            }
            self.scanner.forget_brackets();
        }
        for part in parts {
            match part {
                Part::Words => self.finish_block(None),
                Part::MatrixEnd(end) => self.finish_block(Some(end)),
                Part::MatrixStart(start) => {
                    self.finish_block(None);
                    self.block.opened_at = Some(start);
                }
                Part::Row(row) => self.add_row(row),
            }
        }
    }

    fn add_row(&mut self, row: Row) {
        if row.is_continuation
            && let Some(last) = self.block.rows.last_mut()
        {
            last.cells.extend(row.cells);
            last.has_ellipsis |= row.has_ellipsis;
            last.span[1] = row.span[1];
            return;
        }
        if self.block.ends_before(&row) {
            self.finish_block(None);
        }
        self.block.follows_gap = false;
        self.block.rows.push(row);
    }

    fn finish_block(&mut self, closed_at: Option<usize>) {
        let block = std::mem::take(&mut self.block);
        let (Some(first), Some(last)) = (block.rows.first(), block.rows.last()) else { return };
        let start = block.opened_at.unwrap_or(first.span[0]);
        let end = closed_at.unwrap_or(last.span[1]);
        let cells = block.rows.iter().map(|row| row.cells.clone()).filter(|cells| !cells.is_empty());
        let rows = without_indices(cells.collect());
        let text_before = &self.text[self.previous_end.min(start)..start];
        if !block.is_matrix(&rows, &self.text[end..]) {
            return;
        }
        if self.in_code_fence && is_program_input(text_before, &self.text[end..]) {
            self.previous_end = end;
            return;
        }
        let lead_in = LeadIn::of(text_before);
        let headings = block.headings(&rows);
        self.previous_end = end;
        let rows = rows.into_iter().map(|row| row.into_iter().map(Weight::from).collect()).collect();
        let read = Read { span: [start, end], value: ReadValue::Matrix(rows), unknown_names: Vec::new() };
        let is_abbreviated = block.is_abbreviated();
        self.finished.push(Printed {
            read,
            lists_nodes: true,
            is_abbreviated,
            one_sided_edges: Vec::new(),
            headings,
            lead_in,
        });
    }
}

impl Block {
    fn is_abbreviated(&self) -> bool {
        self.rows.iter().any(|row| row.has_ellipsis)
    }

    /// The numbers that stand beside `rows`, or else above them. `rows` are the block's cells without those.
    fn headings(&self, rows: &Matrix) -> Vec<String> {
        let written: Vec<&Row> = self.rows.iter().filter(|row| !row.cells.is_empty()).collect();
        let (header, body) = written.split_at(written.len().saturating_sub(rows.len()));
        let heading = |(row, cells): (&&Row, &Vec<_>)| match row.label {
            Some(label) => Some(label.to_string()),
            None => (row.cells.len() > cells.len()).then(|| row.cells[0].to_string()),
        };
        let beside: Option<Vec<String>> = body.iter().zip(rows).map(heading).collect();
        beside.unwrap_or_else(|| header.iter().flat_map(|row| &row.cells).map(ToString::to_string).collect())
    }

    /// `rows` are the block's cells without their indices.
    fn is_matrix(&self, rows: &Matrix, text_after: &str) -> bool {
        if !is_mostly_binary(rows) {
            return false;
        }
        if self.opened_at.is_some() {
            return true;
        }
        let width = rows.iter().map(Vec::len).max().unwrap_or(0);
        let is_in_prose = self.rows.iter().any(|row| row.has_words_before);
        let min_width = if is_in_prose { 3 } else { 2 };
        if width < min_width {
            return false;
        }
        let has_few_rows = rows.len() == 1 || is_in_prose && 2 * rows.len() <= width;
        if !has_few_rows || self.is_abbreviated() {
            return true;
        }
        // A few rows are only quoted from a matrix, unless they are the start of one that the response broke off.
        let counts_from_top =
            self.rows.iter().zip(0..).all(|(row, place)| row.label.is_none_or(|label| label == place));
        let looks_like_a_start = rows.len() > 1 || !is_in_prose && width > 2;
        counts_from_top && looks_like_a_start && !text_after.contains(char::is_alphanumeric)
    }

    /// Whether `next` starts another matrix, where no brackets say so.
    fn ends_before(&self, next: &Row) -> bool {
        let Some(last) = self.rows.last() else { return false };
        if self.opened_at.is_some() {
            return false;
        }
        let is_complete = self.rows.len() >= last.cells.len();
        let labels_restart = matches!((last.label, next.label), (Some(before), Some(now)) if now <= before);
        is_header(&next.cells) || labels_restart || self.follows_gap && is_complete
    }
}

/// Whether code assigns the matrix to a variable, and goes on to do more with that than print it.
fn is_program_input(before: &str, after: &str) -> bool {
    // Bounded, to stay linear.
    const REACH: usize = 2000;
    let is_in_name = |letter: char| letter.is_alphanumeric() || letter == '_';
    let line = before.trim_end().rsplit('\n').next().unwrap_or("");
    let Some((variable, _)) = line.split_once('=') else { return false };
    let Some(name) = variable.trim_end().rsplit(|letter| !is_in_name(letter)).next() else { return false };
    let code = after[..after.floor_char_boundary(REACH)].split("```").next().unwrap_or("");
    let works_on_it = |line: &str| {
        let is_passive = line.contains("print") && !line.contains(',') || line.trim_start().starts_with(['#', '/']);
        !is_passive && line.split(|letter| !is_in_name(letter)).any(|word| word == name)
    };
    !name.is_empty() && code.lines().any(works_on_it)
}

/// Whether at least three quarters of the cells are 0 or 1.
fn is_mostly_binary(rows: &Matrix) -> bool {
    let cells: usize = rows.iter().map(Vec::len).sum();
    let binary = rows.iter().flatten().filter(|&&cell| cell <= 1).count();
    cells > 0 && 4 * binary >= 3 * cells
}

fn is_header(cells: &[u32]) -> bool {
    cells.len() > 2 && cells.is_sorted_by(|left, right| left < right)
}

fn without_indices(mut rows: Matrix) -> Matrix {
    // The header of one or two columns could be a row of cells, so it is known by the shape of the whole.
    let has_short_header = rows.len() > 1
        && rows[0].len() <= 2
        && rows[0].is_sorted_by(|left, right| left < right)
        && rows.len() == rows[0].len() + 1
        && rows[1..].iter().all(|row| row.len() == rows[0].len() + 1);
    if has_short_header || rows.first().is_some_and(|first| is_header(first)) {
        rows.remove(0);
    }
    let first_column: Vec<u32> = rows.iter().map(|row| row[0]).collect();
    if has_short_header || is_header(&first_column) {
        for row in &mut rows {
            row.remove(0);
        }
    }
    rows
}
