//! `labels.csv`, which says what each label means.

use std::collections::BTreeMap;

use super::cells::composed;
use super::error::{AttributeError, Fault, ImportError};
use super::file::File;
use super::table::Table;
use crate::dataset::{Dataset, plain_label};
use crate::wording::clipped;

const LABEL: &[&str] = &["label", "class", "category", "name"];
const DESCRIPTION: &[&str] = &["description", "meaning", "definition"];
/// A prompt lists all the classes' descriptions.
const MAX_DESCRIPTION_CHARS: usize = 500;

/// Each label's description. `None` where the file has no such columns, and so is some other table.
pub fn read_class_descriptions(file: File) -> Result<Option<BTreeMap<String, String>>, ImportError> {
    file.parse(|text| {
        let Some(table) = Table::with_columns(text, &[LABEL, DESCRIPTION]) else { return Ok(None) };
        descriptions_in(&table?).map(Some)
    })
}

fn descriptions_in(table: &Table) -> Result<BTreeMap<String, String>, Fault> {
    let label_column = table.column(LABEL).unwrap_or_default();
    let description_column = table.column(DESCRIPTION).unwrap_or_default();
    let mut descriptions = BTreeMap::new();
    for row in table.rows.iter() {
        let label = row.cell(label_column);
        let description = row.cell(description_column);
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
        let earlier = descriptions.insert(composed(label).into_owned(), description.to_owned());
        if earlier.is_some_and(|earlier| earlier != description) {
            return refuse("has two different descriptions");
        }
    }
    Ok(descriptions)
}

/// Files each description under the nodes' own spelling of its label, which may differ in letter case or separators.
pub(super) fn match_to_labels(
    descriptions: BTreeMap<String, String>,
    dataset: &Dataset,
) -> Result<BTreeMap<String, String>, AttributeError> {
    if descriptions.is_empty() {
        return Ok(descriptions);
    }
    let mut spellings: BTreeMap<String, Vec<&String>> = BTreeMap::new();
    for label in dataset.labels() {
        spellings.entry(plain_label(label)).or_default().push(label);
    }
    let mut matched = BTreeMap::new();
    for (written, description) in descriptions {
        let label = match spellings.get(&plain_label(&written)).map(Vec::as_slice) {
            Some(&[only]) => only.clone(),
            _ => written,
        };
        if matched.get(&label).is_some_and(|earlier| *earlier != description) {
            return Err(AttributeError::ConflictingDescriptions { label });
        }
        matched.insert(label, description);
    }
    Ok(matched)
}
