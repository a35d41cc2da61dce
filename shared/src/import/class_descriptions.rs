//! `labels.csv`, which says what each label means.

use std::collections::BTreeMap;

use super::table::Table;
use super::{Fault, File, ImportError};
use crate::wording::clipped;

const LABEL: &[&str] = &["label", "class", "category", "name"];
const DESCRIPTION: &[&str] = &["description", "meaning", "definition"];
/// A prompt lists all the classes' descriptions.
const MAX_DESCRIPTION_CHARS: usize = 500;

/// Each label's description. `None` where the file has no such columns, and so is some other table.
pub fn read_class_descriptions(file: File) -> Result<Option<BTreeMap<String, String>>, ImportError> {
    file.parse(|text| {
        Table::with_columns(text, &[LABEL, DESCRIPTION]).map(|table| descriptions_in(&table?)).transpose()
    })
}

fn descriptions_in(table: &Table) -> Result<BTreeMap<String, String>, Fault> {
    let columns = [LABEL, DESCRIPTION].map(|names| table.column(names).unwrap_or_default());
    let mut descriptions = BTreeMap::new();
    for row in table.rows.iter() {
        let [label, description] = columns.map(|column| row.cell(column));
        if description.is_empty() {
            continue;
        }
        let refuse = |problem: &str| Err(Fault::on_line(row.line, format!("{:?} {problem}", clipped(label, 60))));
        if label.is_empty() {
            return Err(Fault::on_line(row.line, "this description has no label"));
        }
        if description.chars().count() > MAX_DESCRIPTION_CHARS {
            return refuse(&format!("has a description of more than {MAX_DESCRIPTION_CHARS} characters"));
        }
        let earlier = descriptions.insert(label.to_owned(), description.to_owned());
        if earlier.is_some_and(|earlier| earlier != description) {
            return refuse("has two different descriptions");
        }
    }
    Ok(descriptions)
}
