//! Removes the title above a file's data, and the totals and footnotes below it.

use std::collections::HashSet;

use super::edge_table::names_the_ends;
use super::lines::{Lines, Separator};
use crate::import::builder::Builder;
use crate::import::cells::is_number;
use crate::import::columns::Columns;
use crate::import::notes::LineTally;
use crate::import::table::{MAX_TITLE_ROWS, Row};

/// How many rows are searched for the words of a possible title.
const SAMPLE_ROWS: usize = 1000;

pub fn remove_titles(lines: &mut Lines, chosen: &Columns, builder: &mut Builder) {
    let top: Vec<Row> = lines.rows.iter().take(SAMPLE_ROWS).collect();
    let is_header = |row: &Row| names_the_ends(&row.cells().collect::<Vec<_>>(), &lines.rows, chosen);
    let above_header =
        top.iter().take(MAX_TITLE_ROWS).position(is_header).or_else(|| rows_above_matrix(&top, lines.rows.len()));
    let count = above_header.or_else(|| rows_above_gap(&top)).unwrap_or_else(|| undivided_rows(&top, lines.separator));
    let mut titles = LineTally::default();
    for row in &top[..count] {
        titles.add(row.line, &row.in_words());
    }
    builder.notes.extend(titles.left_out_as("a title"));
    for _ in 0..count {
        lines.rows.remove_first();
    }
    builder.notes.extend(lines.rows.remove_footnotes().left_out_as("a footnote"));
    builder.notes.extend(lines.rows.remove_totals().left_out_as("a row of totals"));
    lines.remove_margin();
}

/// How many rows stand above a square matrix that has the same names above it and beside it.
fn rows_above_matrix(rows: &[Row], row_count: usize) -> Option<usize> {
    let starts_matrix = |&above: &usize| {
        let names = rows[above].cells().skip(1);
        let has_same_names = names.zip(&rows[above + 1..]).all(|(name, row)| name == row.cell(0));
        let size = rows[above].filled_width();
        size > 2 && above + size == row_count && !is_number(rows[above].cell(0)) && has_same_names
    };
    let has_entries = rows.last()?.cells().skip(1).any(is_number);
    (0..rows.len().min(MAX_TITLE_ROWS)).find(starts_matrix).filter(|_| has_entries)
}

/// How many rows stand above the first empty line, if they are unlike the rows below it.
fn rows_above_gap(rows: &[Row]) -> Option<usize> {
    let has_gap = |pair: &[Row]| pair[1].line > pair[0].line + 1;
    let count = 1 + rows.windows(2).take(MAX_TITLE_ROWS).position(has_gap)?;
    let (above, below) = rows.split_at(count);
    let is_double_spaced = below.get(..2).is_some_and(has_gap);
    let data_width = below.iter().map(|row| row.filled_width()).max()?;
    let data: HashSet<&str> = below.iter().flat_map(|row| row.cells()).collect();
    let word_count = |cell: &&str| cell.split(' ').count();
    let longest_id = data.iter().map(word_count).max()?;
    let is_title = |row: &Row| {
        let cells: Vec<&str> = row.cells().filter(|cell| !cell.is_empty()).collect();
        let is_labelled = cells.first().is_some_and(|first| first.ends_with(':'));
        let has_words = cells.iter().any(|cell| cell.contains(char::is_alphabetic));
        let has_phrase = cells.iter().any(|cell| word_count(cell) > longest_id + 1);
        let known = cells.iter().filter(|&cell| data.contains(cell)).count();
        is_labelled || has_words && (cells.len() != data_width || has_phrase) && 2 * known < cells.len()
    };
    (!is_double_spaced && data_width > 1 && above.iter().all(is_title)).then_some(count)
}

/// How many rows at the top are a phrase in one cell, or Excel's `sep=;`.
fn undivided_rows(rows: &[Row], separator: Separator) -> usize {
    let is_title = |row: &&Row| {
        let first = row.cell(0);
        let is_phrase = row.filled_width() == 1 && first.contains(' ') && separator != Separator::Spaces;
        let is_id = rows.iter().any(|other| other.line != row.line && other.cells().any(|cell| cell == first));
        first.starts_with("sep=") || is_phrase && !is_id
    };
    rows.iter().take(MAX_TITLE_ROWS).take_while(is_title).count()
}
