//! Reads each row of the table as an opinion on one node.

use std::collections::{BTreeSet, HashMap};

use super::classes::Classes;
use super::columns::{OpinionColumns, classes_without_column, probability_in};
use crate::dataset::{Dataset, NodeOpinion, Opinions};
use crate::import::attributes::parse_labels;
use crate::import::cells::{composed, is_missing_mark, whole_number_in};
use crate::import::error::{Fault, ImportError};
use crate::import::file::File;
use crate::import::limits::MAX_NODES;
use crate::import::notes::{LineTally, quoted_list};
use crate::import::table::{ID, Row, Table, check_row_count};
use crate::wording::{counted, thousands};

/// A model may know classes that the graph lacks. With more such answers than this, it names the classes otherwise.
const MAX_UNKNOWN_PERCENT: usize = 20;
/// On such a row of Graphmoot's own file, the confidence and the probabilities are those of the user's label.
const USERS_SOURCES: [&str; 2] = ["given", "corrected"];

/// A model's opinions on the data set's nodes, and notes on what was read and what was left out.
pub fn read_opinions(file: File, dataset: &Dataset) -> Result<(Opinions, Vec<String>), ImportError> {
    file.parse(|text| {
        check_row_count(text, MAX_NODES, "rows")?;
        let table = Table::require(text, &[ID])?;
        dataset.check_has_classes().map_err(Fault::new)?;
        let classes = Classes::of(dataset);
        let columns = OpinionColumns::of(&table, &classes)?;
        let mut reader = Reader { table: &table, classes, columns, unknown: UnknownAnswers::default() };
        let by_node = reader.by_node(dataset)?;
        let answered = by_node.iter().flatten().count();
        reader.check_amounts(answered)?;
        let notes = reader.notes(file.name, answered, dataset);
        Ok((Opinions { classes: reader.classes.names, by_node }, notes))
    })
}

/// The answers that name no class of the graph.
#[derive(Default)]
struct UnknownAnswers {
    names: BTreeSet<String>,
    lines: LineTally,
    first_line: Option<usize>,
    /// The rows that were left with no label.
    emptied_rows: usize,
}

struct Reader<'a> {
    table: &'a Table,
    classes: Classes,
    columns: OpinionColumns,
    unknown: UnknownAnswers,
}

