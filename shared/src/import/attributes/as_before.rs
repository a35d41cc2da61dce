//! Chooses a graph's columns so that it is read as an earlier analysis read its own. Guessing anew could choose others:
//! without labels, for one, nothing shows that a column gives the label away.

use std::collections::HashMap;

use super::node_table::{Column, NodeTable};
use super::results::leave_out_results;
use crate::dataset::Dataset;
use crate::import::columns::{Columns, normalised};
use crate::import::format::Format;
use crate::import::imported::Imported;
use crate::import::notes::quoted_list;

/// So many nodes are enough to tell which columns a text was made of.
const SAMPLED_NODES: usize = 200;

impl Columns {
    /// The `self` that the user chose, with what `before` says of the columns that a reader of tables looks for.
    pub fn with_ids_as(&self, before: &Self) -> Self {
        let or_before = |chosen: &Option<String>, before: &Option<String>| chosen.clone().or(before.clone());
        Self {
            id: or_before(&self.id, &before.id),
            source: or_before(&self.source, &before.source),
            target: or_before(&self.target, &before.target),
            edge_type: or_before(&self.edge_type, &before.edge_type),
            // The id may be part of the text.
            text: self.text.clone().or(before.text.clone()),
            ..self.clone()
        }
    }
}

impl Imported {
    /// The `chosen` columns, and for the other roles those of `before` that this graph has. Where the analysis did not
    /// record its columns, those of the text are found from its `dataset`. Also returns notes on what is lacking.
    pub fn columns_as_before(
        &self,
        chosen: &Columns,
        before: Option<&Columns>,
        dataset: &Dataset,
    ) -> (Columns, Vec<String>) {
        let mut table = NodeTable::of(&self.nodes);
        leave_out_results(&mut table, chosen, self.report.format);
        let mut columns = chosen.clone();
        let mut notes = Vec::new();
        let Some(before) = before else {
            columns.text = columns.text.or_else(|| self.columns_in_texts(&table, dataset));
            return (columns, notes);
        };
        let if_here = |name: &Option<String>| name.clone().filter(|name| name.is_empty() || table.named(name).is_ok());
        columns.node_type = columns.node_type.or_else(|| if_here(&before.node_type));
        columns.split = columns.split.or_else(|| if_here(&before.split).filter(|name| !name.is_empty()));
        if columns.text.is_none() {
            columns.text = before.text.as_deref().and_then(|names| text_columns(&table, names, &mut notes));
        }
        // Where the text is guessed, features that the analysis did not have must not be taken for it.
        let features = if_here(&before.features).filter(|name| !name.is_empty() || columns.text.is_some());
        columns.features = columns.features.or(features);
        if columns.label.is_none() {
            columns.label = Some(self.label_column(&table, before, &columns, dataset).unwrap_or_default());
        }
        (columns, notes)
    }

    /// No other usual name is tried, since the analysis may have left that column out as a code for the label.
    fn label_column(&self, table: &NodeTable, before: &Columns, now: &Columns, dataset: &Dataset) -> Option<String> {
        let labels = dataset.labels();
        // In a graph file, `label` is usually a node's name.
        let holds_names = |column: &Column| {
            let is_a_label = |cell: &str| labels.iter().any(|label| cell.contains(label.as_str()));
            self.report.format != Format::Tables && column.name == "label" && !column.cells().any(is_a_label)
        };
        let is_text = |column: &Column| now.text.iter().flatten().any(|it| normalised(it) == normalised(column.name));
        let names = before.label.as_deref().into_iter().chain(["label", "given_label"]).filter(|name| !name.is_empty());
        let mut found = names.filter_map(|name| Some(&table.columns[table.named(name).ok()?]));
        found.find(|column| !holds_names(column) && !is_text(column)).map(|column| column.name.to_owned())
    }

    /// The columns whose cells are lines of the same nodes' texts in `dataset`, in their order there.
    fn columns_in_texts(&self, table: &NodeTable, dataset: &Dataset) -> Option<Vec<String>> {
        let texts: HashMap<&str, &str> = dataset.nodes.iter().map(|node| (&*node.id, &*node.text)).collect();
        let shared = self.nodes.iter().enumerate().filter_map(|(node, own)| Some((node, *texts.get(&*own.id)?)));
        let shared: Vec<(usize, &str)> = shared.collect();
        let mut found = Vec::new();
        for column in &table.columns {
            let cells = shared.iter().filter_map(|&(node, text)| Some((*column.values.get(&node)?, text)));
            let start = |(cell, text)| format!("\n{text}\n").find(&format!("\n{cell}\n"));
            let starts: Vec<Option<usize>> = cells.take(SAMPLED_NODES).map(start).collect();
            let matches = starts.iter().flatten().count();
            if 2 * matches > starts.len() {
                found.push((starts.iter().flatten().sum::<usize>() / matches, column.name.to_owned()));
            }
        }
        found.sort_by_key(|&(mean_start, _)| mean_start);
        (!found.is_empty()).then(|| found.into_iter().map(|(_, name)| name).collect())
    }
}

/// Those of the `names` that the table has. `None`, so that they are guessed, if it has none of them.
fn text_columns(table: &NodeTable, names: &[String], notes: &mut Vec<String>) -> Option<Vec<String>> {
    let (here, lacking): (Vec<String>, Vec<String>) = names.iter().cloned().partition(|name| table.named(name).is_ok());
    if lacking.is_empty() {
        return Some(here);
    }
    notes.push(format!(
        "The run read text from {}, which this data lacks. If it has another name here, choose the text's columns \
         (--text-column).",
        quoted_list(&lacking)
    ));
    (!here.is_empty()).then_some(here)
}
