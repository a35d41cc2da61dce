//! `labels.csv`, which lists the classes and says what each means.

use std::collections::{BTreeMap, BTreeSet};

use super::cells::composed;
use super::error::{AttributeError, Fault, ImportError};
use super::file::File;
use super::table::{Table, column_of, is_json_table, records};
use crate::dataset::{Dataset, LABEL_SEPARATOR, plain_label};
use crate::wording::clipped;

#[rustfmt::skip]
pub(super) const LABEL: &[&str] = &[
    "label", "class", "category", "name", "labels", "classes", "categories", "names", "labelname", "classname", "topic",
    "topics",
];
pub(super) const DESCRIPTION: &[&str] = &["description", "meaning", "definition"];
/// A prompt lists all the classes' descriptions.
const MAX_DESCRIPTION_CHARS: usize = 500;

/// A class as the file has it.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Entry {
    pub line: usize,
    pub label: String,
    pub description: String,
}

/// Each label's description, or "" where it has none. `None` where the file is some other table. What was assumed or
/// left out goes to the `notes`.
pub fn read_class_descriptions(
    file: File,
    notes: &mut Vec<String>,
) -> Result<Option<BTreeMap<String, String>>, ImportError> {
    file.parse(|text| stated_entries(text, file.name, notes)?.map(|entries| by_label(&entries, text)).transpose())
}

/// The rows of a file whose form shows that they are classes.
pub(super) fn stated_entries(text: &str, file: &str, notes: &mut Vec<String>) -> Result<Option<Vec<Entry>>, Fault> {
    match Table::with_columns(text, &[LABEL, DESCRIPTION]).transpose()? {
        Some(table) => Ok(Some(entries_in(&table, file, notes))),
        None => names_in(text, file, notes),
    }
}

fn entries_in(table: &Table, file: &str, notes: &mut Vec<String>) -> Vec<Entry> {
    notes.extend(table.notes(Some(file)));
    let label_column = table.column(LABEL).unwrap_or_default();
    let description_column = table.column(DESCRIPTION);
    let entries = table.rows.iter().map(|row| Entry {
        line: row.line,
        label: row.cell(label_column).to_owned(),
        description: description_column.map_or("", |column| row.cell(column)).to_owned(),
    });
    entries.collect()
}

/// Names without descriptions. Beside other columns, or often repeated, they are the labels of nodes and no list.
fn names_in(text: &str, file: &str, notes: &mut Vec<String>) -> Result<Option<Vec<Entry>>, Fault> {
    let mut own_notes = Vec::new();
    let entries = match Table::with_columns(text, &[LABEL]) {
        Some(table) => {
            let table = table?;
            let is_one_column = table.header.iter().filter(|name| !name.is_empty()).count() == 1;
            if is_one_column {
                check_header_is_no_class(text)?;
            }
            is_one_column.then(|| entries_in(&table, file, &mut own_notes))
        }
        None => bare_names(text).inspect(|entries| {
            let first = clipped(&entries[0].label, 40);
            own_notes.push(format!("{file} has no header `label`, so its first name, {first:?}, is a class too."));
        }),
    };
    let is_list = |entries: &Vec<Entry>| {
        let distinct: BTreeSet<&String> = entries.iter().map(|entry| &entry.label).collect();
        2 * distinct.len() > entries.len()
    };
    Ok(entries.filter(is_list).inspect(|_| notes.append(&mut own_notes)))
}

/// In the middle of a bare list, a class such as "name" would pass for the header, and those above it for a title.
fn check_header_is_no_class(text: &str) -> Result<(), Fault> {
    let entries = bare_names(text).unwrap_or_default();
    let is_header = |entry: &Entry| column_of(std::slice::from_ref(&entry.label), LABEL).is_some();
    let Some(position) = entries.iter().position(is_header) else { return Ok(()) };
    let Entry { line, label, .. } = &entries[position];
    let follows_a_name = position > 0 && entries[position - 1].line + 1 == *line;
    if !follows_a_name || label.contains([' ', '_']) || label.eq_ignore_ascii_case("label") {
        return Ok(());
    }
    Err(Fault::on_line(*line, format!("{label:?} could be a class or the header; make the first line `label`")))
}

/// One name a line, all of them on one line, or a JSON list. There is at least one.
fn bare_names(text: &str) -> Option<Vec<Entry>> {
    let entry = |line, label| Entry { line, label, description: String::new() };
    if text.trim_start().starts_with(['[', '{']) {
        let names: Vec<String> = serde_json::from_str(text).ok()?;
        return (!names.is_empty()).then(|| names.iter().map(|name| entry(1, name.trim().to_owned())).collect());
    }
    let delimiter = [b'\t', b';'].into_iter().find(|&delimiter| text.contains(char::from(delimiter))).unwrap_or(b',');
    let mut rows: Vec<(usize, Vec<String>)> = records(text, delimiter).collect();
    for (_, cells) in &mut rows {
        cells.retain(|cell| !cell.is_empty());
    }
    let is_list = rows.len() == 1 || rows.iter().all(|(_, cells)| cells.len() == 1);
    let entries_of = |(line, cells): (usize, Vec<String>)| cells.into_iter().map(move |label| entry(line, label));
    let entries: Vec<Entry> = rows.into_iter().flat_map(entries_of).collect();
    (is_list && !entries.is_empty()).then_some(entries)
}

/// Checks the `entries` that were read from `text`.
pub(super) fn by_label(entries: &[Entry], text: &str) -> Result<BTreeMap<String, String>, Fault> {
    let mut descriptions = BTreeMap::new();
    for Entry { line, label, description } in entries.iter().cloned() {
        let refuse = |problem: &str| Err(Fault::on_line(line, format!("{:?} {problem}", clipped(&label, 60))));
        if label.is_empty() && description.is_empty() {
            continue;
        } else if label.is_empty() {
            return Err(Fault::on_line(line, "this description has no label"));
        } else if label.contains(LABEL_SEPARATOR) {
            return refuse("cannot be a class, since a bar separates a node's several labels");
        } else if label.contains('\n') {
            return refuse("goes on over several lines; is a quotation mark left open?");
        } else if has_stray_quote(&description, text) {
            return refuse("has a description that runs into the next row; is a quotation mark left open?");
        } else if description.chars().count() > MAX_DESCRIPTION_CHARS {
            return refuse(&format!("has a description of more than {MAX_DESCRIPTION_CHARS} characters"));
        } else if !describe(&mut descriptions, composed(&label).into_owned(), description) {
            return refuse("has two different descriptions");
        }
    }
    Ok(descriptions)
}

/// A description of several lines stands in the file with its own quotes doubled, and a closing one after it. What a
/// stray quote has joined does not, since the reader has dropped the quote at which it stopped.
fn has_stray_quote(description: &str, text: &str) -> bool {
    if !description.contains('\n') || is_json_table(text) {
        return false;
    }
    let escaped = description.replace('"', "\"\"");
    !text.split(&escaped).skip(1).any(|rest| rest.trim_start().starts_with('"'))
}

/// Returns false if the label already has another description.
fn describe(descriptions: &mut BTreeMap<String, String>, label: String, description: String) -> bool {
    let known = descriptions.entry(label).or_default();
    if known.is_empty() {
        *known = description;
        return true;
    }
    description.is_empty() || *known == description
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
        if !describe(&mut matched, label.clone(), description) {
            return Err(AttributeError::ConflictingDescriptions { label });
        }
    }
    Ok(matched)
}