impl Reader<'_> {
    fn by_node(&mut self, dataset: &Dataset) -> Result<Vec<Option<NodeOpinion>>, Fault> {
        let nodes: HashMap<&str, usize> = dataset.nodes.iter().map(|node| node.id.as_str()).zip(0..).collect();
        let mut by_node = vec![None; dataset.nodes.len()];
        let mut lines = vec![None; dataset.nodes.len()];
        for row in self.table.rows.iter() {
            let id = row.cell(self.columns.id);
            let node = find_node(&nodes, id).map_err(|fault| fault.with_line(row.line))?;
            if let Some(earlier) = lines[node].replace(row.line) {
                return Err(Fault::on_line(row.line, format!("{} is on line {earlier} too", quoted_list([id]))));
            }
            by_node[node] = self.opinion(row).map_err(|fault| fault.with_line(row.line))?;
        }
        Ok(by_node)
    }

    /// The probabilities say more than a label, so they are the opinion unless the label contradicts them.
    fn opinion(&mut self, row: Row) -> Result<Option<NodeOpinion>, Fault> {
        let classes = self.labels(row)?;
        if self.columns.label_source.is_some_and(|column| USERS_SOURCES.contains(&row.cell(column))) {
            return Ok((!classes.is_empty()).then_some(NodeOpinion::Labels { classes, confidence: None }));
        }
        let probabilities = self.probabilities(row)?;
        let highest = probabilities.iter().flatten().copied().fold(0.0, f32::max);
        let is_likeliest = |&class: &usize| probabilities[class] == Some(highest);
        if highest > 0.0 && (classes.is_empty() || classes.iter().any(is_likeliest)) {
            return Ok(Some(NodeOpinion::Probabilities(probabilities)));
        }
        if classes.is_empty() {
            return Ok(None);
        }
        Ok(Some(NodeOpinion::Labels { classes, confidence: self.probability(row, self.columns.confidence)? }))
    }

    fn labels(&mut self, row: Row) -> Result<Vec<usize>, Fault> {
        let cell = self.columns.prediction.map_or("", |column| row.cell(column));
        let mut classes = BTreeSet::new();
        let mut has_unknown = false;
        for label in parse_labels(cell) {
            if let Some(class) = self.classes.find(&label) {
                classes.insert(class);
            } else if !is_missing_mark(&label) {
                self.add_unknown(label)?;
                has_unknown = true;
            }
        }
        if has_unknown {
            self.unknown.lines.add(row.line, cell);
            self.unknown.first_line.get_or_insert(row.line);
            self.unknown.emptied_rows += usize::from(classes.is_empty());
        }
        Ok(classes.into_iter().collect())
    }

    fn add_unknown(&mut self, label: String) -> Result<(), Fault> {
        if self.unknown.names.contains(&label) {
            return Ok(());
        }
        if let Some(class) = self.classes.misspelt_as(&label) {
            return Err(Fault::new(format!(
                "{} is not a class; is it {}? If it is another class, empty the cell",
                quoted_list([&label]),
                quoted_list([&self.classes.names[class]])
            )));
        }
        self.unknown.names.insert(label);
        Ok(())
    }

    fn probabilities(&self, row: Row) -> Result<Vec<Option<f32>>, Fault> {
        let by_class = self.columns.probabilities.iter().map(|&column| self.probability(row, column));
        let by_class: Vec<Option<f32>> = by_class.collect::<Result<_, _>>()?;
        Ok(match (&self.columns.probabilities[..], &by_class[..]) {
            ([_, None], &[Some(first), _]) => vec![Some(first), Some(1.0 - first)],
            ([None, _], &[_, Some(second)]) => vec![Some(1.0 - second), Some(second)],
            _ => by_class,
        })
    }

    /// `None` for an empty cell, or where there is no such column.
    fn probability(&self, row: Row, column: Option<usize>) -> Result<Option<f32>, Fault> {
        let Some(column) = column else { return Ok(None) };
        let cell = row.cell(column);
        if cell.is_empty() || is_missing_mark(cell) {
            return Ok(None);
        }
        match probability_in(cell) {
            Some(probability) => Ok(Some(probability)),
            None => {
                let (name, cell) = (quoted_list([&self.table.header[column]]), quoted_list([cell]));
                Err(Fault::new(format!("the column {name} must hold a probability from 0 to 1, but has {cell}")))
            }
        }
    }

    fn check_amounts(&self, answered: usize) -> Result<(), Fault> {
        let UnknownAnswers { names, first_line, emptied_rows, .. } = &self.unknown;
        let answers = answered + emptied_rows;
        if let Some(line) = first_line.filter(|_| 100 * emptied_rows > MAX_UNKNOWN_PERCENT * answers) {
            let cause = format!(
                "{} of the {} name no class, and this is the first. They say {}, and the classes are {}",
                thousands(*emptied_rows as u64),
                counted(answers, "answer"),
                quoted_list(names),
                quoted_list(&self.classes.names)
            );
            return Err(Fault::on_line(line, cause));
        }
        if answered == 0 { Err(Fault::new("no row has a prediction")) } else { Ok(()) }
    }

    fn notes(&self, file: &str, answered: usize, dataset: &Dataset) -> Vec<String> {
        let mut notes = vec![format!(
            "Read opinions on {} of the {} from {} in {file}.",
            thousands(answered as u64),
            counted(dataset.nodes.len(), "node"),
            self.columns.in_words(self.table)
        )];
        if let Some(lines) = self.unknown.lines.in_words() {
            let names = quoted_list(&self.unknown.names);
            notes.push(format!("On {lines} {file} has answers that are no class of this graph. Left out {names}."));
        }
        let without_column = classes_without_column(&self.columns.probabilities, &self.classes);
        if !without_column.is_empty() {
            notes.push(format!("{file} has no column for {}, so it never favours them.", quoted_list(without_column)));
        }
        notes.extend(self.table.notes(Some(file)));
        notes
    }
}

/// Graphmoot's own files put an apostrophe before what a spreadsheet would run, and pandas writes 7 as 7.0.
fn find_node(nodes: &HashMap<&str, usize>, id: &str) -> Result<usize, Fault> {
    let find = |id: &str| nodes.get(id).copied();
    let as_number = || find(&whole_number_in(id).filter(|_| id.contains('.'))?.to_string());
    let found = find(id).or_else(|| find(&composed(id))).or_else(|| find(id.strip_prefix('\'')?)).or_else(as_number);
    found.ok_or_else(|| match id {
        "" => Fault::new("this row has no id"),
        _ => Fault::new(format!("the graph has no node {}", quoted_list([id]))),
    })
}
