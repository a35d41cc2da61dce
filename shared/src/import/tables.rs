//! A graph given as a table of nodes and a table of edges.

use super::builder::Builder;
use super::table::{SOURCE, TARGET, Table};
use super::{Fault, File, Format, ImportError, Imported, decode};
use crate::wording::counted;

const ID: &[&str] = &["id", "nodeid", "node", "paperid", "key", "name", "vertex"];

/// The plain form: `id` and any other columns in one file, `source` and `target` in the other.
pub fn read_tables(nodes: File, edges: File) -> Result<Imported, ImportError> {
    let mut builder = Builder::default();
    add_nodes(nodes, &mut builder).map_err(|fault| fault.in_file(nodes))?;
    add_edges(edges, &mut builder).map_err(|fault| fault.in_file(edges))?;
    builder.finish(Format::Tables).map_err(|fault| fault.in_file(nodes))
}

/// Cora with its text, which keeps the labels in a table of their own.
pub struct Cora<'a> {
    pub texts: File<'a>,
    pub labels: File<'a>,
    pub citations: File<'a>,
}

pub fn read_cora(files: &Cora) -> Result<Imported, ImportError> {
    let mut builder = Builder::default();
    add_nodes(files.texts, &mut builder).map_err(|fault| fault.in_file(files.texts))?;
    let labels = table_of(files.labels, &[ID, &["label"]]).map_err(|fault| fault.in_file(files.labels))?;
    let [id, label] = [ID, &["label"]].map(|names| labels.column(names).unwrap_or(0));
    for (_, cells) in &labels.rows {
        let node = builder.node(&cells[id]).map_err(|fault| fault.in_file(files.labels))?;
        builder.set(node, "label", &cells[label]);
    }
    add_edges(files.citations, &mut builder).map_err(|fault| fault.in_file(files.citations))?;
    builder.finish(Format::Tables).map_err(|fault| fault.in_file(files.texts))
}

fn table_of(file: File, required: &[&[&str]]) -> Result<Table, Fault> {
    Table::require(&decode(file.bytes).map_err(Fault::new)?, required)
}

fn add_nodes(file: File, builder: &mut Builder) -> Result<(), Fault> {
    let table = table_of(file, &[ID])?;
    let id_column = table.column(ID).unwrap_or(0);
    if table.rows.is_empty() {
        return Err(Fault::new("there are no rows under the header"));
    }
    for (line, cells) in &table.rows {
        let id = &cells[id_column];
        if id.is_empty() {
            return Err(Fault::on_line(*line, "the id is empty"));
        }
        // A column without a name is a row index, as pandas writes it.
        let named = table
            .header
            .iter()
            .zip(cells)
            .enumerate()
            .filter(|&(column, (name, _))| column != id_column && !name.is_empty());
        let attributes: Vec<(String, String)> = named.map(|(_, (name, cell))| (name.clone(), cell.clone())).collect();
        match builder.find(id) {
            Some(earlier) if *builder.attributes(earlier) == attributes => builder.duplicate_nodes += 1,
            Some(_) => {
                return Err(Fault::on_line(*line, format!("the id {id:?} was used before, with other contents")));
            }
            None => {
                let node = builder.node(id)?;
                *builder.attributes(node) = attributes;
            }
        }
    }
    Ok(())
}

fn add_edges(file: File, builder: &mut Builder) -> Result<(), Fault> {
    let table = table_of(file, &[SOURCE, TARGET])?;
    let columns = [SOURCE, TARGET].map(|names| table.column(names).unwrap_or(0));
    let mut first_unknown = None;
    for (line, cells) in &table.rows {
        let ids = columns.map(|column| cells[column].as_str());
        match ids.map(|id| builder.find(id)) {
            [Some(u), Some(v)] => builder.edge(u, v)?,
            [source, _] => {
                builder.edges_to_unknown_nodes += 1;
                first_unknown.get_or_insert((*line, ids[usize::from(source.is_some())]));
            }
        }
    }
    match first_unknown {
        Some((line, id)) if builder.edges_to_unknown_nodes == table.rows.len() => {
            return Err(Fault::on_line(
                line,
                format!("no edge joins two ids of the nodes table; {id:?} is not among them"),
            ));
        }
        Some((line, id)) => builder.notes.push(format!(
            "Left out {} with an id that is no node's, the first being {id:?} on line {line} of {}.",
            counted(builder.edges_to_unknown_nodes, "edge"),
            file.name
        )),
        None => {}
    }
    Ok(())
}
