//! Finds the column of labels, and reads its cells.

use std::collections::{BTreeMap, BTreeSet};

use super::node_table::{Column, NodeTable, are_nearly_all_different};
use super::spellings::merge_spellings;
use super::splits::parse_split;
use crate::dataset::{LABEL_SEPARATOR, count_names};
use crate::import::cells::{composed, is_any_of, is_missing_mark};
use crate::import::columns::normalised;
use crate::import::error::AttributeError;
use crate::import::format::Format;
use crate::import::notes::quoted_list;
use crate::wording::counted;

/// The usual names, the likeliest first.
const LABEL: &[&str] = &[
    "label",
    "labels",
    "givenlabel",
    "class",
    "classes",
    "category",
    "categories",
    "classlabel",
    "target",
    "y",
    "genres",
    "genre",
];
const UNLABELLED: &[&str] = &["unlabeled", "unlabelled"];
/// These are often a class, and often mean that there is none.
const DOUBTFUL: &[&str] = &["unknown", "none", "missing", "tbd", "-1", "-1.0"];

/// The `chosen` column, or else one with a usual name whose values are classes.
pub fn label_column(
    table: &NodeTable,
    chosen: Option<&str>,
    format: Format,
    described: &BTreeMap<String, String>,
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
        let are_classes = format.is_layout() || labels.iter().all(|label| described.contains_key(label));
        if distinct > limit && are_nearly_all_different(distinct, labels.len()) && !are_classes {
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
        let whose = if names.len() == 1 { "its" } else { "their" };
        let advice = match likely_class_column(table).filter(|_| best.is_none()) {
            Some(name) => format!("If {} is the class, choose it", quoted_list([name])),
            None => "To use such a column anyway, choose it".to_owned(),
        };
        notes.push(format!(
            "Did not read {} as the class, because nearly all of {whose} values differ. {advice} as the label \
            (--label-column).",
            quoted_list(names)
        ));
    }
    Ok(best)
}

/// Of the columns in which a few values repeat, the one with the fewest.
fn likely_class_column<'a>(table: &NodeTable<'a>) -> Option<&'a str> {
    const MAX_CLASSES: usize = 50;
    let holds_classes = |(distinct, column): &(usize, &Column)| {
        let is_split = column.cells().all(|cell| parse_split(cell).is_some());
        (2..=MAX_CLASSES).contains(distinct) && 2 * distinct <= column.values.len() && !is_split
    };
    let columns = table.columns.iter().map(|column| (column.distinct_count(), column));
    columns.filter(holds_classes).min_by_key(|&(distinct, _)| distinct).map(|(_, column)| column.name)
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
        let subject = format!("Read {label:?}, which {} in {:?},", nodes_have(count), column.name);
        if is_any_of(label, DOUBTFUL) && !is_missing_mark(label) || is_code_among_codes(label, &counts) {
            notes.push(format!("{subject} as a class. If it means that there is no label, empty those cells."));
        } else if is_missing_mark(label) || is_any_of(label, UNLABELLED) {
            notes.push(format!("{subject} as a missing label. If it is a class, describe it in labels.csv."));
            marks.insert(label);
        }
    }
    for own in &mut labels {
        own.retain(|label| !marks.contains(label));
    }
    merge_spellings(&mut labels, described, notes);
    labels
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
pub fn parse_labels(cell: &str) -> Vec<String> {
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
