//! Adds one edge for each row, once it is known which columns hold the ends.

use std::borrow::Cow;
use std::collections::HashSet;

use super::ids::{MissingIds, check_for_lists, kinds_of_ends};
use crate::import::builder::Builder;
use crate::import::cells::{is_date, is_digits, is_missing_mark, whole_number_in};
use crate::import::error::Fault;
use crate::import::format::Format;
use crate::import::notes::LineTally;
use crate::import::table::{Row, Rows};
use crate::wording::{clipped, listed};

#[derive(Clone, Copy)]
pub struct EdgeColumns {
    pub ends: [usize; 2],
    /// The column of the edge's type.
    pub relation: Option<usize>,
    /// Whether the same id means one node as a source, and another as a target.
    pub are_ids_apart: bool,
}

impl EdgeColumns {
    pub const FIRST_TWO: Self = Self { ends: [0, 1], relation: None, are_ids_apart: false };

    fn is_other(self, column: usize) -> bool {
        !self.ends.contains(&column) && Some(column) != self.relation
    }
}

/// A row without a target is a node on its own. The `header` may be empty.
pub fn add_edges(rows: &Rows, header: &[String], columns: EdgeColumns, builder: &mut Builder) -> Result<Format, Fault> {
    check_for_lists(rows, columns.ends, &mut builder.notes)?;
    let missing = MissingIds::among(rows.iter().flat_map(|row| columns.ends.map(|column| row.cell(column))));
    let kinds = if columns.are_ids_apart {
        Some(["left", "right"].map(str::to_owned))
    } else {
        kinds_of_ends(rows, header, columns.ends, &mut builder.notes)
    };
    let spelling = IdSpelling::of(rows, columns.ends, kinds, &missing)?;
    let mut missing_ends = LineTally::default();
    let mut lone_nodes = LineTally::default();
    let mut comments = LineTally::default();
    let mut missing_marks = LineTally::default();
    for row in rows.iter() {
        let [source, target] = columns.ends.map(|column| row.cell(column));
        let first = row.cell(0);
        if first.starts_with("# ") || first.starts_with(['#', '%']) && row.width() == 1 && !header.is_empty() {
            comments.add(row.line, first);
            continue;
        }
        if source.is_empty() {
            return Err(Fault::on_line(row.line, "the edge has no source"));
        }
        if missing.is_mark(source) || missing.is_mark(target) {
            missing_ends.add(row.line, &row.in_words());
            for (end, id) in [source, target].into_iter().enumerate() {
                if !id.is_empty() && !missing.is_mark(id) {
                    builder.node(&spelling.id(id, end))?;
                }
            }
            continue;
        }
        let u = builder.node(&spelling.id(source, 0))?;
        if target.is_empty() {
            lone_nodes.add(row.line, source);
            continue;
        }
        if is_missing_mark(source) || is_missing_mark(target) {
            missing_marks.add(row.line, &row.in_words());
        }
        let v = builder.node(&spelling.id(target, 1))?;
        builder.edge_of_relation(u, v, columns.relation.map_or("", |column| row.cell(column)))?;
        if builder.details.is_some() {
            describe_edge(row, header, columns, builder);
        }
    }
    builder.notes.extend(comments.left_out_as("a comment"));
    builder.notes.extend(lone_nodes.in_words().map(|lines| format!("Read {lines} as a node without a target.")));
    let left_out = missing_ends.left_out_as("an edge with a missing end");
    builder.notes.extend(left_out.map(|note| format!("{note} The other end stays as a node.")));
    let advice = "If an end is missing there, delete the line.";
    builder.notes.extend(missing_marks.in_words().map(|lines| format!("Read {lines} as an edge. {advice}")));
    if spelling.has_decimals {
        builder.notes.push("Read ids such as 7.0 and 1e+05 as whole numbers.".to_owned());
    }
    if builder.details.is_none() {
        leave_out_other_columns(rows, header, columns, builder);
    }
    let is_between_ends = |relation| columns.ends == [0, 2] && relation == 1;
    Ok(if columns.relation.is_some_and(is_between_ends) { Format::Triples } else { Format::EdgeList })
}

/// Gives the row's other cells to the edge that it has just added.
fn describe_edge(row: Row, header: &[String], columns: EdgeColumns, builder: &mut Builder) {
    for (column, cell) in row.cells().enumerate().filter(|&(column, _)| columns.is_other(column)) {
        let name = header.get(column).filter(|name| name.contains(char::is_alphabetic));
        // A column without a name, before the ends, is a row index.
        if name.is_some() || column > columns.ends[0] {
            builder.describe_last_edge(&name.cloned().unwrap_or_else(|| format!("column {}", column + 1)), cell);
        }
    }
}

