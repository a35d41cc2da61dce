//! A table of edges whose header says where the ends are.

use super::edges::{EdgeColumns, add_edges};
use super::lines::COMMENT_MARKS;
use crate::import::builder::Builder;
use crate::import::cells::is_date;
use crate::import::columns::{Columns, normalised};
use crate::import::error::Fault;
use crate::import::format::Format;
use crate::import::notes::quoted_list;
use crate::import::table::{Row, Rows, SOURCE, Table, column_of, edge_type_column, is_json_table};
use crate::wording::clipped;

const CYTOSCAPE_NAME: &[&str] = &["shared name", "name"];
const CYTOSCAPE_INTERACTION: &[&str] = &["shared interaction", "interaction"];

/// `None` unless the text is a table with such a header.
pub fn read(text: &str, chosen: &Columns, builder: &mut Builder) -> Result<Option<Format>, Fault> {
    let [source, target] = chosen.end_names();
    let is_comment = |table: &Table| {
        let first = &table.header[0];
        COMMENT_MARKS.iter().any(|mark| first.starts_with(mark)) && first != "#"
    };
    let table = match Table::with_columns(text, &[&source, &target]) {
        Some(Ok(table)) if !is_comment(&table) => table,
        Some(Err(fault)) if !text.trim_start().starts_with(['#', '%']) => return Err(fault),
        None if is_json_table(text) => Table::require(text, &[&source, &target])?,
        _ => return read_cytoscape_table(text, builder),
    };
    let Some(columns) = named_columns(&table.header, &table.rows, chosen)? else { return Ok(None) };
    builder.notes.extend(table.notes(None));
    add_edges(&table.rows, &table.header, columns, builder).map(Some)
}

/// Reads rows whose first is a header with the columns that the user chose.
pub fn read_chosen(mut rows: Rows, chosen: &Columns, builder: &mut Builder) -> Result<Format, Fault> {
    let header: Vec<String> = rows.iter().take(1).flat_map(Row::cells).map(str::to_owned).collect();
    rows.remove_first();
    let Some(columns) = named_columns(&header, &rows, chosen)? else {
        let wanted = quoted_list(chosen.end_names().map(|names| names[0]));
        return Err(Fault::new(format!("the header must name {wanted}, but it has {}", quoted_list(&header))));
    };
    add_edges(&rows, &header, columns, builder)
}

fn end_columns(header: &[impl AsRef<str>], rows: &Rows, chosen: &Columns) -> Option<[usize; 2]> {
    let [source, target] = chosen.end_names().map(|names| column_of(header, &names));
    let ends = [source?, target?];
    let names = ends.map(|column| header[column].as_ref());
    if chosen.names_an_end() || SOURCE[..3].contains(&normalised(names[0]).as_str()) {
        return Some(ends);
    }
    // `u` and `v`, or `node1` and `node2`, may as well be the ids of an edge.
    let uses_a_name = |row: Row| {
        let ids = ends.map(|column| row.cell(column));
        ids != names && [row.cell(0), ids[0], ids[1]].iter().any(|id| names.contains(id))
    };
    (!rows.iter().any(uses_a_name)).then_some(ends)
}

pub fn names_the_ends(header: &[impl AsRef<str>], rows: &Rows, chosen: &Columns) -> bool {
    end_columns(header, rows, chosen).is_some()
}

/// `None` if the header does not name both ends.
pub fn named_columns(header: &[String], rows: &Rows, chosen: &Columns) -> Result<Option<EdgeColumns>, Fault> {
    let Some(ends) = end_columns(header, rows, chosen) else { return Ok(None) };
    let [source, target] = ends.map(|column| &header[column]);
    if ends[0] == ends[1] {
        return Err(Fault::new(format!("{source:?} cannot be both the source and the target")));
    }
    let is_period = |row: &Row| ends.iter().all(|&column| is_date(row.cell(column)));
    let could_be_others = header.len() > 3 && !chosen.names_an_end() && normalised(source) != "source";
    if let Some(row) = rows.iter().next().filter(|row| could_be_others && is_period(row)) {
        let advice = "choose the ends of the edges with --source-column and --target-column";
        return Err(Fault::on_line(row.line, format!("{source:?} and {target:?} hold dates; {advice}")));
    }
    let relation = edge_type_column(header, rows, chosen.edge_type.as_deref())?;
    Ok(Some(EdgeColumns { ends, relation, are_ids_apart: false }))
}

/// Cytoscape's edge table has the ends only inside each edge's name, as in `a (pp) b`.
fn read_cytoscape_table(text: &str, builder: &mut Builder) -> Result<Option<Format>, Fault> {
    let Some(table) = Table::with_columns(text, &[CYTOSCAPE_NAME, CYTOSCAPE_INTERACTION]).transpose()? else {
        return Ok(None);
    };
    let [name, interaction] = [CYTOSCAPE_NAME, CYTOSCAPE_INTERACTION].map(|names| table.column(names).unwrap_or(0));
    let mut triples = Rows::new();
    for row in table.rows.iter() {
        let relation = row.cell(interaction);
        let Some((source, target)) = row.cell(name).split_once(&format!(" ({relation}) ")) else {
            let found = clipped(row.cell(name), 50);
            let cause = format!("the name {found:?} is not \"source ({relation}) target\"; export the network as SIF");
            return Err(Fault::on_line(row.line, cause));
        };
        triples.push(row.line, [source, target, relation]);
    }
    builder.notes.extend(table.notes(None));
    builder
        .notes
        .push(format!("Read the ends of each edge from its {:?}, as Cytoscape writes it.", table.header[name]));
    for column in (0..table.header.len()).filter(|column| ![name, interaction].contains(column)) {
        builder.leave_out_of_edges(&table.header[column]);
    }
    add_edges(&triples, &[], EdgeColumns { relation: Some(2), ..EdgeColumns::FIRST_TWO }, builder).map(Some)
}
