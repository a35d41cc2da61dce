//! Gathers rows into matrices. Index headers are dropped; nothing is repaired.

use super::matrix_names::{column_names, in_order_of_ids, row_name};
use super::matrix_rows::{Part, Row, RowScanner};
use super::matrix_shape::{is_header, looks_like_cells, without_indices, without_indices_by_shape};
use super::names::Names;
use super::printed::{LeadIn, Printed};
use super::prose::Prose;
use super::side_by_side::without_earlier_halves;
use super::value::{Read, ReadValue};
use crate::graph::{Matrix, NodeId};

/// Rows that may make one matrix.
#[derive(Default)]
struct Block {
    rows: Vec<Row>,
    /// Where `[[` or `\begin` stood.
    opened_at: Option<usize>,
    follows_gap: bool,
    /// The names in the line above it.
    columns: Vec<NodeId>,
}

struct MatrixReader<'a> {
    text: &'a str,
    names: &'a Names,
    weighted: bool,
    scanner: RowScanner,
    finished: Vec<Printed>,
    block: Block,
    previous_end: usize,
    in_code_fence: bool,
}

pub(super) fn read_all(prose: &Prose) -> Vec<Printed> {
    let weighted = prose.task.graph.weighted;
    // Aligned weights leave gaps of many widths, so no gap marks a second matrix.
    let text = &if weighted { prose.text.to_owned() } else { without_earlier_halves(prose.text) };
    let mut reader = MatrixReader {
        text,
        names: &prose.names,
        weighted,
        scanner: RowScanner::new(weighted),
        finished: Vec::new(),
        block: Block::default(),
        previous_end: 0,
        in_code_fence: false,
    };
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
        if let Some(columns) = column_names(line, self.names) {
            self.finish_block(None);
            self.block.columns = columns;
            return;
        }
        let parts = self.parts(line, offset);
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

    /// A name that opens the line heads its row, however many words and digits it has.
    fn parts(&mut self, line: &str, offset: usize) -> Vec<Part> {
        if let Some((node, end)) = row_name(line, self.names) {
            let mut parts = self.scanner.clone().parts(&line[end..], offset + end);
            if let [Part::Row(row)] = &mut parts[..]
                && !row.has_words_before
            {
                row.node = Some(node);
                return parts;
            }
        }
        self.scanner.parts(line, offset)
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
        if self.block.ends_before(&row, self.weighted) {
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
        let rows = match block.opened_at {
            _ if !self.weighted => without_indices(cells.collect()),
            Some(at) if self.text[at..].starts_with('[') => cells.collect(),
            _ => without_indices_by_shape(cells.collect()),
        };
        let text_before = &self.text[self.previous_end.min(start)..start];
        if !looks_like_cells(&rows, self.weighted) || !block.is_matrix(&rows, &self.text[end..]) {
            return;
        }
        if self.in_code_fence && is_program_input(text_before, &self.text[end..]) {
            self.previous_end = end;
            return;
        }
        let lead_in = LeadIn::of(text_before);
        let headings = block.headings(&rows);
        let (rows, named_rows) = block.by_names(rows);
        self.previous_end = end;
        let read = Read { span: [start, end], value: ReadValue::Matrix(rows), unknown_names: Vec::new() };
        let is_abbreviated = block.is_abbreviated();
        self.finished.push(Printed {
            read,
            lists_nodes: true,
            is_abbreviated,
            one_sided_edges: Vec::new(),
            has_two_weights: false,
            named_rows,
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

    /// The cells in the graph's order, and the nodes that head them, if each row or each column has a name.
    fn by_names(&self, cells: Matrix) -> (Matrix, Vec<NodeId>) {
        let beside: Option<Vec<NodeId>> = self.rows.iter().map(|row| row.node).collect();
        let mut rows = beside.unwrap_or_else(|| self.columns.clone());
        if rows.len() != cells.len() {
            return (cells, Vec::new());
        }
        let cells = in_order_of_ids(cells, &rows, if self.columns.is_empty() { &rows } else { &self.columns });
        rows.sort_unstable();
        (cells, rows)
    }

    /// `rows` are the block's cells without their indices.
    fn is_matrix(&self, rows: &Matrix, text_after: &str) -> bool {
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
    fn ends_before(&self, next: &Row, weighted: bool) -> bool {
        let Some(last) = self.rows.last() else { return false };
        if self.opened_at.is_some() {
            return false;
        }
        let is_complete = self.rows.len() >= last.cells.len();
        let labels_restart = matches!((last.label, next.label), (Some(before), Some(now)) if now <= before);
        let names_restart = next.node.is_some() && next.node == self.rows[0].node;
        let is_new_header = is_header(&next.cells) && (is_complete || !weighted);
        is_new_header || labels_restart || names_restart || self.follows_gap && is_complete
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
