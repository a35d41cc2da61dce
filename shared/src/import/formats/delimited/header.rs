//! Decides whether a file's first row is a header, where its names are not the usual ones.

use std::collections::HashSet;

use super::edge_table::names_the_ends;
use crate::import::builder::Builder;
use crate::import::cells::{is_counter, is_digits, is_missing_mark, is_number, is_value, whole_number_in};
use crate::import::columns::{Columns, normalised};
use crate::import::error::Fault;
use crate::import::table::{ID, Row, Rows, SOURCE, TARGET, column_of};
use crate::wording::clipped;

const NEIGHBOURS: &[&str] = &["neighbors", "neighbours", "adjacency", "adjacent", "adj", "targets", "friends", "links"];
/// Beside the usual names of ids and ends, words that are more often a column's name than a node's.
const COLUMN_NAMES: &[&str] = &[
    "label", "class", "category", "text", "title", "type", "weight", "relation", "date", "time", "user", "item",
    "person", "friend", "author", "paper", "actor", "movie", "employee", "manager", "gene", "protein", "origin", "von",
    "nach",
];
/// What the numbered columns of a node's neighbours may be called.
const NEIGHBOUR: &[&str] = &["friend", "neighbor", "neighbour", "contact", "choice", "nomination", "alter", "target"];
/// What pandas calls a row index.
const INDEX: &[&str] = &["", "unnamed0", "index"];

pub struct Header {
    pub line: usize,
    pub names: Vec<String>,
    /// How many columns were removed on its left.
    pub offset: usize,
}

impl Header {
    /// Whether its first column is called what a table of nodes calls it.
    pub fn starts_with_id(&self) -> bool {
        self.names.first().is_some_and(|name| ID.contains(&normalised(name).as_str()))
    }

    pub fn names_neighbours(&self) -> bool {
        column_of(&self.names, NEIGHBOURS) == Some(1)
    }

    pub fn names_one_neighbour(&self) -> bool {
        column_of(&self.names, NEIGHBOUR) == Some(1)
    }

    /// Whether a node is followed by a column for each neighbour, as under `Student,Friend 1,Friend 2`.
    pub fn numbers_neighbours(&self, rows: &Rows) -> bool {
        let Some(stem) = self.names.get(1..).and_then(stem_of_numbered) else { return false };
        // Under `paper,author1,author2`, the first column is not one of the nodes.
        let names: HashSet<&str> = rows.iter().map(|row| row.cell(0)).filter(|name| !is_value(name)).collect();
        NEIGHBOUR.contains(&stem.as_str()) || rows.iter().any(|row| names.contains(row.cell(1)))
    }
}

/// Removes a first row that is not an edge, and a row index with it. A row that only counts the nodes gives no header.
pub fn take_header(rows: &mut Rows, builder: &mut Builder) -> Result<Option<Header>, Fault> {
    let Some(first) = rows.iter().next() else { return Ok(None) };
    let names: Vec<&str> = first.cells().take(first.filled_width()).collect();
    let shown = format!("line {} ({:?})", first.line, clipped(&first.in_words(), 50));
    check_for_mistaken_first_row(first, rows)?;
    if is_count_row(&names, rows) {
        builder.notes.push(format!("Read {shown} as the size of the graph."));
        rows.remove_first();
        return Ok(None);
    }
    if !names_the_ends(&names, rows, &Columns::default()) {
        match first_row_kind(&names, rows) {
            FirstRow::Edge => return Ok(None),
            FirstRow::Doubtful if builder.details.is_some() && is_in_lower_case_alone(&names, rows) => {
                builder.notes.push(format!("Read {shown} as a header."));
            }
            FirstRow::Doubtful => {
                let advice = "If it is a header, call its columns `source` and `target`.";
                builder.notes.push(format!("Read {shown} as data. {advice}"));
                return Ok(None);
            }
            FirstRow::Header => builder.notes.push(format!("Read {shown} as a header.")),
        }
    }
    let mut header = Header { line: first.line, names: names.into_iter().map(str::to_owned).collect(), offset: 0 };
    rows.remove_first();
    remove_index(&mut header, rows, builder);
    Ok(Some(header))
}

