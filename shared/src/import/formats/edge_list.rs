//! One edge a line, with or without a header; also adjacency lists and plain adjacency matrices.

use crate::import::builder::Builder;
use crate::import::error::Fault;
use crate::import::limits::MAX_EDGES;
use crate::import::scan::{content_lines, quoted_words};
use crate::import::table::{Row, Rows, SOURCE, TARGET, Table, check_row_count, column_of, records};

const COMMENT_MARKS: &[&str] = &["#", "%", "//"];

pub(super) fn read(text: &str, is_adjacency_list: bool, builder: &mut Builder) -> Result<(), Fault> {
    check_row_count(text, MAX_EDGES, "edges")?;
    if let Some(table) = table_of_edges(text)? {
        let columns = [SOURCE, TARGET].map(|names| table.column(names).unwrap_or(0));
        return add_edges(&table.rows, columns, builder);
    }
    let mut rows = split_rows(text);
    if is_adjacency_list {
        return read_adjacency_list(&rows, builder);
    }
    if let Some(matrix) = AdjacencyMatrix::of(&rows) {
        return matrix.add_to(builder);
    }
    let columns = take_header(&mut rows, builder).unwrap_or([0, 1]);
    check_shape(&rows)?;
    add_edges(&rows, columns, builder)
}

/// The text as a table, if a header that is not a comment names a source and a target.
fn table_of_edges(text: &str) -> Result<Option<Table>, Fault> {
    let is_comment = |table: &Table| COMMENT_MARKS.iter().any(|mark| table.header[0].starts_with(mark));
    match Table::with_columns(text, &[SOURCE, TARGET]) {
        Some(Ok(table)) if !is_comment(&table) => Ok(Some(table)),
        Some(Err(fault)) if !text.trim_start().starts_with(['#', '%']) => Err(fault),
        _ => Ok(None),
    }
}

/// A row without a target is a node on its own.
fn add_edges(rows: &Rows, [source, target]: [usize; 2], builder: &mut Builder) -> Result<(), Fault> {
    for row in rows.iter() {
        let source = row.cell(source);
        let target = row.cell(target);
        if source.is_empty() {
            return Err(Fault::on_line(row.line, "the edge has no source"));
        }
        if target.is_empty() {
            builder.node(source)?;
        } else {
            builder.edge_between(source, target)?;
        }
    }
    Ok(())
}

/// NetworkX follows an edge with its data as a Python dictionary.
fn without_data(line: &str) -> &str {
    let starts_data = |&(at, _): &(usize, &str)| line[..at].ends_with(' ');
    line.match_indices(['{', '#']).find(starts_data).map_or(line, |(at, _)| &line[..at - 1])
}

/// Splits lines at the delimiter that most of the first lines have, or else at white space.
fn split_rows(text: &str) -> Rows {
    let lines = || content_lines(text, COMMENT_MARKS).map(|(number, line)| (number, without_data(line)));
    let sample: Vec<_> = lines().take(20).collect();
    let is_common = |&delimiter: &u8| {
        2 * sample.iter().filter(|(_, line)| line.contains(char::from(delimiter))).count() > sample.len()
    };
    let delimiter = b"\t;,|".iter().copied().find(is_common);
    let mut rows = Rows::new();
    for (number, line) in lines() {
        let cells: Vec<&str> = match delimiter {
            Some(delimiter) if line.contains('"') => {
                if let Some((_, cells)) = records(line, delimiter).next() {
                    rows.push(number, cells);
                }
                continue;
            }
            Some(delimiter) if line.contains(char::from(delimiter)) => {
                line.split(char::from(delimiter)).map(str::trim).collect()
            }
            _ => quoted_words(line).into_iter().filter(|word| !["->", "--"].contains(word)).collect(),
        };
        if cells.iter().any(|cell| !cell.is_empty()) {
            rows.push(number, cells);
        }
    }
    rows
}

fn is_number(cell: &str) -> bool {
    cell.parse::<f64>().is_ok_and(f64::is_finite)
}

