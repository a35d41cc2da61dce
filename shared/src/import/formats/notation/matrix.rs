//! An adjacency matrix in rows of cells, as people, MATLAB and LaTeX write it, with or without the nodes' names.

use super::body::Body;
use super::written::{Written, WrittenEdge};
use crate::import::cells::{is_any_of, is_digits, number_in};
use crate::import::edge_details::Direction;
use crate::import::error::Fault;
use crate::import::format::Format;
use crate::import::table::{is_blank_or_rule, records};
use crate::wording::counted;

const INFINITY: &[&str] = &["inf", "∞", "infinity", "\\infty", "np.inf", "math.inf", "oo"];

pub type Cells = Vec<Vec<String>>;

/// A cell's number, which is infinite where a matrix of distances has no edge.
pub fn entry_in(cell: &str) -> Option<f64> {
    match cell {
        "-" | "–" | "—" | "." | "·" | "False" | "false" => Some(0.0),
        "True" | "true" => Some(1.0),
        _ if is_any_of(cell, INFINITY) => Some(f64::INFINITY),
        _ => number_in(&cell.replace('−', "-")),
    }
}

pub fn are_entries(rows: &Cells) -> bool {
    !rows.is_empty() && rows.iter().flatten().all(|cell| entry_in(cell).is_some())
}

pub fn are_bits(rows: &Cells) -> bool {
    rows.iter().flatten().all(|cell| entry_in(cell).is_some_and(|entry| entry == 0.0 || entry == 1.0))
}

pub fn is_square(rows: &Cells) -> bool {
    rows.iter().all(|row| row.len() == rows.len())
}

/// For a square.
pub fn has_empty_diagonal(rows: &Cells) -> bool {
    let is_empty = |cell: &str| entry_in(cell).is_some_and(|entry| entry == 0.0 || entry.is_infinite());
    rows.iter().enumerate().all(|(index, row)| is_empty(&row[index]))
}

pub fn not_square(rows: &Cells) -> Fault {
    let (index, row) = rows.iter().enumerate().find(|(_, row)| row.len() != rows.len()).unzip();
    let [size, cells] = [counted(rows.len(), "row"), counted(row.map_or(0, Vec::len), "cell")];
    Fault::new(format!("the matrix has {size}, but row {} has {cells}", index.unwrap_or(0)))
}

/// For a square of entries. Without `names`, the nodes are numbered from 0.
pub fn written(rows: &Cells, names: Option<Vec<String>>) -> Written {
    let nodes = names.unwrap_or_else(|| (0..rows.len()).map(|row| row.to_string()).collect());
    // Where infinity marks a missing edge, 0 is a weight.
    let has_infinity = rows.iter().flatten().any(|cell| is_any_of(cell, INFINITY));
    let is_weighted = !are_bits(rows);
    let mut edges = Vec::new();
    for (source, row) in nodes.iter().zip(rows) {
        for (target, cell) in nodes.iter().zip(row) {
            let entry = entry_in(cell).unwrap_or(0.0);
            let is_zero_weight = has_infinity && source != target && cell.contains('0');
            if entry.is_finite() && (entry != 0.0 || is_zero_weight) {
                let edge = WrittenEdge::new(source, target);
                let weight = if cell.contains(',') { cell.clone() } else { entry.to_string() };
                edges.push(if is_weighted { edge.with("weight", weight) } else { edge });
            }
        }
    }
    Written { format: Format::Matrix, nodes, direction: Direction::ByRows, ..Written::of_edges(edges) }
}

pub fn read(body: &Body) -> Result<Option<Written>, Fault> {
    let text = body.text();
    let (text, is_declared) = match rows_of_latex(&text).or_else(|| rows_of_matlab(&text)) {
        Some(rows) => (rows, true),
        None => (text, false),
    };
    let rows = cells_of(&text);
    if let Some(matrix) = with_names(&rows).or_else(|| with_names_beside(&text)) {
        return Ok(Some(matrix));
    }
    let rows = unpacked(rows);
    if !are_entries(&rows) {
        return Ok(None);
    }
    if is_square(&rows) && (has_empty_diagonal(&rows) && !are_two_edges(&rows) || is_declared) {
        let matrix = written(&rows, None);
        // Two or three columns could also be edges.
        let is_doubtful = !is_declared && (rows.len() == 2 || rows.len() == 3 && !are_bits(&rows));
        return Ok(Some(if is_doubtful { matrix.with_note("Read the rows as an adjacency matrix.") } else { matrix }));
    }
    // Two rows may be an edge_index, and a row that counts the columns is a header.
    let is_wide = rows.len() > 2 && rows[0].len() > 2;
    if !is_square(&rows) && (is_declared || is_wide && are_bits(&rows)) { Err(not_square(&rows)) } else { Ok(None) }
}

/// `0 1` above `2 0` is more likely two edges than a matrix. A symmetric one, or one with a row of zeros, is not.
fn are_two_edges(rows: &Cells) -> bool {
    let [top, bottom] = &rows[..] else { return false };
    let is_edge = |row: &Vec<String>| row.iter().all(|cell| is_digits(cell)) && row.first() != row.last();
    is_edge(top) && is_edge(bottom) && top.last() != bottom.first()
}

