//! A graph given as a table of nodes and a table of edges.

use std::collections::{HashMap, HashSet};

use super::builder::Builder;
use super::columns::{Columns, normalised};
use super::error::{Fault, ImportError};
use super::file::File;
use super::format::Format;
use super::imported::Imported;
use super::limits::{MAX_EDGES, MAX_NODES};
use super::table::{SOURCE, TARGET, Table, check_row_count};
use crate::wording::counted;

pub(super) const ID: &[&str] = &["id", "nodeid", "node", "paperid", "key", "name", "vertex", "identifier", "uid"];
const EDGE_TYPE: &[&str] = &["edgetype", "relation", "relationship", "linktype", "type", "kind", "etype"];

/// Reads `nodes`, with `id` and any other columns, and `edges`, with `source` and `target`. `pairs` lists pairs to
/// predict, with the same columns as `edges`.
pub fn read_tables(nodes: File, edges: File, pairs: Option<File>, chosen: &Columns) -> Result<Imported, ImportError> {
    let mut builder = Builder::default();
    nodes.parse(|text| add_nodes(text, chosen, &mut builder))?;
    edges.parse(|text| add_edges(text, edges.name, chosen, &mut builder))?;
    if let Some(pairs) = pairs {
        pairs.parse(|text| add_candidates(text, &mut builder))?;
    }
    builder.finish(Format::Tables).map_err(|fault| fault.in_file(nodes.name))
}

/// Reads a table, and finds the position of each of `columns`: by the name that the user chose, or else by its usual
/// names. `noun` says what the rows are.
pub(super) fn table_with<const N: usize>(
    text: &str,
    columns: [(Option<&str>, &[&str]); N],
    max_rows: usize,
    noun: &str,
) -> Result<(Table, [usize; N]), Fault> {
    check_row_count(text, max_rows, noun)?;
    let names = columns.map(|(chosen, usual)| match chosen {
        Some(name) if !name.is_empty() => vec![name],
        _ => usual.to_vec(),
    });
    let table = Table::require(text, &names.each_ref().map(Vec::as_slice))?;
    let positions = names.map(|names| table.column(&names).unwrap_or(0));
    Ok((table, positions))
}

pub(super) fn add_nodes(text: &str, chosen: &Columns, builder: &mut Builder) -> Result<(), Fault> {
    let (table, [id_column]) = table_with(text, [(chosen.id.as_deref(), ID)], MAX_NODES, "nodes")?;
    if table.rows.is_empty() {
        return Err(Fault::new("there are no rows under the header"));
    }
    check_distinct_names(&table.header)?;
    builder.columns.id = Some(table.header[id_column].clone());
    // In some graphs the ids are names, and there is no other text.
    let id_is_text = chosen.text.iter().flatten().any(|name| normalised(name) == normalised(&table.header[id_column]));
    // A column without a name is a row index, as pandas writes it.
    let is_kept = |&(column, name): &(usize, &String)| (column != id_column || id_is_text) && !name.is_empty();
    let columns: Vec<_> = table.header.iter().enumerate().filter(is_kept).collect();
    for row in table.rows.iter() {
        let id = row.cell(id_column);
        if id.is_empty() {
            return Err(Fault::on_line(row.line, "the id is empty"));
        }
        if let Some(earlier) = builder.find(id) {
            let values = columns.iter().map(|&(column, _)| row.cell(column).trim());
            let earlier_values = builder.attributes(earlier).iter().map(|(_, value)| value.as_str());
            if !values.eq(earlier_values) {
                return Err(Fault::on_line(row.line, format!("the id {id:?} was used before, with other contents")));
            }
            builder.duplicate_nodes += 1;
            continue;
        }
        let node = builder.node(id)?;
        for &(column, name) in &columns {
            builder.set(node, name, row.cell(column))?;
        }
    }
    Ok(())
}

fn check_distinct_names(header: &[String]) -> Result<(), Fault> {
    let mut seen = HashSet::new();
    for name in header.iter().filter(|name| !name.is_empty()) {
        if !seen.insert(name.to_lowercase()) {
            return Err(Fault::new(format!("two columns are called {name:?}")));
        }
    }
    Ok(())
}