fn check_for_mistaken_first_row(first: Row, rows: &Rows) -> Result<(), Fault> {
    if first.filled_width() == 1 && column_of(&[first.cell(0)], &SOURCE[..3]).is_some() {
        return Err(Fault::on_line(first.line, "the header names a source, and no target"));
    }
    // METIS gives the numbers of nodes and edges, and then each node's neighbours without the node itself.
    let [nodes, edges] = [0, 1].map(|column| whole_number_in(first.cell(column)));
    let cell_count = || rows.iter().skip(1).map(|row| row.width() as u64).sum::<u64>();
    let is_ragged = || rows.iter().any(|row| row.width() != first.width());
    if nodes == Some(rows.len() as u64 - 1) && edges.is_some_and(|edges| 2 * edges == cell_count()) && is_ragged() {
        return Err(Fault::on_line(first.line, "this is a METIS graph, which is not read; save it as an edge list"));
    }
    Ok(())
}

/// The number of nodes alone, or followed by the number of edges.
fn is_count_row(cells: &[&str], rows: &Rows) -> bool {
    /// With this many edges, a first edge that happens to equal both counts is too unlikely.
    const MANY_EDGES: usize = 5;
    let below = || rows.iter().skip(1);
    let edge_count = rows.len() - 1;
    match *cells {
        [nodes] => is_digits(nodes) && edge_count > 0 && below().all(|row| row.filled_width() > 1),
        [nodes, edges] if edges.parse() == Ok(edge_count) && edge_count > 1 => {
            let Ok(nodes) = nodes.parse::<usize>() else { return false };
            let ids: HashSet<&str> = below().flat_map(|row| [row.cell(0), row.cell(1)]).collect();
            let all_fit = ids.iter().all(|id| id.parse().ok().is_none_or(|id: usize| id <= nodes));
            all_fit && (ids.len() == nodes || ids.len() < nodes && edge_count >= MANY_EDGES)
        }
        _ => false,
    }
}

enum FirstRow {
    Header,
    Edge,
    /// It is read as an edge, with a note.
    Doubtful,
}

fn first_row_kind(cells: &[&str], rows: &Rows) -> FirstRow {
    let [first, second, ..] = *cells else { return FirstRow::Edge };
    let below = || rows.iter().skip(1);
    if rows.len() == 1 {
        return FirstRow::Edge;
    }
    if first.is_empty() || first.starts_with("Unnamed: ") {
        return FirstRow::Header;
    }
    // pandas numbers the columns that have no names.
    let is_numbered = first == "0" && is_counter(cells.iter().copied());
    if cells.iter().all(|cell| is_value(cell)) && !is_numbered {
        return FirstRow::Edge;
    }
    let recurs = below().any(|row| row.cells().take(3).any(|cell| cell == first || cell == second));
    if is_numbered && below().all(|row| !is_number(row.cell(0)) && !is_number(row.cell(1))) {
        return FirstRow::Header;
    }
    if recurs {
        let has_usual_names = column_of(cells, SOURCE).and(column_of(cells, TARGET)).is_some();
        // Only a sorted list is likely to start with the edge from 0 to 1.
        let is_out_of_order = || !below().map(|row| whole_number_in(row.cell(0))).is_sorted();
        return if has_usual_names || is_numbered && rows.len() > 10 && is_out_of_order() {
            FirstRow::Doubtful
        } else {
            FirstRow::Edge
        };
    }
    let has_numbered_pair = (1..cells.len().min(3)).any(|column| is_numbered_pair(cells, column, rows));
    let has_header_form = has_numbered_pair || has_numbered_columns(cells, rows) || is_from_query(cells, rows);
    if has_word_above_values(cells, rows) || has_column_names(cells) || has_header_form {
        FirstRow::Header
    } else if rows.len() > 2 && !cells.iter().skip(2).any(|cell| is_value(cell) && !is_numbered) {
        FirstRow::Doubtful
    } else {
        FirstRow::Edge
    }
}

/// As `student,buddy` is above people's names.
fn is_in_lower_case_alone(top: &[&str], rows: &Rows) -> bool {
    let is_capitalised = |row: Row| row.cells().take(2).all(|cell| cell.starts_with(char::is_uppercase));
    top.iter().all(|name| name.starts_with(char::is_lowercase)) && rows.iter().skip(1).all(is_capitalised)
}

