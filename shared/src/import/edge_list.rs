//! One edge a line, with or without a header; also adjacency lists and plain adjacency matrices.

use super::Fault;
use super::builder::Builder;
use super::rows::{Row, Rows};
use super::table::{SOURCE, TARGET, Table, check_row_count, column_of, records};
use super::text::{content_lines, quoted_words};

const COMMENT_MARKS: &[&str] = &["#", "%", "//"];

pub(super) fn read(text: &str, is_adjacency_list: bool, builder: &mut Builder) -> Result<(), Fault> {
    check_row_count(text, super::MAX_EDGES, "edges")?;
    let is_commented_header = |table: &Table| COMMENT_MARKS.iter().any(|mark| table.header[0].starts_with(mark));
    let (mut rows, mut columns) = match Table::with_columns(text, &[SOURCE, TARGET]) {
        Some(Ok(table)) if !is_commented_header(&table) => {
            let columns = [SOURCE, TARGET].map(|names| table.column(names).unwrap_or(0));
            (table.rows, Some(columns))
        }
        Some(Err(fault)) if !text.trim_start().starts_with(['#', '%']) => return Err(fault),
        _ => (split_rows(text), None),
    };
    if columns.is_none() {
        if is_adjacency_list {
            return read_adjacency_list(&rows, builder);
        }
        if read_square_matrix(&rows, builder)? {
            return Ok(());
        }
        columns = take_header(&mut rows, builder);
        check_shape(&rows)?;
    }
    let [source, target] = columns.unwrap_or([0, 1]);
    for row in rows.iter() {
        let id = |column: usize| Some(row.cell(column)).filter(|id| !id.is_empty());
        match (id(source), id(target)) {
            (Some(source), Some(target)) => builder.edge_between(source, target)?,
            (Some(lone), None) => drop(builder.node(lone)?),
            (None, _) => return Err(Fault::on_line(row.line, "the edge has no source")),
        }
    }
    Ok(())
}

/// NetworkX follows an edge with its data as a Python dictionary.
fn without_data(line: &str) -> &str {
    let starts_data = |&(at, _): &(usize, &str)| line[..at].ends_with(' ');
    line.match_indices(['{', '#']).find(starts_data).map_or(line, |(at, _)| &line[..at - 1])
}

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
                records(line, delimiter).take(1).for_each(|(_, cells)| rows.push(number, cells));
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

/// Takes off a first row that is no edge: known column names, words above numbers, or a lone count.
fn take_header(rows: &mut Rows, builder: &mut Builder) -> Option<[usize; 2]> {
    let (line, first): (_, Vec<&str>) = rows.iter().next().map(|row| (row.line, row.cells().collect()))?;
    let rest = || rows.iter().skip(1);
    let named = column_of(&first, SOURCE).zip(column_of(&first, TARGET)).map(<[usize; 2]>::from);
    let mut has_words = vec![false; first.len()];
    let mut widest = 0;
    let is_in_doubt = named.is_none() && !first.iter().all(|cell| is_number(cell));
    for row in rest().take_while(|_| is_in_doubt) {
        widest = widest.max(row.width());
        for (has_word, cell) in has_words.iter_mut().zip(row.cells()) {
            *has_word = *has_word || !cell.is_empty() && !is_number(cell);
        }
    }
    let heads_numbers =
        (first.iter().zip(has_words).take(widest)).any(|(cell, has_word)| !has_word && !is_number(cell));
    let is_count = first.len() == 1 && is_number(first[0]) && rows.len() > 1 && rest().all(|row| row.width() > 1);
    if named.is_some() || is_count || heads_numbers {
        if named.is_none() {
            builder.notes.push(format!("Took line {line} ({:?}) for a header.", first.join(" ")));
        }
        rows.remove_first();
    }
    named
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
        row.cells().skip(1).try_for_each(|neighbour| builder.edge_between(row.cell(0), neighbour))?;
    }
    Ok(())
}

/// Reads the rows if they are a square of zeros and ones, or of numbers with the same names above and beside it.
fn read_square_matrix(rows: &Rows, builder: &mut Builder) -> Result<bool, Fault> {
    let is_square = rows.len() >= 3 && rows.iter().all(|row| row.width() == rows.len());
    let Some(top) = rows.iter().next().filter(|_| is_square) else { return Ok(false) };
    let has_names = top.cell(0).is_empty() && top.cells().eq(rows.iter().map(|row| row.cell(0)));
    let skip = usize::from(has_names);
    let value = |cell: &str| cell.parse::<f64>().ok().filter(|&value| has_names || value == 0.0 || value == 1.0);
    let Some(values) = (rows.iter().skip(skip))
        .map(|row| row.cells().skip(skip).map(value).collect::<Option<Vec<f64>>>())
        .collect::<Option<Vec<_>>>()
    else {
        return Ok(false);
    };
    let name = |index: usize| if has_names { top.cell(index + 1).to_owned() } else { index.to_string() };
    let nodes = (0..values.len()).map(|index| builder.node(&name(index))).collect::<Result<Vec<_>, _>>()?;
    for (row, &u) in values.iter().zip(&nodes) {
        row.iter().zip(&nodes).filter(|(value, _)| **value != 0.0).try_for_each(|(_, &v)| builder.edge(u, v))?;
    }
    builder.notes.push("Read the rows as an adjacency matrix.".to_owned());
    Ok(true)
}
