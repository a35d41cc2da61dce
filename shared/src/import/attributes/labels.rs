//! Finds the column of labels, and reads its cells.

use std::collections::{BTreeMap, BTreeSet};

use unicode_normalization::UnicodeNormalization;

use super::node_table::{Column, NodeTable, are_nearly_all_different};
use crate::dataset::{LABEL_SEPARATOR, count_names};
use crate::import::cells::{composed, is_any_of, is_missing_mark};
use crate::import::columns::normalised;
use crate::import::error::AttributeError;
use crate::import::format::Format;
use crate::import::notes::quoted_list;
use crate::wording::counted;

/// The usual names, the likeliest first.
const LABEL: &[&str] =
    &["label", "labels", "class", "classes", "category", "categories", "classlabel", "target", "y", "genres", "genre"];
const UNLABELLED: &[&str] = &["unlabeled", "unlabelled"];
/// These are often a class, and often mean that there is none.
const DOUBTFUL: &[&str] = &["unknown", "none", "missing", "tbd", "-1"];

/// The `chosen` column, or else one with a usual name whose values are classes.
pub fn label_column(
    table: &NodeTable,
    chosen: Option<&str>,
    format: Format,
    notes: &mut Vec<String>,
) -> Result<Option<usize>, AttributeError> {
    if chosen.is_some() {
        return table.choose(chosen, LABEL, |_| true);
    }
    let is_numeric = |column: usize| table.columns[column].cells().all(|value| value.parse::<f64>().is_ok());
    let has_coordinates = table.with_normalised_name("x").is_some_and(is_numeric);
    let mut best = None;
    let mut names = Vec::new();
    for position in table.with_usual_names(LABEL) {
        let column = &table.columns[position];
        if has_coordinates && normalised(column.name) == "y" {
            continue;
        }
        let labels: Vec<String> = column.cells().flat_map(parse_labels).filter(|it| !is_missing_mark(it)).collect();
        let distinct = labels.iter().collect::<BTreeSet<_>>().len();
        let limit = max_unrepeated_classes(column, labels.len(), table.node_count, format);
        if distinct > limit && are_nearly_all_different(distinct, labels.len()) && !format.is_layout() {
            names.push(column.name);
        } else if distinct < labels.len() {
            // A column whose values repeat is preferred to an earlier one whose values do not.
            best = Some(position);
            break;
        } else {
            best.get_or_insert(position);
        }
    }
    if !names.is_empty() {
        notes.push(format!(
            "Did not take {} for the class, because nearly all of its values differ. To use it anyway, choose it as \
            the label (--label-column).",
            quoted_list(names)
        ));
    }
    Ok(best)
}

/// How many classes a column may have even if hardly any of them repeats.
fn max_unrepeated_classes(column: &Column, label_count: usize, node_count: usize, format: Format) -> usize {
    // In GEXF, GML, Pajek and most other graph files, `label` is a node's name.
    let is_usually_a_name = format != Format::Tables && column.name.eq_ignore_ascii_case("label");
    // A user who labels a few nodes may give each class only once.
    let are_few_labelled = 2 * label_count.min(column.values.len()) <= node_count;
    match (are_few_labelled, is_usually_a_name) {
        (true, false) => 200,
        (true, true) => 10,
        (false, false) => 4,
        (false, true) => 2,
    }
}

/// Each node's labels, without marks such as `NA`. A mark that is among the `described` labels is a class.
pub fn read_labels(
    column: &Column,
    node_count: usize,
    described: &BTreeMap<String, String>,
    notes: &mut Vec<String>,
) -> Vec<Vec<String>> {
    let mut labels = vec![Vec::new(); node_count];
    for (&node, cell) in &column.values {
        // Neo4j's import tool has semicolons between a node's labels.
        let is_from_neo4j = column.name.ends_with(":LABEL");
        labels[node] =
            if is_from_neo4j { parse_labels(&cell.replace(';', LABEL_SEPARATOR)) } else { parse_labels(cell) };
    }
    let counts = count_names(labels.iter().flatten().map(String::as_str));
    let mut marks = BTreeSet::new();
    for (label, &count) in counts.iter().filter(|(label, _)| !described.contains_key(*label)) {
        let subject = format!("Took {label:?}, which {} in {:?},", nodes_have(count), column.name);
        if is_any_of(label, DOUBTFUL) && !is_missing_mark(label) || is_code_among_codes(label, &counts) {
            notes.push(format!("{subject} for a class. If it means that there is no label, empty those cells."));
        } else if is_missing_mark(label) || is_any_of(label, UNLABELLED) {
            notes.push(format!("{subject} for a missing label. If it is a class, describe it in labels.csv."));
            marks.insert(label);
        }
    }
    for own in &mut labels {
        own.retain(|label| !marks.contains(label));
    }
    merge_spellings(&mut labels, described, notes);
    labels
}