fn leave_out_other_columns(rows: &Rows, header: &[String], columns: EdgeColumns, builder: &mut Builder) {
    let width = rows.iter().map(Row::filled_width).max().unwrap_or(0);
    let mut unnamed = Vec::new();
    for column in (0..width).filter(|&column| columns.is_other(column)) {
        match header.get(column).filter(|name| name.contains(char::is_alphabetic)) {
            Some(name) => builder.leave_out_of_edges(name),
            None => unnamed.push((column + 1).to_string()),
        }
    }
    let numbers = match &unnamed[..] {
        [] => return,
        [only] => format!("column {only}"),
        [_, _] | [_, _, _] => format!("columns {}", listed(&unnamed)),
        _ => format!("{} other columns", unnamed.len()),
    };
    builder.notes.push(format!("Left out the edges' {numbers}."));
}

/// How a cell becomes an id.
pub struct IdSpelling {
    /// All ids are whole numbers, and some are written with a point or an exponent, as NumPy, pandas and R may do.
    has_decimals: bool,
    /// What stands before a source's id and a target's, if they are different kinds of node.
    kinds: Option<[String; 2]>,
}

impl IdSpelling {
    pub fn of(rows: &Rows, ends: [usize; 2], kinds: Option<[String; 2]>, missing: &MissingIds) -> Result<Self, Fault> {
        let mut has_decimals = false;
        let mut has_words = false;
        for row in rows.iter() {
            for id in ends.map(|column| row.cell(column)) {
                if id.is_empty() || is_digits(id) || missing.is_mark(id) {
                    continue;
                }
                check_not_rounded(id, row.line)?;
                has_words = has_words || whole_number_in(id).is_none();
                has_decimals = true;
            }
        }
        Ok(Self { has_decimals: has_decimals && !has_words, kinds })
    }

    /// `end` is 0 for a source, and 1 for a target.
    pub fn id<'a>(&self, cell: &'a str, end: usize) -> Cow<'a, str> {
        let rewritten = if self.has_decimals && !is_digits(cell) { whole_number_in(cell) } else { None };
        let id: Cow<str> = rewritten.map_or(cell.into(), |number| number.to_string().into());
        match &self.kinds {
            Some(kinds) => format!("{} {id}", kinds[end]).into(),
            None => id,
        }
    }
}

/// Excel saves a number of twelve digits or more as, say, `1.23457E+11`, so different ids become the same.
fn check_not_rounded(id: &str, line: usize) -> Result<(), Fault> {
    let is_short = id.len() <= "1.23457E+11".len();
    if is_short && id.contains("E+") && id.parse::<f64>().is_ok_and(|number| number >= 1e11) {
        let cause = format!("a spreadsheet has rounded the id {id:?}; format the ids as text, and save the file again");
        return Err(Fault::on_line(line, cause));
    }
    Ok(())
}

/// Refuses cells that no one would use as ids, in a file that has no header to say that they are.
pub fn check_ids(rows: &Rows, ends: [usize; 2]) -> Result<(), Fault> {
    /// arXiv's ids, such as 0704.0001, are larger.
    const MAX_MEASUREMENT: f64 = 100.0;
    for row in rows.iter() {
        // Between two columns alone, 1.2 may be the number of a section.
        let limit = if row.width() > 2 { MAX_MEASUREMENT } else { 1.0 };
        let is_fraction = |id: &str| id.parse::<f64>().is_ok_and(|it| it.fract() != 0.0 && it.abs() < limit);
        let is_cut = |id: &str| id.matches(['(', '[', '{']).count() != id.matches([')', ']', '}']).count();
        let is_day = |id: &str| row.width() > 2 && id.len() >= "1.1.2024".len() && is_date(id);
        let mut ids = ends.into_iter().map(|column| row.cell(column));
        if let Some(id) = ids.find(|id| !is_digits(id) && (is_fraction(id) || is_cut(id) || is_day(id))) {
            let advice = "give two ids a line, or name the `source` and the `target` in a header";
            return Err(Fault::on_line(row.line, format!("{:?} does not look like an id; {advice}", clipped(id, 40))));
        }
    }
    Ok(())
}

/// Refuses a phrase on a line of its own that is no node's id: a footnote, or an edge with another separator.
pub fn check_lone_cells(rows: &Rows) -> Result<(), Fault> {
    let mut phrases =
        rows.iter().filter(|row| row.width() == 1 && row.cell(0).contains([' ', '\t', ';', ','])).peekable();
    if phrases.peek().is_none() {
        return Ok(());
    }
    let ids: HashSet<&str> = rows.iter().filter(|row| row.width() > 1).flat_map(Row::cells).collect();
    let Some(row) = phrases.find(|row| !ids.contains(row.cell(0))) else { return Ok(()) };
    let advice = "separate its ids as the other lines do, or put # before it if it is a comment";
    Err(Fault::on_line(row.line, format!("{:?} is not an edge; {advice}", clipped(row.cell(0), 50))))
}
