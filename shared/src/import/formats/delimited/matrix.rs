//! An adjacency matrix, with or without names above and beside it, or a matrix between two sets of nodes.

use std::collections::{HashMap, HashSet};

use crate::graph::NodeId;
use crate::import::builder::Builder;
use crate::import::cells::{is_any_of, is_counter, is_digits, is_missing_mark, is_number, number_in};
use crate::import::columns::normalised;
use crate::import::edge_details::Direction;
use crate::import::error::Fault;
use crate::import::table::{Row, Rows, TOTAL};
use crate::wording::{clipped, counted};

pub struct Matrix {
    row_names: Vec<String>,
    column_names: Vec<String>,
    entries: Entries,
}

impl Matrix {
    /// `None` unless the rows are a matrix.
    pub fn of(rows: &Rows) -> Result<Option<Self>, Fault> {
        let width = rows.iter().map(Row::filled_width).max().unwrap_or(0);
        let Some(top) = rows.iter().next().filter(|_| width >= 3 && rows.len() >= 3) else { return Ok(None) };
        match Self::with_both_margins(top, rows, width)? {
            Some(matrix) => Ok(Some(matrix)),
            None => Ok(Self::square(top, rows, width)),
        }
    }

    fn with_both_margins(top: Row, rows: &Rows, width: usize) -> Result<Option<Self>, Fault> {
        let corner = top.cell(0);
        // R leaves the corner out.
        let lacks_corner = !corner.is_empty() && top.filled_width() + 1 == width && rows.len() == width;
        if is_number(corner) && !lacks_corner {
            return Ok(None);
        }
        let mut above: Vec<&str> = top.cells().take(top.filled_width()).skip(usize::from(!lacks_corner)).collect();
        if above.len() + 1 != width {
            return Ok(None);
        }
        above.pop_if(|last| is_any_of(last, TOTAL));
        let Some(beside) = distinct(rows.iter().skip(1).map(|row| row.cell(0))) else { return Ok(None) };
        if is_adjacency_list(corner, &beside, rows) {
            return Ok(None);
        }
        let entries = Entries::read(rows.iter().skip(1), 1, above.len());
        if let Some(column_names) = as_row_names(&above, &beside) {
            // A data frame of three edges in three columns has the same numbers above it and beside it.
            let is_adjacency = entries.as_ref().is_ok_and(|entries| entries.look_like_adjacency(beside.len()));
            if above.len() <= 3 && is_counter(above) && !is_adjacency {
                return Ok(None);
            }
            return Ok(Some(Self { row_names: owned(&beside), column_names, entries: entries? }));
        }
        let Ok(entries) = entries else { return Ok(None) };
        let is_sparse = above.len() >= 3 && 3 * entries.0.len() <= 2 * above.len() * beside.len();
        let has_named_rows = !beside.iter().all(|name| is_digits(name));
        let is_two_mode = if corner.is_empty() {
            entries.are_binary() || has_named_rows && above.len() >= 3 || is_sparse && (has_named_rows || width > 4)
        } else {
            let has_named_columns = !above.iter().any(|name| is_number(name));
            !lacks_corner && has_named_columns && (entries.are_binary() || is_sparse)
        };
        let has_names = distinct(above.iter().copied()).is_some();
        Ok((is_two_mode && has_names).then(|| Self::two_mode(&beside, &above, entries)))
    }

    /// Numbers above and beside a matrix count different things. A name that is in both places is one node.
    fn two_mode(beside: &[&str], above: &[&str], entries: Entries) -> Self {
        let are_numbers = beside.iter().chain(above).all(|name| is_digits(name));
        let names = |names: &[&str], side: &str| {
            if are_numbers { names.iter().map(|name| format!("{side} {name}")).collect() } else { owned(names) }
        };
        Self { row_names: names(beside, "row"), column_names: names(above, "column"), entries }
    }

    /// A full square with names only above it, only beside it, or nowhere.
    fn square(top: Row, rows: &Rows, width: usize) -> Option<Self> {
        let size = width.min(rows.len());
        let [top_margin, left_margin] = [rows.len() - size, width - size];
        if top_margin + left_margin > 1 || rows.iter().any(|row| (0..width).any(|column| row.cell(column).is_empty())) {
            return None;
        }
        let margin: Vec<&str> = match [top_margin, left_margin] {
            [1, _] => top.cells().take(width).collect(),
            [_, 1] => rows.iter().map(|row| row.cell(0)).collect(),
            _ => Vec::new(),
        };
        let margin = distinct(margin.into_iter())?;
        let are_names = !margin.iter().any(|name| is_number(name)) || is_counter(margin.iter().copied());
        let entries = Entries::read(rows.iter().skip(top_margin), left_margin, size).ok()?;
        // Under or beside other numbers, a weighted edge list may have a diagonal of zeros by chance.
        let is_matrix = match margin.first() {
            Some(name) if is_number(name) => entries.are_binary() || entries.are_symmetric(),
            _ => entries.look_like_adjacency(size),
        };
        let names = if margin.is_empty() { (0..size).map(|node| node.to_string()).collect() } else { owned(&margin) };
        (are_names && is_matrix).then(|| Self { row_names: names.clone(), column_names: names, entries })
    }