/// Gives labels that differ only in letter case or in width, as `Tree` and `ｔｒｅｅ` do, their commonest spelling.
fn merge_spellings(labels: &mut [Vec<String>], described: &BTreeMap<String, String>, notes: &mut Vec<String>) {
    /// In shorter labels the case often matters: `CO` is not `Co`.
    const MIN_LETTERS: usize = 3;
    let counts = count_names(labels.iter().flatten().map(String::as_str));
    let mut groups: BTreeMap<String, Vec<&String>> = BTreeMap::new();
    for label in counts.keys().filter(|label| label.chars().count() >= MIN_LETTERS) {
        groups.entry(label.nfkc().flat_map(char::to_lowercase).collect()).or_default().push(label);
    }
    let mut renamed: BTreeMap<&String, &String> = BTreeMap::new();
    for spellings in groups.values() {
        let are_apart = spellings.iter().filter(|&&label| described.contains_key(label)).count() > 1;
        if let Some(&commonest) = spellings.iter().max_by_key(|&&label| counts[label]).filter(|_| !are_apart) {
            renamed.extend(spellings.iter().filter(|&&label| label != commonest).map(|&label| (label, commonest)));
        }
    }
    if renamed.is_empty() {
        return;
    }
    for own in labels {
        let mut seen = BTreeSet::new();
        let merged = own.iter().map(|label| renamed.get(label).copied().unwrap_or(label));
        *own = merged.filter(|&label| seen.insert(label)).cloned().collect();
    }
    notes.push(format!(
        "Took {} for other spellings of {}. If they are different classes, describe each in labels.csv.",
        quoted_list(renamed.keys()),
        quoted_list(renamed.values())
    ));
}

fn nodes_have(count: usize) -> String {
    format!("{} {}", counted(count, "node"), if count == 1 { "has" } else { "have" })
}

/// Beside `EU` and `AS`, `NA` is North America.
fn is_code_among_codes(label: &str, counts: &BTreeMap<String, usize>) -> bool {
    const REGIONS: &[&str] = &["EU", "EMEA", "APAC", "LATAM"];
    let others: Vec<&String> = counts.keys().filter(|other| !is_missing_mark(other)).collect();
    let is_code = |other: &&String| other.len() == 2 && other.bytes().all(|byte| byte.is_ascii_uppercase());
    let has_regions = others.iter().any(|other| REGIONS.contains(&other.as_str()));
    label == "NA" && (has_regions || others.len() >= 2 && others.iter().all(is_code))
}

/// Several labels are joined by a bar, or are a list as JSON, Python or Neo4j (`:Tree:Plant`) writes it.
fn parse_labels(cell: &str) -> Vec<String> {
    let from_neo4j = || cell.strip_prefix(':').filter(|rest| rest.starts_with(char::is_alphabetic));
    let joined = match parse_list(cell) {
        Some(labels) => labels.join(LABEL_SEPARATOR),
        None => from_neo4j().map_or_else(|| cell.to_owned(), |labels| labels.replace(':', LABEL_SEPARATOR)),
    };
    let labels = joined.split(LABEL_SEPARATOR).map(str::trim).filter(|label| !label.is_empty());
    labels.map(|label| composed(label).into_owned()).collect()
}

fn parse_list(cell: &str) -> Option<Vec<String>> {
    if !cell.starts_with('[') || !cell.ends_with(']') {
        return None;
    }
    let parse = |json: &str| serde_json::from_str::<Vec<serde_json::Value>>(json).ok();
    let values = parse(cell).or_else(|| parse(&cell.replace('\'', "\"")))?;
    let text = |value: &serde_json::Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    Some(values.iter().map(text).collect())
}
