//! Decides which of the nodes' attributes are the label, the split, the type, the features and the text.

use std::collections::{BTreeMap, HashSet};

use super::labels::{label_column, read_labels};
use super::leaks::{Leak, LeakFinder};
use super::node_table::NodeTable;
use super::splits::SplitColumns;
use crate::dataset::Types;
use crate::import::columns::{Columns, normalised};
use crate::import::error::AttributeError;
use crate::import::format::Format;
use crate::import::notes::quoted_list;
use crate::import::scan::numbers_in;

// The usual names of each kind of column, the likeliest first.
const NODE_TYPE: &[&str] = &["nodetype", "type", "kind", "ntype"];
const FEATURES: &[&str] = &["features", "feature", "feat", "embedding", "embeddings", "vector", "x"];
/// Columns such as `feat_0` and `feat_1` are the features together.
const NUMBERED_FEATURES: &[&str] = &["feature", "feat", "f", "embedding", "emb", "dim", "x"];
/// Attributes that only say how to draw a node, and so are not its text.
const DRAWING: &[&str] = &["x", "y", "z", "r", "g", "b", "size", "color", "fillcolor", "shape", "style", "pos"];

/// Which columns hold what, by their positions in the [`NodeTable`].
pub struct Roles {
    pub label: Option<usize>,
    pub split: SplitColumns,
    pub node_type: Option<usize>,
    pub features: Vec<usize>,
    pub text: Vec<usize>,
    /// Each node's labels.
    pub labels: Vec<Vec<String>>,
    /// What was assumed or left out.
    pub notes: Vec<String>,
}

impl Roles {
    /// Uses the `chosen` columns, and guesses the others. `described` has the labels of `labels.csv`.
    pub fn of(
        table: &NodeTable,
        chosen: &Columns,
        format: Format,
        described: &BTreeMap<String, String>,
    ) -> Result<Self, AttributeError> {
        let mut notes = Vec::new();
        let label = label_column(table, chosen.label.as_deref(), format, described, &mut notes)?;
        let labels = match label {
            Some(column) => read_labels(&table.columns[column], table.node_count, described, &mut notes),
            None => vec![Vec::new(); table.node_count],
        };
        let split = SplitColumns::of(table, chosen.split.as_deref(), label)?;
        notes.extend(split.notes(table));
        let holds_types = |column| Some(column) != label && table.columns[column].distinct_count() < Types::MAX;
        let node_type = table.choose(chosen.node_type.as_deref(), NODE_TYPE, holds_types)?;
        let features = feature_columns(table, chosen.features.as_deref())?;
        let mut roles = Self { label, split, node_type, features, text: Vec::new(), labels, notes };
        roles.choose_text(table, chosen.text.as_deref(), format)?;
        // In a benchmark's layout each column has a fixed meaning.
        if roles.label.is_some() && !format.is_layout() {
            roles.leave_out_leaks(table, chosen);
        }
        Ok(roles)
    }

    fn choose_text(
        &mut self,
        table: &NodeTable,
        chosen: Option<&[String]>,
        format: Format,
    ) -> Result<(), AttributeError> {
        let single_columns = [self.label, self.node_type].into_iter().flatten();
        let used: HashSet<usize> = single_columns.chain(self.split.columns()).chain(self.features.clone()).collect();
        let mut spare: Vec<usize> = (0..table.columns.len()).filter(|column| !used.contains(column)).collect();
        let is_for_drawing = |column: usize| format != Format::Tables && DRAWING.contains(&table.name(column));
        self.text = match chosen {
            Some(names) => names.iter().map(|name| table.named(name)).collect::<Result<_, _>>()?,
            None => spare.iter().copied().filter(|&column| !is_for_drawing(column)).collect(),
        };
        if let Some(label) = self.label.filter(|label| self.text.contains(label)) {
            return Err(AttributeError::LabelUsedAsText { column: table.name(label).to_owned() });
        }
        let text: HashSet<&usize> = self.text.iter().collect();
        spare.retain(|column| !text.contains(column));
        if !spare.is_empty() {
            let reason = if chosen.is_some() { "not chosen as text" } else { "used only for drawing" };
            self.notes.push(format!("Left out the nodes' {}, as {reason}.", names_of(table, &spare)));
        }
        Ok(())
    }

