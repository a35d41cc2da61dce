//! Gathers rows into matrices. Index headers are dropped; nothing is repaired.

use super::matrix_rows::{Part, Row, RowScanner};
use super::{LeadIn, Printed, Read, ReadValue};
use crate::graph::Matrix;

#[derive(Default)]
struct Block {
    rows: Vec<Row>,
    /// Where `[[` or `\begin` stood.
    opened_at: Option<usize>,
    follows_gap: bool,
}

struct Gatherer<'a> {
    text: &'a str,
    found: Vec<Printed>,
    block: Block,
    previous_end: usize,
}

pub(super) fn read_all(text: &str) -> Vec<Printed> {
    let mut gatherer = Gatherer { text, found: Vec::new(), block: Block::default(), previous_end: 0 };
    let mut scanner = RowScanner::default();
    let mut offset = 0;
    for line in text.split_inclusive('\n') {
        let parts = scanner.parts(line, offset);
        offset += line.len();
        let is_comment_inside = gatherer.block.opened_at.is_some() && line.trim_start().starts_with(['#', '%', '/']);
        if line.trim_start().starts_with("```") && !parts.iter().any(|part| matches!(part, Part::Row(_))) {
            gatherer.finish(None);
            scanner.forget_brackets();
        } else if parts.is_empty() {
            gatherer.block.follows_gap = true;
        } else if !(is_comment_inside && parts == [Part::Words]) {
            if parts == [Part::Words] {
                scanner.forget_brackets();
            }
            parts.into_iter().for_each(|part| gatherer.take(part));
        }
    }
    gatherer.finish(None);
    gatherer.found
}

impl Gatherer<'_> {
    fn take(&mut self, part: Part) {
        match part {
            Part::Words => self.finish(None),
            Part::MatrixEnd(end) => self.finish(Some(end)),
            Part::MatrixStart(start) => {
                self.finish(None);
                self.block.opened_at = Some(start);
            }
            Part::Row(row) => {
                if let Some(last) = self.block.rows.last_mut().filter(|_| row.is_continuation) {
                    last.cells.extend(row.cells);
                    last.has_ellipsis |= row.has_ellipsis;
                    last.span[1] = row.span[1];
                    return;
                }
                if self.block.is_followed_by_another(&row) {
                    self.finish(None);
                }
                self.block.follows_gap = false;
                self.block.rows.push(row);
            }
        }
    }

    fn finish(&mut self, closed_at: Option<usize>) {
        let block = std::mem::take(&mut self.block);
        let (Some(first), Some(last)) = (block.rows.first(), block.rows.last()) else { return };
        let span = [block.opened_at.unwrap_or(first.span[0]), closed_at.unwrap_or(last.span[1])];
        let ends_text = || !self.text[span[1]..].contains(char::is_alphanumeric);
        let rows = without_indices(
            block.rows.iter().filter(|row| !row.cells.is_empty()).map(|row| row.cells.clone()).collect(),
        );
        let is_abbreviated = block.rows.iter().any(|row| row.has_ellipsis);
        let width = rows.iter().map(Vec::len).max().unwrap_or(0);
        let is_wrapped = block.opened_at.is_some();
        let is_in_prose = block.rows.iter().any(|row| row.has_words_before);
        let (binary, all) =
            rows.iter().flatten().fold((0, 0), |(binary, all), &cell| (binary + usize::from(cell <= 1), all + 1));
        let is_matrix_like =
            all > 0 && 4 * binary >= 3 * all && (is_wrapped || width > 2 || width == 2 && !is_in_prose);
        // A few rows are quoted from a matrix, unless they are the start of one that the response broke off.
        let is_few = !is_wrapped && !is_abbreviated && (rows.len() == 1 || is_in_prose && 2 * rows.len() <= width);
        let counts_from_top =
            block.rows.iter().zip(0..).all(|(row, place)| row.label.is_none_or(|label| label == place));
        let is_broken_off = || counts_from_top && (rows.len() > 1 || !is_in_prose && width > 2) && ends_text();
        if !is_matrix_like || is_few && !is_broken_off() {
            return;
        }
        let lead_in = LeadIn::of(&self.text[self.previous_end.min(span[0])..span[0]]);
        self.previous_end = span[1];
        let read = Read { span, value: ReadValue::Matrix(rows), unknown_names: Vec::new() };
        self.found.push(Printed { read, lists_nodes: true, is_abbreviated, lead_in });
    }
}

impl Block {
    fn is_followed_by_another(&self, next: &Row) -> bool {
        let Some(last) = self.rows.last() else { return false };
        let is_complete = self.rows.len() >= last.cells.len();
        let restarts = matches!((last.label, next.label), (Some(before), Some(now)) if now <= before);
        self.opened_at.is_none()
            && (is_header(&next.cells) || restarts || self.follows_gap && (is_complete || last.cells.len() == 1))
    }
}

fn is_header(cells: &[u32]) -> bool {
    cells.len() > 2 && cells.is_sorted_by(|left, right| left < right)
}

fn without_indices(mut rows: Matrix) -> Matrix {
    let heads_longer_rows = rows.len() > 1
        && rows[0].len() <= 2
        && rows[0].is_sorted_by(|left, right| left < right)
        && rows.len() == rows[0].len() + 1
        && rows[1..].iter().all(|row| row.len() == rows[0].len() + 1);
    if heads_longer_rows || rows.first().is_some_and(|first| is_header(first)) {
        rows.remove(0);
    }
    let first_column: Vec<u32> = rows.iter().map(|row| row[0]).collect();
    if heads_longer_rows || is_header(&first_column) {
        rows.iter_mut().for_each(|row| drop(row.drain(..1)));
    }
    rows
}