/// The rows between `\begin{pmatrix}` and `\end{pmatrix}`, or the like, one on each line.
fn rows_of_latex(text: &str) -> Option<String> {
    let (_, opened) = text.split_once("\\begin{")?;
    let (environment, inside) = opened.split_once('}')?;
    let (inside, _) = inside.split_once("\\end{")?;
    let inside = if environment == "array" { inside.split_once('}')?.1 } else { inside };
    Some(inside.replace(['\n', '&'], " ").replace("\\\\", "\n"))
}

/// The rows of `A = [0 1; 1 0]`, one on each line.
fn rows_of_matlab(text: &str) -> Option<String> {
    let (before, inside) = text.trim_end_matches(';').strip_suffix(']')?.split_once('[')?;
    let is_whole = before.is_empty() || before.trim_end().ends_with('=');
    (is_whole && !inside.contains(['[', '(', '{']) && inside.contains([';', '\n'])).then(|| inside.replace(';', "\n"))
}

fn cells_of(text: &str) -> Cells {
    let first_line = text.trim_start().lines().next().unwrap_or("");
    let is_delimiter = |&mark: &char| first_line.contains(mark) && (mark != ',' || !has_decimal_commas(text));
    let mut rows: Cells = match ['\t', ';', ',', '|'].into_iter().find(is_delimiter) {
        Some(delimiter) => records(text, delimiter as u8).map(|(_, cells)| cells).collect(),
        None => text.lines().map(|line| line.split_whitespace().map(str::to_owned).collect()).collect(),
    };
    rows.retain(|row| !is_blank_or_rule(row));
    // The bars at both ends of a Markdown table's rows, or a comma after each row, make empty columns.
    if rows.iter().all(|row| row.last().is_some_and(String::is_empty)) {
        rows.iter_mut().for_each(|row| _ = row.pop());
    }
    if rows.iter().all(|row| row.first().is_some_and(String::is_empty)) {
        rows.iter_mut().for_each(|row| _ = row.remove(0));
    }
    rows
}

/// As in `0 2,5 1`.
fn has_decimal_commas(text: &str) -> bool {
    let is_cell = |word: &str| entry_in(word).is_some() && !word.ends_with(',');
    text.lines().all(|line| line.contains(' ') && line.split_whitespace().all(is_cell))
}

/// Rows such as `010`, with a cell for each digit.
fn unpacked(rows: Cells) -> Cells {
    let is_packed = |row: &Vec<String>| row.len() == 1 && row[0].bytes().all(|digit| b"01".contains(&digit));
    if !rows.iter().all(is_packed) {
        return rows;
    }
    rows.iter().map(|row| row[0].chars().map(String::from).collect()).collect()
}

/// A matrix with the same names above it and beside it. The corner may say "from/to" and "weight", as the playground's
/// own CSV does, since a directed graph's matrix can be symmetric and a weighted graph's can hold only 0 and 1.
fn with_names(rows: &Cells) -> Option<Written> {
    let (top, below) = rows.split_first()?;
    let (corner, above) = top.split_at(top.len().checked_sub(below.len()).filter(|&margin| margin <= 1)?);
    let beside = below.iter().map(|row| row.first());
    let are_distinct = above.iter().enumerate().all(|(index, name)| !name.is_empty() && !above[..index].contains(name));
    if !beside.eq(above.iter().map(Some)) || !are_distinct || corner.iter().any(|corner| entry_in(corner).is_some()) {
        return None;
    }
    let or_zero = |cell: &String| if cell.is_empty() { "-".to_owned() } else { cell.clone() };
    let entries: Cells = below.iter().map(|row| row[1..].iter().map(or_zero).collect()).collect();
    // A data frame of three edges in three columns has the same numbers above it and beside it.
    if !are_entries(&entries) || !is_square(&entries) || !has_empty_diagonal(&entries) {
        return None;
    }
    let mut matrix = written(&entries, Some(above.iter().map(|name| without_formula_guard(name)).collect()));
    let corner = corner.concat().to_lowercase();
    if corner.contains("from") && corner.contains("to") {
        matrix.direction = Direction::Directed;
    }
    matrix.is_weighted = corner.contains("weight");
    Some(matrix)
}

/// Rows such as `A: 0 1 0` or `A [0 1 0]`. In an adjacency list, no node has as many neighbours as there are nodes.
fn with_names_beside(text: &str) -> Option<Written> {
    let row = |line: &str| {
        let (name, cells) = line.split_once([':', '[', '|'])?;
        let cells = cells.split([' ', '\t', ',', '[', ']', '|']).filter(|cell| !cell.is_empty());
        Some((name.trim().to_owned(), cells.map(str::to_owned).collect::<Vec<_>>()))
            .filter(|(name, _)| !name.is_empty())
    };
    let (names, rows): (Vec<String>, Cells) = text.lines().map(row).collect::<Option<_>>()?;
    let is_matrix = rows.len() > 1 && are_entries(&rows) && is_square(&rows) && has_empty_diagonal(&rows);
    is_matrix.then(|| written(&rows, Some(names)).with_note("Read the rows as an adjacency matrix."))
}

/// Undoes [`crate::wording::spreadsheet_text`].
fn without_formula_guard(name: &str) -> String {
    name.strip_prefix('\'').filter(|rest| rest.starts_with(['=', '+', '-', '@'])).unwrap_or(name).to_owned()
}