    /// The agents see the text and the node type, so neither may give the label away unless the user asks for it.
    fn leave_out_leaks(&mut self, table: &NodeTable, chosen: &Columns) {
        let finder = LeakFinder::new(&self.labels);
        let mut left_out = Vec::new();
        let mut kept = Vec::new();
        let main_text = main_text(table, &self.text);
        for &column in &self.text {
            let Some(leak) = finder.leak_in(&table.columns[column]) else { continue };
            // To call a column `text` is to ask for it, unless it only spells the label differently.
            let is_called_text = normalised(table.name(column)) == "text" && leak != Leak::Renames;
            let is_main_text = Some(column) == main_text && leak == Leak::Mentions;
            if chosen.text.is_some() || is_called_text || is_main_text {
                kept.push(column)
            } else {
                left_out.push(column)
            }
        }
        if !left_out.is_empty() {
            let (subject, object) = if left_out.len() == 1 { ("it", "it") } else { ("they", "one") };
            self.notes.push(format!(
                "Left {} out of the text, because {subject} would give the label away. To use {object} anyway, \
                choose it as text (--text-column).",
                names_of(table, &left_out)
            ));
            let left_out: HashSet<usize> = left_out.into_iter().collect();
            self.text.retain(|column| !left_out.contains(column));
        }
        if let Some(column) = self.node_type.filter(|&column| finder.leak_in(&table.columns[column]).is_some()) {
            if chosen.node_type.is_some() {
                kept.push(column);
            } else {
                self.node_type = None;
                self.notes.push(format!(
                    "Left out {:?}, because it would give the label away. To use it anyway, choose it as the \
                    node type (--node-type-column).",
                    table.name(column)
                ));
            }
        }
        if !kept.is_empty() {
            let names = names_of(table, &kept);
            let verb = if kept.len() == 1 { "gives" } else { "give" };
            self.notes
                .push(format!("The agents see {names}, which {verb} the label away, so scores will be too high."));
        }
    }

    /// Adds the roles' names to the columns that the reader has decided.
    pub fn column_names(&self, table: &NodeTable, from_reader: Columns) -> Columns {
        let name_or_empty = |column: Option<usize>| Some(column.map_or("", |column| table.name(column)).to_owned());
        Columns {
            label: name_or_empty(self.label),
            split: self.split.name(table),
            node_type: name_or_empty(self.node_type),
            features: if self.features.len() > 1 { None } else { name_or_empty(self.features.first().copied()) },
            text: Some(self.text.iter().map(|&column| table.name(column).to_owned()).collect()),
            ..from_reader
        }
    }
}

fn names_of(table: &NodeTable, columns: &[usize]) -> String {
    quoted_list(columns.iter().map(|&column| table.name(column)))
}

/// The column with the most words, unless its cells are single words, as paths and codes are.
fn main_text(table: &NodeTable, text: &[usize]) -> Option<usize> {
    let spaces = |column: usize| table.columns[column].cells().map(|cell| cell.matches(' ').count()).sum::<usize>();
    let (count, column) = text.iter().rev().map(|&column| (spaces(column), column)).max_by_key(|&(count, _)| count)?;
    (count >= table.columns[column].values.len()).then_some(column)
}

/// One column of lists, or several numbered columns of single numbers.
fn feature_columns(table: &NodeTable, chosen: Option<&str>) -> Result<Vec<usize>, AttributeError> {
    let cells = |column: usize| table.columns[column].cells();
    let is_list = |column| cells(column).any(|value| numbers_in(value).is_ok_and(|numbers| numbers.len() > 1));
    if let Some(column) = table.choose(chosen, FEATURES, is_list)? {
        return Ok(vec![column]);
    }
    let is_numbered = |&column: &usize| {
        let name = normalised(table.name(column));
        let stem = name.trim_end_matches(|letter: char| letter.is_ascii_digit());
        let has_numbered_name = stem != name && NUMBERED_FEATURES.contains(&stem);
        has_numbered_name && cells(column).any(|value| numbers_in(value).is_ok())
    };
    let numbered: Vec<usize> = (0..table.columns.len()).filter(is_numbered).collect();
    Ok(if chosen.is_none() && numbered.len() > 1 { numbered } else { Vec::new() })
}
