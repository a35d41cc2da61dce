//! Finds the columns that hold a model's labels, its confidence, or its probability for each class.

use super::classes::Classes;
use crate::import::cells::{is_missing_mark, number_in};
use crate::import::error::Fault;
use crate::import::notes::quoted_list;
use crate::import::table::{ID, Table};

/// In Graphmoot's own file `prediction` may be a label that the user gave, so the models' answer is preferred.
const PREDICTION: &[&str] = &[
    "modelprediction",
    "prediction",
    "predictions",
    "predicted",
    "pred",
    "predictedlabel",
    "predictedclass",
    "predlabel",
    "ypred",
];
/// Beside a prediction or probabilities these are the true labels, so they are read only if there is nothing else.
const LABEL: &[&str] = &["label", "labels", "class", "category", "answer"];
const CONFIDENCE: &[&str] = &["confidence", "probability", "prob", "proba"];
/// What may stand before a class's name in its column's, with a separator or a bracket between them.
const PREFIXES: [&str; 6] = ["", "p", "prob", "proba", "probability", "score"];
/// Rounding may put a probability just above 1.
const MAX_PROBABILITY: f64 = 1.0001;

pub struct OpinionColumns {
    pub id: usize,
    pub prediction: Option<usize>,
    pub confidence: Option<usize>,
    /// In Graphmoot's own file, where each row's label comes from.
    pub label_source: Option<usize>,
    /// By class. Empty unless the table has probabilities.
    pub probabilities: Vec<Option<usize>>,
}

impl OpinionColumns {
    pub fn of(table: &Table, classes: &Classes) -> Result<Self, Fault> {
        let id = table.column(ID).unwrap_or_default();
        let prediction = table.column(PREDICTION);
        let confidence = table.column(CONFIDENCE);
        let label_source = table.column(&["label_source"]);
        let is_free = |column: usize| ![Some(id), prediction, confidence].contains(&Some(column));
        let names_after = |prefix: &str| -> Vec<(usize, &str)> {
            let free = table.header.iter().enumerate().filter(|&(column, _)| is_free(column));
            free.filter_map(|(column, name)| Some((column, after_prefix(name, prefix)?))).collect()
        };
        let class_count = |names: &Vec<(usize, &str)>| names.iter().filter_map(|(_, name)| classes.find(name)).count();
        let names = PREFIXES.into_iter().map(names_after).max_by_key(class_count).unwrap_or_default();
        // One column may bear a class's name by chance, but it is enough for two classes.
        let needed = if classes.names.len() == 2 && prediction.is_none() { 1 } else { 2 };
        if class_count(&names) >= needed {
            let probabilities = class_columns(table, &names, classes)?;
            return Ok(Self { id, prediction, confidence, label_source, probabilities });
        }
        let prediction = prediction.or_else(|| table.column(LABEL)).ok_or_else(|| {
            Fault::new(format!(
                "there must be a column `prediction`, or one for each class. The columns are {}, and the classes {}",
                quoted_list(&table.header),
                quoted_list(&classes.names)
            ))
        })?;
        Ok(Self { id, prediction: Some(prediction), confidence, label_source, probabilities: Vec::new() })
    }

    /// What the opinions are read from.
    pub fn in_words(&self, table: &Table) -> String {
        let named = [self.prediction, self.confidence.filter(|_| self.prediction.is_some())];
        let names = quoted_list(named.into_iter().flatten().map(|column| &table.header[column]));
        match self.probabilities.iter().flatten().count() {
            0 => names,
            1 => "one class's probability".to_owned(),
            count => format!("the probabilities of {count} classes"),
        }
    }
}

fn after_prefix<'a>(name: &'a str, prefix: &str) -> Option<&'a str> {
    if prefix.is_empty() {
        return Some(name);
    }
    let (start, rest) = name.split_at_checked(prefix.len())?;
    let in_brackets = || rest.strip_prefix('(')?.strip_suffix(')');
    let class = rest.strip_prefix(['_', ' ', '.', ':', '-']).or_else(in_brackets)?;
    start.eq_ignore_ascii_case(prefix).then_some(class.trim())
}

/// Each class's column, among those with these `names`.
fn class_columns(table: &Table, names: &[(usize, &str)], classes: &Classes) -> Result<Vec<Option<usize>>, Fault> {
    let mut columns = vec![None; classes.names.len()];
    let mut others = Vec::new();
    for &(column, name) in names {
        let Some(class) = classes.find(name) else {
            others.push((column, name));
            continue;
        };
        if let Some(earlier) = columns[class].replace(column) {
            let both = quoted_list([&table.header[earlier], &table.header[column]]);
            return Err(Fault::new(format!("the columns {both} are for the same class")));
        }
    }
    for &(column, name) in &others {
        if let Some(class) = classes.misspelt_as(name).filter(|&class| columns[class].is_none()) {
            let (column, class) = (quoted_list([&table.header[column]]), quoted_list([&classes.names[class]]));
            return Err(Fault::new(format!("the column {column} names no class; is it meant for {class}?")));
        }
    }
    let lacking = classes_without_column(&columns, classes);
    others.retain(|&(column, _)| Some(column) != table.column(LABEL) && holds_probabilities(table, column));
    if !lacking.is_empty() && !others.is_empty() {
        return Err(Fault::new(format!(
            "there is no column for {}, and the probabilities under {} are for no class. Name each such column after \
             its class, or remove it",
            quoted_list(lacking),
            quoted_list(others.iter().map(|&(column, _)| &table.header[column]))
        )));
    }
    Ok(columns)
}

/// Of two classes neither lacks a column, since one is enough.
pub fn classes_without_column<'a>(columns: &[Option<usize>], classes: &'a Classes) -> Vec<&'a String> {
    if columns.len() <= 2 {
        return Vec::new();
    }
    columns.iter().zip(&classes.names).filter(|(column, _)| column.is_none()).map(|(_, name)| name).collect()
}

fn holds_probabilities(table: &Table, column: usize) -> bool {
    let cells = table.rows.iter().map(|row| row.cell(column));
    let mut filled = cells.filter(|cell| !cell.is_empty() && !is_missing_mark(cell)).peekable();
    filled.peek().is_some() && filled.all(|cell| probability_in(cell).is_some())
}

/// A number from 0 to 1, or a percentage.
pub fn probability_in(cell: &str) -> Option<f32> {
    let number = match cell.strip_suffix('%') {
        Some(percentage) => number_in(percentage.trim_end())? / 100.0,
        None => number_in(cell)?,
    };
    (0.0..=MAX_PROBABILITY).contains(&number).then_some(number.min(1.0) as f32)
}
