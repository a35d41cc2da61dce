//! A table given as one JSON object a line, or as an array of objects. Only one object is held at a time.

use std::collections::HashMap;

use serde::Deserializer;
use serde::de::{SeqAccess, Visitor};
use serde_json::{Map, Value};

use super::Fault;
use super::node_link::without_non_numbers;
use super::rows::Rows;
use super::table::{Table, check_cell_count};

type Object = Map<String, Value>;

/// `None` where the text does not start as such a table does.
pub(super) fn read(text: &str) -> Option<Result<Table, Fault>> {
    let start = text.trim_start();
    let is_array = start.strip_prefix('[').is_some_and(|rest| rest.trim_start().starts_with('{'));
    (is_array || start.starts_with('{')).then(|| table(&without_non_numbers(text), is_array))
}

fn table(text: &str, is_array: bool) -> Result<Table, Fault> {
    let fault = |line: usize, error: serde_json::Error| {
        Fault::on_line(line, format!("not a JSON object: {}", error.to_string().split(" at line").next().unwrap_or("")))
    };
    let mut table = Table { header: Vec::new(), rows: Rows::new() };
    let mut columns = HashMap::new();
    // A field's column stands where the field first appears.
    let mut add = |line: usize, object: Object| {
        let mut cells = Vec::new();
        for (name, value) in object {
            let column = *columns.entry(name.clone()).or_insert(table.header.len());
            table.header.extend((column == table.header.len()).then_some(name));
            cells.resize(cells.len().max(column + 1), String::new());
            cells[column] = match value {
                Value::Null => String::new(),
                Value::String(text) => text.trim().to_owned(),
                other => other.to_string(),
            };
        }
        table.rows.push(line, cells);
        check_cell_count(table.header.len(), table.rows.len(), text)
    };
    if is_array {
        let mut json = serde_json::Deserializer::from_str(text);
        let added = json.deserialize_seq(EachObject(add)).and_then(|added| json.end().map(|()| added));
        added.map_err(|error| fault(error.line(), error))??;
    } else {
        for (number, line) in (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty()) {
            add(number, serde_json::from_str(line).map_err(|error| fault(number, error))?)?;
        }
    }
    Ok(table)
}

/// Hands on each object of an array with its number, until one is refused.
struct EachObject<Add>(Add);

impl<'de, Add: FnMut(usize, Object) -> Result<(), Fault>> Visitor<'de> for EachObject<Add> {
    type Value = Result<(), Fault>;

    fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("an array of objects")
    }

    fn visit_seq<Objects: SeqAccess<'de>>(mut self, mut objects: Objects) -> Result<Self::Value, Objects::Error> {
        let mut added = Ok(());
        let mut number = 0;
        while let Some(object) = objects.next_element()? {
            number += 1;
            added = added.and_then(|()| self.0(number, object));
        }
        Ok(added)
    }
}