/// Whether some column has a word at its top, and only numbers or dates below it.
fn has_word_above_values(top: &[&str], rows: &Rows) -> bool {
    let mut has_value = vec![false; top.len()];
    let mut has_word = vec![false; top.len()];
    for row in rows.iter().skip(1) {
        for (column, cell) in row.cells().enumerate().take(top.len()) {
            if !cell.is_empty() && !is_missing_mark(cell) {
                let found = if is_value(cell) { &mut has_value } else { &mut has_word };
                found[column] = true;
            }
        }
    }
    (0..top.len()).any(|column| !is_value(top[column]) && has_value[column] && !has_word[column])
}

fn has_column_names(cells: &[&str]) -> bool {
    let is_usual = |cell: &&&str| {
        let name = normalised(cell);
        let stem = name.strip_suffix("id").filter(|stem| !stem.is_empty()).unwrap_or(&name);
        [ID, SOURCE, TARGET, COLUMN_NAMES, NEIGHBOURS].iter().any(|names| names.contains(&stem))
    };
    cells.iter().filter(is_usual).count() >= 2 || normalised(cells[0]) == "id"
}

/// Whether the first and the `other` column are called, say, `protein1` and `protein2` or `User A` and `User B`, while
/// the ids below them are not formed in that way.
fn is_numbered_pair(top: &[&str], other: usize, rows: &Rows) -> bool {
    let [first, second] = [top[0], top[other]].map(normalised);
    let stem_before =
        |[one, two]: [char; 2]| first.strip_suffix(one).filter(|&it| second.strip_suffix(two) == Some(it));
    let Some(stem) = [['1', '2'], ['0', '1'], ['a', 'b'], ['x', 'y']].into_iter().find_map(stem_before) else {
        return false;
    };
    let is_alike =
        |row: Row| normalised(row.cell(0)).starts_with(stem) && normalised(row.cell(other)).starts_with(stem);
    !stem.is_empty() && !rows.iter().skip(1).all(is_alike)
}

/// "friend" for `Friend 1`, `Friend 2` and so on.
fn stem_of_numbered(names: &[impl AsRef<str>]) -> Option<String> {
    let stem = normalised(names.first()?.as_ref()).strip_suffix('1')?.to_owned();
    let are_numbered =
        names.iter().zip(1..).all(|(name, number)| normalised(name.as_ref()) == format!("{stem}{number}"));
    (names.len() > 1 && stem.chars().count() >= 3 && are_numbered).then_some(stem)
}

/// Whether the second and third columns are numbered, while no id below them is formed in that way.
fn has_numbered_columns(top: &[&str], rows: &Rows) -> bool {
    let Some(stem) = top.get(1..3).and_then(stem_of_numbered) else { return false };
    !rows.iter().skip(1).flat_map(Row::cells).any(|cell| normalised(cell).starts_with(&stem))
}

/// Whether the names are those that a Cypher or SQL query returns, such as `a.name` and `type(r)`. Hosts and user names
/// have that form too, but then so do the ids below them.
fn is_from_query(top: &[&str], rows: &Rows) -> bool {
    let is_word = |text: &str| {
        text.starts_with(char::is_alphabetic) && text.chars().all(|letter| letter.is_alphanumeric() || letter == '_')
    };
    let is_expression = |cell: &str| {
        let parts = cell.strip_suffix(')').map_or_else(|| cell.split_once('.'), |call| call.split_once('('));
        parts.is_some_and(|(first, second)| is_word(first) && is_word(second))
    };
    let ids_are_alike = || rows.iter().skip(1).flat_map(Row::cells).any(is_expression);
    let is_usual = top.iter().filter(|cell| cell.ends_with(".name")).count() >= 2;
    top.iter().filter(|cell| is_expression(cell)).count() >= 2 && (is_usual || !ids_are_alike())
}

/// pandas and R write each row's number before its cells. R may leave that column out of the header.
fn remove_index(header: &mut Header, rows: &mut Rows, builder: &mut Builder) {
    let width = header.names.len();
    if rows.iter().all(|row| row.filled_width() == width + 1) && is_counter(rows.iter().map(|row| row.cell(0))) {
        header.names.insert(0, String::new());
    }
    let is_index = |name: &&String| INDEX.contains(&normalised(name).as_str());
    header.offset = header.names.iter().take_while(is_index).count().min(header.names.len().saturating_sub(2));
    if header.offset > 0 {
        header.names.drain(..header.offset);
        rows.remove_columns(header.offset);
        builder.notes.push("Left out the first column as a row index.".to_owned());
    }
}