    pub fn add_to(&self, builder: &mut Builder) -> Result<(), Fault> {
        let mut nodes_of =
            |names: &[String]| names.iter().map(|name| builder.node(name)).collect::<Result<Vec<NodeId>, _>>();
        let row_nodes = nodes_of(&self.row_names)?;
        let column_nodes = nodes_of(&self.column_names)?;
        let is_weighted = !self.entries.are_binary();
        for &([row, column], value) in &self.entries.0 {
            builder.edge(row_nodes[row], column_nodes[column])?;
            if is_weighted {
                builder.describe_last_edge("weight", value);
            }
        }
        if is_weighted {
            builder.leave_out_of_edges("weight");
        }
        let is_one_mode = row_nodes.len() == column_nodes.len() && builder.node_count() == row_nodes.len();
        if is_one_mode {
            builder.set_direction(Direction::ByRows);
        }
        builder.notes.push(if is_one_mode {
            "Read the rows as an adjacency matrix.".to_owned()
        } else {
            let rows = counted(row_nodes.len(), "row");
            let columns = counted(column_nodes.len(), "column");
            format!("Read a matrix of {rows} and {columns}, each of which is a node.")
        });
        Ok(())
    }
}

/// The row, the column and the value of each entry that is not zero.
struct Entries(Vec<([usize; 2], f64)>);

impl Entries {
    fn read<'a>(rows: impl Iterator<Item = Row<'a>>, margin: usize, width: usize) -> Result<Self, Fault> {
        let mut entries = Vec::new();
        for (index, row) in rows.enumerate() {
            for (column, cell) in row.cells().skip(margin).take(width).enumerate() {
                let not_a_number = || format!("{:?} in the matrix is not a number", clipped(cell, 30));
                let value = entry_in(cell).ok_or_else(|| Fault::on_line(row.line, not_a_number()))?;
                if value != 0.0 {
                    entries.push(([index, column], value));
                }
            }
        }
        Ok(Self(entries))
    }

    fn are_binary(&self) -> bool {
        self.0.iter().all(|&(_, value)| value == 1.0)
    }

    fn are_symmetric(&self) -> bool {
        let values: HashMap<[usize; 2], f64> = self.0.iter().copied().collect();
        self.0.iter().all(|([row, column], value)| values.get(&[*column, *row]) == Some(value))
    }

    /// Whether a square of numbers is a matrix, and not as many weighted edges as it has columns.
    fn look_like_adjacency(&self, size: usize) -> bool {
        let has_empty_diagonal = self.0.iter().all(|([row, column], _)| row != column);
        let is_sparse = 3 * self.0.len() <= 2 * size * size;
        let has_fractional_ids = self.0.iter().any(|&([_, column], value)| column < 2 && value.fract() != 0.0);
        self.are_binary()
            || has_empty_diagonal
            || size > 3 && is_sparse
            || (size > 3 || has_fractional_ids) && self.are_symmetric()
    }
}

/// An adjacency list may start with a node and all the others, as a header does. Its other lines have names or nothing.
fn is_adjacency_list(corner: &str, beside: &[&str], rows: &Rows) -> bool {
    let names: HashSet<&str> = beside.iter().copied().chain([corner]).collect();
    let mut cells = rows.iter().skip(1).flat_map(|row| row.cells().skip(1)).filter(|cell| !cell.is_empty());
    !corner.is_empty() && cells.all(|cell| names.contains(cell) && !is_number(cell))
}

fn entry_in(cell: &str) -> Option<f64> {
    if cell.is_empty() || is_missing_mark(cell) || is_any_of(cell, &[".", "false", "no"]) {
        Some(0.0)
    } else if is_any_of(cell, &["x", "✓", "true", "yes"]) {
        Some(1.0)
    } else {
        number_in(cell)
    }
}

/// The names, if none is empty or repeated.
fn distinct<'a>(names: impl Iterator<Item = &'a str>) -> Option<Vec<&'a str>> {
    let mut seen = HashSet::new();
    names.map(|name| (!name.is_empty() && seen.insert(name)).then_some(name)).collect()
}

/// The columns' names as the rows spell them, if both name the same nodes. In a header R writes `1` as `X1` or `V1`,
/// and `Ann Lee` as `Ann.Lee`.
fn as_row_names(above: &[&str], beside: &[&str]) -> Option<Vec<String>> {
    if above.len() != beside.len() {
        return None;
    }
    let exact: HashSet<&str> = beside.iter().copied().collect();
    let by_plain_name: HashMap<String, &str> = beside.iter().map(|&name| (normalised(name), name)).collect();
    let row_name = |name: &&str| {
        let plain = normalised(name);
        let without_prefix = || by_plain_name.get(plain.strip_prefix(['x', 'v']).filter(|rest| is_digits(rest))?);
        exact.get(*name).or_else(|| by_plain_name.get(&plain)).or_else(without_prefix).copied()
    };
    let names: Vec<&str> = above.iter().map(row_name).collect::<Option<_>>()?;
    distinct(names.into_iter()).map(|names| owned(&names))
}

fn owned(names: &[&str]) -> Vec<String> {
    names.iter().map(|&name| name.to_owned()).collect()
}