pub(super) fn add_edges(text: &str, file_name: &str, chosen: &Columns, builder: &mut Builder) -> Result<(), Fault> {
    let ends = [(chosen.source.as_deref(), SOURCE), (chosen.target.as_deref(), TARGET)];
    let (table, [source, target]) = table_with(text, ends, MAX_EDGES, "edges")?;
    if source == target {
        return Err(Fault::new(format!("{:?} cannot be both the source and the target", table.header[source])));
    }
    let type_column = edge_type_column(&table, chosen.edge_type.as_deref())?;
    builder.columns.source = Some(table.header[source].clone());
    builder.columns.target = Some(table.header[target].clone());
    builder.columns.edge_type = Some(type_column.map(|column| table.header[column].clone()).unwrap_or_default());

    // The line and the first unknown id of each edge that is left out.
    let mut unknown = Vec::new();
    for row in table.rows.iter() {
        let ids = [row.cell(source), row.cell(target)];
        match ids.map(|id| builder.find(id)) {
            [Some(u), Some(v)] => builder.typed_edge(u, v, type_column.map_or("", |column| row.cell(column)))?,
            [None, _] => unknown.push((row.line, ids[0])),
            [_, None] => unknown.push((row.line, ids[1])),
        }
    }
    builder.edges_to_unknown_nodes += unknown.len();
    let Some(&(line, id)) = unknown.first() else { return Ok(()) };
    check_for_rewritten_numbers(&unknown, builder)?;
    if unknown.len() == table.rows.len() {
        return Err(Fault::on_line(
            line,
            format!("no edge joins two ids of the nodes table; {id:?} is not among them"),
        ));
    }
    builder.notes.push(format!(
        "Left out {} with an id that is no node's, the first being {id:?} on line {line} of {file_name}.",
        counted(unknown.len(), "edge"),
    ));
    Ok(())
}

fn edge_type_column(table: &Table, chosen: Option<&str>) -> Result<Option<usize>, Fault> {
    // Gephi's `Type` column says whether an edge is directed.
    let is_direction = |cell: &str| ["directed", "undirected", "mixed"].contains(&cell.to_lowercase().as_str());
    let holds_directions = |column: usize| table.rows.iter().any(|row| is_direction(row.cell(column)));
    match chosen {
        Some("") => Ok(None),
        Some(name) => table.column(&[name]).map(Some).ok_or_else(|| Fault::new(format!("there is no column {name:?}"))),
        None => Ok(table.column(EDGE_TYPE).filter(|&column| !holds_directions(column))),
    }
}

/// A spreadsheet saves 007 as 7, and pandas saves 7 as 7.0. Only the user knows whether those are the same node.
fn check_for_rewritten_numbers(unknown: &[(usize, &str)], builder: &Builder) -> Result<(), Fault> {
    let ids_by_digits: HashMap<&str, &str> =
        builder.ids().filter_map(|id| Some((significant_digits(id)?, id))).collect();
    for &(line, id) in unknown {
        if let Some(similar) = significant_digits(id).and_then(|digits| ids_by_digits.get(digits)) {
            let advice = "ids are text, so save both files with them as text";
            return Err(Fault::on_line(line, format!("no node has the id {id:?}, but one has {similar:?}; {advice}")));
        }
    }
    Ok(())
}

/// `None` unless the id is a whole number.
fn significant_digits(id: &str) -> Option<&str> {
    let digits = id.strip_suffix(".0").unwrap_or(id);
    let is_number = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    is_number.then(|| digits.trim_start_matches('0'))
}

fn add_candidates(text: &str, builder: &mut Builder) -> Result<(), Fault> {
    let (table, [source, target]) = table_with(text, [(None, SOURCE), (None, TARGET)], MAX_NODES, "pairs")?;
    for row in table.rows.iter() {
        let node =
            |id: &str| builder.find(id).ok_or_else(|| Fault::on_line(row.line, format!("no node has the id {id:?}")));
        let u = node(row.cell(source))?;
        let v = node(row.cell(target))?;
        if u == v {
            return Err(Fault::on_line(row.line, "a pair needs two different nodes"));
        }
        builder.links.candidates.push([u, v]);
    }
    builder.links.is_the_usual_task = true;
    Ok(())
}
