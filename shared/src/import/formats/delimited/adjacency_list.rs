//! A node and its neighbours on each line.

use super::lines::listed_names;
use crate::import::builder::Builder;
use crate::import::error::Fault;
use crate::import::table::{Row, Rows};

pub fn add(rows: &Rows, builder: &mut Builder) -> Result<(), Fault> {
    rows.iter().try_for_each(|row| add_neighbours(row, row.cells().skip(1), builder))
}

/// Reads a table in which one cell may list several neighbours.
pub fn add_from_list_cells(rows: &Rows, builder: &mut Builder) -> Result<(), Fault> {
    let has_commas = |row: Row| row.cells().skip(1).any(|cell| cell.contains([',', ';', '|']));
    // Where ids have spaces in them, a space does not separate two.
    let keeps_spaces = rows.iter().any(|row| has_commas(row) || row.cell(0).contains(' '));
    for row in rows.iter() {
        add_neighbours(row, row.cells().skip(1).flat_map(|cell| listed_names(cell, keeps_spaces)), builder)?;
    }
    Ok(())
}

fn add_neighbours<'a>(row: Row, neighbours: impl Iterator<Item = &'a str>, builder: &mut Builder) -> Result<(), Fault> {
    if row.cell(0).is_empty() {
        return Err(Fault::on_line(row.line, "the line has neighbours, and no node before them"));
    }
    let node = builder.node(row.cell(0))?;
    for id in neighbours.filter(|id| !id.is_empty()) {
        let neighbour = builder.node(id)?;
        builder.edge(node, neighbour)?;
    }
    Ok(())
}
