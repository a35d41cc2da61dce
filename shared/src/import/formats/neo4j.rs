//! Neo4j's exports through APOC, as CSV or JSON Lines. Both have the nodes and the relationships in one table.

use serde_json::Value;

use super::node_link::as_text;
use crate::import::builder::Builder;
use crate::import::edge_details::Direction;
use crate::import::error::Fault;
use crate::import::table::{MAX_TITLE_ROWS, Row, Table, is_json_table};

const CSV_COLUMNS: [&str; 5] = ["_id", "_labels", "_start", "_end", "_type"];

pub(super) fn is_export(text: &str) -> bool {
    if is_json_table(text) {
        let start: String = text.chars().take(100).filter(|letter| !letter.is_whitespace()).collect();
        return start.trim_start_matches('[').starts_with(r#"{"type":"node","id":"#);
    }
    let is_header = |line: &str| {
        let names: Vec<String> = line.split([',', ';', '\t']).map(|name| name.trim().replace('"', "")).collect();
        CSV_COLUMNS.iter().all(|column| names.iter().any(|name| name.eq_ignore_ascii_case(column)))
    };
    text.lines().take(MAX_TITLE_ROWS).any(is_header)
}

pub(super) fn read(text: &str, builder: &mut Builder) -> Result<(), Fault> {
    builder.set_direction(Direction::Directed);
    if is_json_table(text) { read_json(text, builder) } else { read_csv(text, builder) }
}

fn read_csv(text: &str, builder: &mut Builder) -> Result<(), Fault> {
    let table = Table::require(text, &[&["_id"], &["_start"], &["_end"]])?;
    builder.notes.extend(table.notes(None));
    let position = |name: &str| table.header.iter().position(|own| own.eq_ignore_ascii_case(name)).unwrap_or(0);
    let own_columns = CSV_COLUMNS.map(position);
    let [id, labels, start, end, relation] = own_columns;
    for row in table.rows.iter() {
        let cells = table.header.iter().zip(row.cells()).enumerate();
        let properties = cells.filter(|(column, (_, value))| !own_columns.contains(column) && !value.is_empty());
        let properties = properties.map(|(_, property)| property);
        if row.cell(start).is_empty() && !row.cell(id).is_empty() {
            let node = builder.node(row.cell(id))?;
            builder.set(node, "_labels", row.cell(labels))?;
            for (name, value) in properties {
                builder.set(node, name, value)?;
            }
        } else {
            add_relationship(row, [row.cell(start), row.cell(end)], row.cell(relation), builder)?;
            for (name, value) in properties {
                builder.leave_out_of_edges(name);
                builder.describe_last_edge(name, value);
            }
        }
    }
    Ok(())
}

fn read_json(text: &str, builder: &mut Builder) -> Result<(), Fault> {
    let table = Table::require(text, &[&["type"], &["id"]])?;
    let position = |name: &str| table.header.iter().position(|own| own == name);
    let [kind, id, labels, properties, start, end, relation] =
        ["type", "id", "labels", "properties", "start", "end", "label"].map(position);
    for row in table.rows.iter() {
        let cell = |column: Option<usize>| column.map_or("", |column| row.cell(column));
        let object = |column| serde_json::from_str::<Value>(cell(column)).unwrap_or_default();
        let properties = object(properties);
        let properties = properties.as_object().into_iter().flatten();
        if cell(kind) == "node" {
            let node = builder.node(cell(id))?;
            builder.set(node, "_labels", cell(labels))?;
            for (name, value) in properties {
                builder.set(node, name, &as_text(value).unwrap_or_default())?;
            }
        } else {
            let [source, target] = [start, end].map(|column| as_text(&object(column)["id"]).unwrap_or_default());
            add_relationship(row, [&source, &target], cell(relation), builder)?;
            for (name, value) in properties {
                builder.leave_out_of_edges(name);
                builder.describe_last_edge(name, value);
            }
        }
    }
    Ok(())
}

fn add_relationship(row: Row, [source, target]: [&str; 2], relation: &str, builder: &mut Builder) -> Result<(), Fault> {
    if source.is_empty() || target.is_empty() {
        return Err(Fault::on_line(row.line, "expected a node's id, or a relationship's start and end"));
    }
    let u = builder.end_of_edge(source)?;
    let v = builder.end_of_edge(target)?;
    builder.edge_of_relation(u, v, relation)
}
