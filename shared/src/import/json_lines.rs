//! A table given as one JSON object a line, or as an array of objects.

use std::collections::HashMap;

use serde_json::{Map, Value};

use super::Fault;
use super::node_link::without_non_numbers;
use super::table::Table;

type Object = Map<String, Value>;

/// `None` where the text does not start as such a table does.
pub(super) fn read(text: &str) -> Option<Result<Table, Fault>> {
    let start = text.trim_start();
    let is_array = start.strip_prefix('[').is_some_and(|rest| rest.trim_start().starts_with('{'));
    (is_array || start.starts_with('{')).then(|| objects(&without_non_numbers(text), is_array).map(table))
}

fn objects(text: &str, is_array: bool) -> Result<Vec<(usize, Object)>, Fault> {
    let fault = |line: usize, error: serde_json::Error| {
        Fault::on_line(line, format!("not a JSON object: {}", error.to_string().split(" at line").next().unwrap_or("")))
    };
    if is_array {
        let objects: Vec<_> = serde_json::from_str(text).map_err(|error| fault(error.line(), error))?;
        return Ok((1..).zip(objects).collect());
    }
    let lines = (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty());
    lines
        .map(|(number, line)| Ok((number, serde_json::from_str(line).map_err(|error| fault(number, error))?)))
        .collect()
}

/// A field's column stands where the field first appears.
fn table(objects: Vec<(usize, Object)>) -> Table {
    let (mut header, mut columns) = (Vec::new(), HashMap::new());
    let mut row = |(line, object): (usize, Object)| {
        let mut cells = Vec::new();
        for (name, value) in object {
            let column = *columns.entry(name.clone()).or_insert(header.len());
            header.extend((column == header.len()).then_some(name));
            cells.resize(cells.len().max(column + 1), String::new());
            cells[column] = match value {
                Value::Null => String::new(),
                Value::String(text) => text.trim().to_owned(),
                other => other.to_string(),
            };
        }
        (line, cells)
    };
    let mut rows: Vec<(usize, Vec<String>)> = objects.into_iter().map(&mut row).collect();
    rows.iter_mut().for_each(|(_, cells)| cells.resize(header.len(), String::new()));
    Table { header, rows }
}
