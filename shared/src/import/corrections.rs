//! `corrections.csv`, which gives labels to some of a data set's nodes.

use std::collections::{BTreeSet, HashMap};

use super::attributes::parse_labels;
use super::cells::{composed, is_missing_mark, whole_number_in};
use super::error::{Fault, ImportError};
use super::file::File;
use super::table::{ID, Table};
use crate::dataset::{CorrectionRules, Corrections, Dataset, InvalidCorrection, MAX_CORRECTIONS, plain_label};
use crate::wording::clipped;

const LABEL: &[&str] = &["label", "labels", "class", "classes", "category", "correction"];
/// Beside this column, the other holds the labels as they were.
const CORRECTION: &[&str] = &["correction", "correctedlabel", "newlabel"];

/// The corrections, and a note on each kind of line that was left out. A row without a label corrects nothing.
pub fn read_corrections(file: File, dataset: &Dataset) -> Result<(Corrections, Vec<String>), ImportError> {
    file.parse(|text| {
        let table = Table::require(text, &[ID, LABEL])?;
        dataset.check_has_classes().map_err(Fault::new)?;
        let corrections = corrections_in(&table, &CorrectionRules::of(dataset))?;
        let mut notes = table.notes(Some(file.name));
        if corrections.is_empty() {
            let column = &table.header[label_column(&table)];
            notes.push(format!("{} corrects nothing: its column {column:?} was read, and is empty.", file.name));
        }
        Ok((corrections, notes))
    })
}

fn label_column(table: &Table) -> usize {
    table.column(CORRECTION).or(table.column(LABEL)).unwrap_or_default()
}

fn corrections_in(table: &Table, rules: &CorrectionRules) -> Result<Corrections, Fault> {
    let id_column = table.column(ID).unwrap_or_default();
    let label_column = label_column(table);
    let mut corrections = Corrections::default();
    let mut first_lines = HashMap::new();
    for row in table.rows.iter() {
        let refuse = |cause: String| Fault::on_line(row.line, cause);
        let labels = labels_in(row.cell(label_column), rules);
        if labels.is_empty() {
            continue;
        }
        let id = own_id(row.cell(id_column), rules);
        if id.is_empty() {
            return Err(refuse("this label has no id".to_owned()));
        }
        rules.check(&id, &labels).map_err(|cause| refuse(cause.to_string()))?;
        let first_line = *first_lines.entry(id.clone()).or_insert(row.line);
        if corrections.get(&id).is_some_and(|earlier| *earlier != labels) {
            return Err(refuse(format!("{:?} has a different label on line {first_line}", clipped(&id, 60))));
        }
        corrections.set(id, labels);
        if corrections.len() > MAX_CORRECTIONS {
            return Err(refuse(InvalidCorrection::TooMany.to_string()));
        }
    }
    Ok(corrections)
}

/// The cell as written, and as it may have been before it was exported, or before a spreadsheet or script saved it.
fn spellings(cell: &str) -> impl Iterator<Item = String> {
    let unguarded = cell.strip_prefix('\'').map(str::to_owned);
    let whole_number = whole_number_in(cell).filter(|_| cell.contains('.')).map(|number| number.to_string());
    [Some(cell.to_owned()), Some(composed(cell).into_owned()), unguarded, whole_number].into_iter().flatten()
}

/// The data's spelling of the id, if it has that node.
fn own_id(cell: &str, rules: &CorrectionRules) -> String {
    spellings(cell).find(|id| rules.ids.contains(id.as_str())).unwrap_or_else(|| cell.to_owned())
}

fn labels_in(cell: &str, rules: &CorrectionRules) -> BTreeSet<String> {
    let label =
        |written: String| own_class(&written, rules).or_else(|| (!is_missing_mark(&written)).then_some(written));
    parse_labels(cell).into_iter().filter_map(label).collect()
}

/// The data's spelling of the class. A name may differ in letter case or separators, but `1.5` is not `15`.
fn own_class(written: &str, rules: &CorrectionRules) -> Option<String> {
    if let Some(class) = spellings(written).find(|class| rules.classes.contains(class)) {
        return Some(class);
    }
    if is_missing_mark(written) || !written.contains(char::is_alphabetic) {
        return None;
    }
    let plain = plain_label(written);
    let mut alike = rules.classes.iter().filter(|class| plain_label(class) == plain);
    alike.next().filter(|_| alike.next().is_none()).map(|&class| class.clone())
}
