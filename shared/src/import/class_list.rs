//! A graph's `labels.csv`, until the nodes' labels are known. They decide whether a doubtful form is read.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::cells::{composed, is_digits, is_number};
use super::class_descriptions::{DESCRIPTION, Entry, LABEL, by_label, stated_entries};
use super::error::{AttributeError, Fault, ImportError};
use super::file::File;
use super::table::{ID, Table, column_of, records};
use crate::dataset::Dataset;
use crate::wording::clipped;

const NO_LIST: &str = "it is neither a list of different names, nor a table with the columns `label` and `description`";
const OF_NODES: &str = "its rows have the ids of nodes. Put the nodes' labels in a `label` column of their own table, \
                        or list only the classes, under the header `label`";
/// In shorter names the case often matters: `CO` is not `Co`.
const MIN_CASELESS_CHARS: usize = 3;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ClassList {
    file: String,
    entries: Vec<Entry>,
    /// By label, as the file spells it. A class that it only names has "".
    pub(super) descriptions: BTreeMap<String, String>,
    /// Why the file is left out.
    objection: Option<String>,
    /// What the file holds if no node has a label, and a note on that.
    guess: Option<(Box<Self>, String)>,
}

impl ClassList {
    pub(super) fn read(file: File, node_ids: &HashSet<&str>, notes: &mut Vec<String>) -> Result<Self, ImportError> {
        file.parse(|text| {
            if let Some(entries) = stated_entries(text, file.name, notes)? {
                return Self::of(file.name, entries, text);
            }
            let (objection, guess) = match Self::guessed(file.name, text, node_ids) {
                Ok((list, note)) => (NO_LIST.to_owned(), Some((Box::new(list), note))),
                Err(objection) => (objection, None),
            };
            Ok(Self { file: file.name.to_owned(), objection: Some(objection), guess, ..Self::default() })
        })
    }

    fn of(file: &str, entries: Vec<Entry>, text: &str) -> Result<Self, Fault> {
        let descriptions = by_label(&entries, text)?;
        Ok(Self { file: file.to_owned(), entries, descriptions, ..Self::default() })
    }

    /// Reads two columns as numbers and names, or as names and descriptions. The error says why they are neither.
    fn guessed(file: &str, text: &str, ids: &HashSet<&str>) -> Result<(Self, String), String> {
        if text.trim().is_empty() {
            return Err("it is empty".to_owned());
        }
        let mut entries = under_id_and_name(text, ids).or_else(|| without_header(text)).ok_or(NO_LIST)?;
        let id_count = entries.iter().filter(|entry| ids.contains(&*composed(&entry.label))).count();
        if 2 * id_count > entries.len() {
            return Err(OF_NODES.to_owned());
        }
        let is_numbered = entries.iter().all(|entry| is_digits(&entry.label));
        let has_only_numbers_beside = entries.iter().all(|entry| is_number(&entry.description));
        for entry in &mut entries {
            if is_numbered {
                entry.label = std::mem::take(&mut entry.description);
            } else if has_only_numbers_beside {
                entry.description.clear();
            }
        }
        if !are_classes(&entries) {
            return Err(NO_LIST.to_owned());
        }
        let form = if is_numbered || has_only_numbers_beside {
            "the classes' names, and left out the numbers beside them"
        } else {
            "a class and its description on each line"
        };
        let first = clipped(&entries[0].label, 40);
        let note = format!("Read {file} as {form}. The first class is {first:?}.");
        let list = Self::of(file, entries, text).map_err(Fault::in_words)?;
        Ok((list, note))
    }

    /// The list to use, with a note if it is guessed or left out.
    pub(super) fn settled(self, has_labels: bool) -> (Self, Option<String>) {
        match self.guess {
            Some((list, note)) if !has_labels => (*list, Some(note)),
            _ => {
                let note = self.objection.as_ref().map(|cause| format!("Left out {}: {cause}.", self.file));
                (self, note)
            }
        }
    }

