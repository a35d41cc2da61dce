//! A node and its neighbours on each line.

use super::ids::MissingIds;
use super::lines::listed_names;
use crate::import::builder::Builder;
use crate::import::error::Fault;
use crate::import::notes::LineTally;
use crate::import::table::{Row, Rows};

pub fn add(rows: &Rows, builder: &mut Builder) -> Result<(), Fault> {
    add_lists(rows, |row| row.cells().skip(1).collect(), builder)
}

/// Reads a table in which one cell may list several neighbours.
pub fn add_from_list_cells(rows: &Rows, builder: &mut Builder) -> Result<(), Fault> {
    let has_commas = |row: Row| row.cells().skip(1).any(|cell| cell.contains([',', ';', '|']));
    // Where ids have spaces in them, a space does not separate two.
    let keeps_spaces = rows.iter().any(|row| has_commas(row) || row.cell(0).contains(' '));
    add_lists(rows, |row| row.cells().skip(1).flat_map(|cell| listed_names(cell, keeps_spaces)).collect(), builder)
}

fn add_lists<'a>(
    rows: &'a Rows,
    neighbours: impl Fn(Row<'a>) -> Vec<&'a str>,
    builder: &mut Builder,
) -> Result<(), Fault> {
    let missing = MissingIds::among(rows.iter().map(|row| row.cell(0)));
    let mut with_marks = LineTally::default();
    for row in rows.iter() {
        if row.cell(0).is_empty() {
            return Err(Fault::on_line(row.line, "the line has neighbours, and no node before them"));
        }
        let node = builder.node(row.cell(0))?;
        let ids = neighbours(row);
        if ids.iter().any(|id| missing.is_mark(id)) {
            with_marks.add(row.line, &row.in_words());
        }
        for id in ids.into_iter().filter(|id| !id.is_empty() && !missing.is_mark(id)) {
            let neighbour = builder.node(id)?;
            builder.edge(node, neighbour)?;
        }
    }
    builder.notes.extend(with_marks.in_words().map(|lines| format!("Read {lines} without marks such as NA.")));
    Ok(())
}
