//! A graph given as a table of nodes and a table of edges.

use std::collections::HashMap;

use super::builder::Builder;
use super::table::{SOURCE, TARGET, Table, check_row_count};
use super::{Columns, Fault, File, Format, ImportError, Imported, MAX_EDGES, MAX_NODES, decode, normalised};
use crate::graph::NodeId;
use crate::wording::counted;

pub(super) const ID: &[&str] = &["id", "nodeid", "node", "paperid", "key", "name", "vertex", "identifier", "uid"];
const EDGE_TYPE: &[&str] = &["edgetype", "relation", "relationship", "linktype", "type", "kind", "etype"];

/// The plain form: `id` and any other columns in one file, `source` and `target` in the other, and likewise in any
/// file of pairs to predict.
pub fn read_tables(nodes: File, edges: File, pairs: Option<File>, chosen: &Columns) -> Result<Imported, ImportError> {
    let mut builder = Builder::default();
    add_nodes(nodes, chosen, &mut builder).map_err(|fault| fault.in_file(nodes))?;
    add_edges(edges, chosen, &mut builder).map_err(|fault| fault.in_file(edges))?;
    if let Some(pairs) = pairs {
        add_candidates(pairs, &mut builder).map_err(|fault| fault.in_file(pairs))?;
    }
    builder.finish(Format::Tables).map_err(|fault| fault.in_file(nodes))
}

/// The table, and the position of each column: the chosen one, or else the one with a usual name.
pub(super) fn table_with<const N: usize>(
    file: File,
    columns: [(Option<&str>, &[&str]); N],
    (max_rows, noun): (usize, &str),
) -> Result<(Table, [usize; N]), Fault> {
    let text = decode(file.bytes).map_err(Fault::new)?;
    check_row_count(&text, max_rows, noun)?;
    let names =
        columns.map(|(chosen, usual)| chosen.filter(|name| !name.is_empty()).map_or(usual.to_vec(), |name| vec![name]));
    let table = Table::require(&text, &names.each_ref().map(Vec::as_slice))?;
    let positions = names.map(|names| table.column(&names).unwrap_or(0));
    Ok((table, positions))
}

pub(super) fn add_nodes(file: File, chosen: &Columns, builder: &mut Builder) -> Result<(), Fault> {
    let (table, [id_column]) = table_with(file, [(chosen.id.as_deref(), ID)], (MAX_NODES, "nodes"))?;
    if table.rows.is_empty() {
        return Err(Fault::new("there are no rows under the header"));
    }
    let mut seen = HashMap::new();
    if let Some(name) =
        table.header.iter().find(|name| !name.is_empty() && seen.insert(name.to_lowercase(), ()).is_some())
    {
        return Err(Fault::new(format!("two columns are called {name:?}")));
    }
    builder.columns.id = Some(table.header[id_column].clone());
    // Ids that are names are all the text that some graphs have.
    let id_is_text = chosen.text.iter().flatten().any(|name| normalised(name) == normalised(&table.header[id_column]));
    // A column without a name is a row index, as pandas writes it.
    let is_kept = |&(column, name): &(usize, &String)| (column != id_column || id_is_text) && !name.is_empty();
    let columns: Vec<_> = (0..).zip(&table.header).filter(is_kept).collect();
    for row in table.rows.iter() {
        let id = row.cell(id_column);
        if id.is_empty() {
            return Err(Fault::on_line(row.line, "the id is empty"));
        }
        let values = columns.iter().map(|&(column, _)| row.cell(column).trim());
        match builder.find(id) {
            Some(earlier) if builder.attributes(earlier).iter().map(|(_, value)| value.as_str()).eq(values) => {
                builder.duplicate_nodes += 1;
            }
            Some(_) => {
                return Err(Fault::on_line(row.line, format!("the id {id:?} was used before, with other contents")));
            }
            None => {
                let node = builder.node(id)?;
                columns.iter().try_for_each(|&(column, name)| builder.set(node, name, row.cell(column)))?;
            }
        }
    }
    Ok(())
}

pub(super) fn add_edges(file: File, chosen: &Columns, builder: &mut Builder) -> Result<(), Fault> {
    let ends = [(chosen.source.as_deref(), SOURCE), (chosen.target.as_deref(), TARGET)];
    let (table, columns) = table_with(file, ends, (MAX_EDGES, "edges"))?;
    if columns[0] == columns[1] {
        return Err(Fault::new(format!("{:?} cannot be both the source and the target", table.header[columns[0]])));
    }
    // Gephi's `Type` says whether an edge is directed.
    let is_direction = |cell: &str| ["directed", "undirected", "mixed"].contains(&cell.to_lowercase().as_str());
    let type_column = match chosen.edge_type.as_deref() {
        Some("") => None,
        Some(name) => Some(table.column(&[name]).ok_or_else(|| Fault::new(format!("there is no column {name:?}")))?),
        None => table.column(EDGE_TYPE).filter(|&column| !table.rows.iter().any(|row| is_direction(row.cell(column)))),
    };
    let name_of = |column: Option<usize>| Some(column.map(|column| table.header[column].clone()).unwrap_or_default());
    let Columns { source, target, edge_type, .. } = &mut builder.columns;
    (*source, *target, *edge_type) = (name_of(Some(columns[0])), name_of(Some(columns[1])), name_of(type_column));
    let mut unknown = Vec::new();
    for row in table.rows.iter() {
        let ids = columns.map(|column| row.cell(column));
        match ids.map(|id| builder.find(id)) {
            [Some(u), Some(v)] => builder.typed_edge(u, v, type_column.map_or("", |column| row.cell(column)))?,
            [source, _] => unknown.push((row.line, ids[usize::from(source.is_some())])),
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
        "Left out {} with an id that is no node's, the first being {id:?} on line {line} of {}.",
        counted(unknown.len(), "edge"),
        file.name
    ));
    Ok(())
}

/// A spreadsheet saves 007 as 7, and pandas saves 7 as 7.0. Only the user knows whether those are the same node.
fn check_for_rewritten_numbers(unknown: &[(usize, &str)], builder: &Builder) -> Result<(), Fault> {
    fn as_number(id: &str) -> Option<&str> {
        let digits = id.strip_suffix(".0").unwrap_or(id);
        (!digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())).then(|| digits.trim_start_matches('0'))
    }
    let numbers: HashMap<&str, &str> = builder.ids().filter_map(|id| Some((as_number(id)?, id))).collect();
    match unknown.iter().find_map(|&(line, id)| Some((line, id, numbers.get(as_number(id)?)?))) {
        None => Ok(()),
        Some((line, id, node)) => Err(Fault::on_line(
            line,
            format!(
                "no node has the id {id:?}, but one has {node:?}; ids are text, so save both files with them as text"
            ),
        )),
    }
}

fn add_candidates(file: File, builder: &mut Builder) -> Result<(), Fault> {
    let (table, columns) = table_with(file, [(None, SOURCE), (None, TARGET)], (MAX_NODES, "pairs"))?;
    for row in table.rows.iter() {
        let node = |id: &str| -> Result<NodeId, Fault> {
            builder.find(id).ok_or_else(|| Fault::on_line(row.line, format!("no node has the id {id:?}")))
        };
        match [node(row.cell(columns[0]))?, node(row.cell(columns[1]))?] {
            [u, v] if u == v => return Err(Fault::on_line(row.line, "a pair needs two different nodes")),
            ends => builder.links.candidates.push(ends),
        }
    }
    builder.links.is_the_usual_task = true;
    Ok(())
}