/// Removes a first row that is not an edge: known column names, words above numbers, or a lone count. Returns the
/// source and target columns if it names them.
fn take_header(rows: &mut Rows, builder: &mut Builder) -> Option<[usize; 2]> {
    let first_row = rows.iter().next()?;
    let first: Vec<&str> = first_row.cells().collect();
    if let Some((source, target)) = column_of(&first, SOURCE).zip(column_of(&first, TARGET)) {
        rows.remove_first();
        return Some([source, target]);
    }
    let is_lone_number = first.len() == 1 && is_number(first[0]);
    let is_count = is_lone_number && rows.len() > 1 && rows.iter().skip(1).all(|row| row.width() > 1);
    if is_count || has_word_above_numbers(&first, rows) {
        builder.notes.push(format!("Took line {} ({:?}) for a header.", first_row.line, first.join(" ")));
        rows.remove_first();
    }
    None
}

/// Whether some column has a word in the `first` row, and only numbers below it.
fn has_word_above_numbers(first: &[&str], rows: &Rows) -> bool {
    if first.iter().all(|cell| is_number(cell)) {
        return false;
    }
    let mut has_word_below = vec![false; first.len()];
    let mut widest = 0;
    for row in rows.iter().skip(1) {
        widest = widest.max(row.width());
        for (has_word, cell) in has_word_below.iter_mut().zip(row.cells()) {
            *has_word = *has_word || (!cell.is_empty() && !is_number(cell));
        }
    }
    let mut columns = first.iter().zip(has_word_below).take(widest);
    columns.any(|(top, has_word_below)| !is_number(top) && !has_word_below)
}

/// Prose also has two words a line, so rows of many different lengths are refused.
fn check_shape(rows: &Rows) -> Result<(), Fault> {
    let names_a_source = |row: &Row| row.width() == 1 && column_of(&[row.cell(0)], &SOURCE[..3]).is_some();
    if let Some(row) = rows.iter().next().filter(names_a_source) {
        return Err(Fault::on_line(row.line, "the header names a source, and no target"));
    }
    let Some(width) = rows.iter().map(Row::width).find(|&width| width > 1) else {
        return Err(Fault::new("no edges were found: expected two ids a line, or a graph format that is read here"));
    };
    let is_odd =
        |row: &Row| row.width() != width && !row.cells().skip(2).all(|cell| is_number(cell) || cell.is_empty());
    match rows.iter().find(is_odd) {
        Some(row) => Err(Fault::on_line(
            row.line,
            format!("{} cells, where earlier lines have {width}: this is not an edge list", row.width()),
        )),
        None => Ok(()),
    }
}

fn read_adjacency_list(rows: &Rows, builder: &mut Builder) -> Result<(), Fault> {
    for row in rows.iter() {
        builder.node(row.cell(0))?;
        for neighbour in row.cells().skip(1) {
            builder.edge_between(row.cell(0), neighbour)?;
        }
    }
    Ok(())
}

struct AdjacencyMatrix {
    names: Vec<String>,
    values: Vec<Vec<f64>>,
}

impl AdjacencyMatrix {
    /// The rows must be a square of zeros and ones, or of any numbers with the same names above and beside it.
    fn of(rows: &Rows) -> Option<Self> {
        let top = rows.iter().next()?;
        if rows.len() < 3 || rows.iter().any(|row| row.width() != rows.len()) {
            return None;
        }
        let has_names = top.cell(0).is_empty() && top.cells().eq(rows.iter().map(|row| row.cell(0)));
        let margin = if has_names { 1 } else { 0 };
        let value = |cell: &str| cell.parse::<f64>().ok().filter(|&value| has_names || value == 0.0 || value == 1.0);
        let mut values = Vec::new();
        for row in rows.iter().skip(margin) {
            values.push(row.cells().skip(margin).map(value).collect::<Option<_>>()?);
        }
        let name = |index: usize| if has_names { top.cell(index + 1).to_owned() } else { index.to_string() };
        Some(Self { names: (0..values.len()).map(name).collect(), values })
    }

    fn add_to(&self, builder: &mut Builder) -> Result<(), Fault> {
        let nodes = self.names.iter().map(|name| builder.node(name)).collect::<Result<Vec<_>, _>>()?;
        for (row, &u) in self.values.iter().zip(&nodes) {
            for (&value, &v) in row.iter().zip(&nodes) {
                if value != 0.0 {
                    builder.edge(u, v)?;
                }
            }
        }
        builder.notes.push("Read the rows as an adjacency matrix.".to_owned());
        Ok(())
    }
}
