//! A graph given as a table of nodes and a table of edges.

use std::collections::{HashMap, HashSet};

use super::builder::Builder;
use super::cells::{is_digits, whole_number_in};
use super::columns::{Columns, normalised};
use super::error::{Fault, ImportError};
use super::file::File;
use super::format::Format;
use super::imported::Imported;
use super::limits::{MAX_EDGES, MAX_NODES};
use super::table::{
    ID, SOURCE, TARGET, Table, WantedColumn, check_row_count, edge_type_column, missing_column, missing_header,
};
use crate::graph::NodeId;
use crate::wording::counted;

/// Reads `nodes`, with `id` and any other columns, and `edges`, with `source` and `target`. `pairs` lists pairs to
/// predict, with the same columns as `edges`.
pub fn read_tables(nodes: File, edges: File, pairs: Option<File>, chosen: &Columns) -> Result<Imported, ImportError> {
    let mut builder = Builder::default();
    nodes.parse(|text| add_nodes(text, nodes.name, chosen, &mut builder))?;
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
    columns: [WantedColumn; N],
    max_rows: usize,
    noun: &str,
) -> Result<(Table, [usize; N]), Fault> {
    check_row_count(text, max_rows, noun)?;
    let names = columns.map(WantedColumn::names);
    let required = names.each_ref().map(Vec::as_slice);
    let table = match Table::with_columns(text, &required) {
        Some(table) => table?,
        None => return Err(missing_column(text, &columns).unwrap_or_else(|| missing_header(text, &required))),
    };
    let positions = names.map(|names| table.column(&names).unwrap_or(0));
    Ok((table, positions))
}

pub(super) fn add_nodes(text: &str, file_name: &str, chosen: &Columns, builder: &mut Builder) -> Result<(), Fault> {
    let id = WantedColumn::chosen_or_named(chosen.id.as_deref(), ID);
    let (table, [id_column]) = table_with(text, [id], MAX_NODES, "nodes")?;
    if table.rows.is_empty() {
        return Err(Fault::new("there are no rows under the header"));
    }
    check_distinct_names(&table.header)?;
    builder.notes.extend(table.notes(Some(file_name)));
    builder.columns.id = Some(table.header[id_column].clone());
    // In some graphs the ids are names, and there is no other text.
    let id_is_text = chosen.text.iter().flatten().any(|name| normalised(name) == normalised(&table.header[id_column]));
    // A column without a name is a row index, as pandas writes it.
    let is_kept = |&(column, name): &(usize, &String)| (column != id_column || id_is_text) && !name.is_empty();
    let columns: Vec<_> = table.header.iter().enumerate().filter(is_kept).collect();
    note_unnamed_columns(&table, file_name, builder);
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

fn note_unnamed_columns(table: &Table, file_name: &str, builder: &mut Builder) {
    let is_filled = |column: usize| table.rows.iter().any(|row| !row.cell(column).is_empty());
    for column in (0..table.header.len()).filter(|&column| table.header[column].is_empty() && is_filled(column)) {
        builder.notes.push(format!("Left out column {} of {file_name}, which has no name.", column + 1));
    }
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
    let ends = [
        WantedColumn::chosen_or_named(chosen.source.as_deref(), SOURCE),
        WantedColumn::chosen_or_named(chosen.target.as_deref(), TARGET),
    ];
    let (table, [source, target]) = table_with(text, ends, MAX_EDGES, "edges")?;
    if source == target {
        return Err(Fault::new(format!("{:?} cannot be both the source and the target", table.header[source])));
    }
    let type_column = edge_type_column(&table.header, &table.rows, chosen.edge_type.as_deref())?;
    builder.notes.extend(table.notes(Some(file_name)));
    note_unnamed_columns(&table, file_name, builder);
    for (column, name) in table.header.iter().enumerate() {
        if ![Some(source), Some(target), type_column].contains(&Some(column)) && !name.is_empty() {
            builder.leave_out_of_edges(name);
        }
    }
    builder.columns.source = Some(table.header[source].clone());
    builder.columns.target = Some(table.header[target].clone());
    builder.columns.edge_type = Some(type_column.map(|column| table.header[column].clone()).unwrap_or_default());

    // The line and the first unknown id of each edge that is left out.
    let mut unknown = Vec::new();
    let mut exponents = Exponents::of(builder);
    for row in table.rows.iter() {
        let ids = [row.cell(source), row.cell(target)];
        match ids.map(|id| builder.find(id).or_else(|| exponents.find(id, builder))) {
            [Some(u), Some(v)] => builder.typed_edge(u, v, type_column.map_or("", |column| row.cell(column)))?,
            [None, _] => unknown.push((row.line, ids[0])),
            [_, None] => unknown.push((row.line, ids[1])),
        }
    }
    builder.notes.extend(exponents.note);
    builder.edges_to_unknown_nodes += unknown.len();
    let Some(&(line, id)) = unknown.first() else { return Ok(()) };
    check_for_rewritten_numbers(&unknown, builder)?;
    if unknown.len() == table.rows.len() {
        let id_column = builder.columns.id.as_deref().unwrap_or_default();
        let cause = format!(
            "no edge joins two nodes: {id:?} is not in the nodes' id column {id_column:?}; are the id, the source \
             and the target the right columns?"
        );
        return Err(Fault::on_line(line, cause));
    }
    builder.notes.push(format!(
        "Left out {} with an id that is no node's, the first being {id:?} on line {line} of {file_name}.",
        counted(unknown.len(), "edge"),
    ));
    Ok(())
}

/// R writes 100000 as `1e+05` in a column of doubles, and in full in a column of integers.
struct Exponents {
    /// The nodes whose own ids have an exponent.
    nodes: HashMap<u64, NodeId>,
    note: Option<String>,
}

impl Exponents {
    fn of(builder: &Builder) -> Self {
        let entry = |id| Some((Self::number_in(id)?, builder.find(id)?));
        Self { nodes: builder.ids().filter_map(entry).collect(), note: None }
    }

    fn number_in(id: &str) -> Option<u64> {
        if id.contains("e+") { whole_number_in(id) } else { None }
    }

    /// The node whose id is the same number, written in the other way.
    fn find(&mut self, id: &str, builder: &Builder) -> Option<NodeId> {
        let node = match Self::number_in(id) {
            Some(number) => builder.find(&number.to_string())?,
            None => *self.nodes.get(&id.parse().ok()?)?,
        };
        self.note.get_or_insert_with(|| {
            format!("Matched ids such as {id:?} by their value, since R writes 100000 as 1e+05.")
        });
        Some(node)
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
    is_digits(digits).then(|| digits.trim_start_matches('0'))
}

fn add_candidates(text: &str, builder: &mut Builder) -> Result<(), Fault> {
    let (table, [source, target]) = table_with(text, [SOURCE, TARGET].map(WantedColumn::named), MAX_NODES, "pairs")?;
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
