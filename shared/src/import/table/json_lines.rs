//! A table given as one JSON object a line, or as an array of objects. Only one object is held at a time.

use std::collections::HashMap;

use serde::Deserializer;
use serde::de::{SeqAccess, Visitor};
use serde_json::{Map, Value};

use super::rows::Rows;
use crate::import::error::Fault;
use crate::import::limits::check_cell_count;
use crate::import::scan::{json_error_cause, without_non_numbers};

type Object = Map<String, Value>;

pub fn is_json_table(text: &str) -> bool {
    let start = text.trim_start();
    start.strip_prefix('[').unwrap_or(start).trim_start().starts_with('{')
}

/// Returns the header and the rows.
pub(super) fn read(text: &str) -> Result<(Vec<String>, Rows), Fault> {
    let text = without_non_numbers(text);
    let mut table = ObjectTable { text: &text, header: Vec::new(), columns: HashMap::new(), rows: Rows::new() };
    if text.trim_start().starts_with('[') {
        let mut json = serde_json::Deserializer::from_str(&text);
        let added = json.deserialize_seq(&mut table).map_err(|error| not_an_object(error.line(), &error))?;
        json.end().map_err(|error| not_an_object(error.line(), &error))?;
        added?;
    } else {
        for (number, line) in (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty()) {
            let object = serde_json::from_str(line).map_err(|error| not_an_object(number, &error))?;
            table.add(number, object)?;
        }
    }
    Ok((table.header, table.rows))
}

fn not_an_object(line: usize, error: &serde_json::Error) -> Fault {
    Fault::on_line(line, format!("not a JSON object: {}", json_error_cause(error)))
}

struct ObjectTable<'a> {
    text: &'a str,
    /// The fields, in the order in which they first appear.
    header: Vec<String>,
    columns: HashMap<String, usize>,
    rows: Rows,
}

impl ObjectTable<'_> {
    fn add(&mut self, line: usize, object: Object) -> Result<(), Fault> {
        let mut cells = Vec::new();
        for (name, value) in object {
            let column = *self.columns.entry(name.clone()).or_insert(self.header.len());
            if column == self.header.len() {
                self.header.push(name);
            }
            cells.resize(cells.len().max(column + 1), String::new());
            cells[column] = match value {
                Value::Null => String::new(),
                Value::String(text) => text.trim().to_owned(),
                other => other.to_string(),
            };
        }
        self.rows.push(line, cells);
        check_cell_count(self.header.len(), self.rows.len(), self.text)
    }
}

/// Adds each object of an array, with its number in place of a line. After a refusal the rest are only parsed, because
/// serde_json needs the whole array read.
impl<'de> Visitor<'de> for &mut ObjectTable<'_> {
    type Value = Result<(), Fault>;

    fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("an array of objects")
    }

    fn visit_seq<Objects: SeqAccess<'de>>(self, mut objects: Objects) -> Result<Self::Value, Objects::Error> {
        let mut added = Ok(());
        while let Some(object) = objects.next_element()? {
            if added.is_ok() {
                added = self.add(self.rows.len() + 1, object);
            }
        }
        Ok(added)
    }
}