    /// Why the file gives no classes, as a clause.
    pub(super) fn fault(&self) -> Option<String> {
        self.objection.as_ref().map(|cause| format!("{} was left out, because {cause}", self.file))
    }

    /// Refuses two spellings of a name that only the list has, unless their descriptions tell them apart.
    pub(super) fn check_spellings(&self, dataset: &Dataset) -> Result<(), AttributeError> {
        let labels = dataset.labels();
        let mut firsts: HashMap<String, (&String, &String, usize)> = HashMap::new();
        for entry in &self.entries {
            let Some((label, description)) = self.descriptions.get_key_value(&*composed(&entry.label)) else {
                continue;
            };
            let is_only_listed = dataset.listed_classes.binary_search(label).is_ok() && !labels.contains(label);
            if !is_only_listed || label.chars().count() < MIN_CASELESS_CHARS {
                continue;
            }
            let plain = label.to_lowercase().replace('_', " ");
            let (first, its_description, first_line) = *firsts.entry(plain).or_insert((label, description, entry.line));
            let are_apart = description != its_description && !description.is_empty() && !its_description.is_empty();
            if first != label && !are_apart {
                let cause = format!(
                    "{:?} is another spelling of {:?} on line {first_line}; remove one, or give each its own description",
                    clipped(label, 60),
                    clipped(first, 60)
                );
                return Err(Fault::on_line(entry.line, cause).in_file(&self.file).into());
            }
        }
        Ok(())
    }
}

/// The rows under a header such as `id,name`, each with its id as the label. The ids are numbers, or those of nodes.
fn under_id_and_name(text: &str, node_ids: &HashSet<&str>) -> Option<Vec<Entry>> {
    let table = Table::with_columns(text, &[LABEL])?.ok()?;
    let name_column = table.column(LABEL)?;
    let mut others = (0..table.header.len()).filter(|&column| column != name_column);
    let id_column = others.next()?;
    let is_numbered = table.rows.iter().all(|row| is_digits(row.cell(id_column)));
    let names_nodes = table.rows.iter().all(|row| node_ids.contains(row.cell(id_column)));
    if !others.all(|column| table.header[column].is_empty()) || !(is_numbered || names_nodes) {
        return None;
    }
    let entries = table.rows.iter().map(|row| Entry {
        line: row.line,
        label: row.cell(id_column).to_owned(),
        description: row.cell(name_column).to_owned(),
    });
    Some(entries.collect())
}

/// Rows of at most two cells, of which the first row's are no usual names of columns.
fn without_header(text: &str) -> Option<Vec<Entry>> {
    // A description may hold the other delimiters, but the first name hardly does.
    let delimiter = text.bytes().find(|byte| b",;\t".contains(byte))?;
    let rows: Vec<(usize, Vec<String>)> = records(text, delimiter).collect();
    let (_, first) = rows.first()?;
    let has_header = [ID, LABEL, DESCRIPTION].iter().any(|names| column_of(first, names).is_some());
    let is_wider = rows.iter().any(|(_, cells)| cells.iter().skip(2).any(|cell| !cell.is_empty()));
    if has_header || is_wider || text.trim_start().starts_with(['[', '{']) {
        return None;
    }
    let entry = |(line, cells): (usize, Vec<String>)| {
        let mut cells = cells.into_iter();
        Entry { line, label: cells.next().unwrap_or_default(), description: cells.next().unwrap_or_default() }
    };
    Some(rows.into_iter().map(entry).collect())
}

/// Whether there are several, all named in words. In a table of the nodes' labels, one of the columns repeats.
fn are_classes(entries: &[Entry]) -> bool {
    let mut labels = HashSet::new();
    let mut descriptions = HashSet::new();
    let is_new_class = |entry: &Entry| {
        let has_new_description = entry.description.is_empty() || descriptions.insert(entry.description.clone());
        entry.label.contains(char::is_alphabetic) && labels.insert(entry.label.clone()) && has_new_description
    };
    entries.len() > 1 && entries.iter().all(is_new_class)
}
