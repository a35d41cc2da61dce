//! Makes a data set of an imported graph, once its columns have their roles.

use std::collections::BTreeMap;

use super::node_table::NodeTable;
use super::results::leave_out_results;
use super::roles::Roles;
use crate::dataset::{Dataset, FeatureRows, Node, Types};
use crate::import::cells::composed;
use crate::import::class_descriptions::match_to_labels;
use crate::import::columns::{Columns, normalised};
use crate::import::error::AttributeError;
use crate::import::imported::{Imported, ImportedNode, Report};
use crate::import::scan::numbers_in;

impl Imported {
    /// Makes a data set, using the `chosen` columns and guessing the others from their names and values. Unless the
    /// text is chosen, it is every attribute that has no other use and does not give the label away. Also returns the
    /// report, with notes on those guesses, and the columns that were used.
    pub fn into_dataset(self, name: &str, chosen: &Columns) -> Result<(Dataset, Report, Columns), AttributeError> {
        let mut table = NodeTable::of(&self.nodes);
        let note_on_results = leave_out_results(&mut table, chosen, self.report.format);
        let mut roles = Roles::of(&table, chosen, self.report.format, &self.class_list.descriptions)
            .map_err(|error| explain_by_id(error, self.columns.id.as_deref()))?;
        let labels = std::mem::take(&mut roles.labels);
        let nodes = nodes_of(&table, &roles, labels, &self.nodes)?;
        let type_name = |node| composed(table.value(roles.node_type, node).unwrap_or_default());
        let type_names: Vec<_> = (0..nodes.len()).map(type_name).collect();
        let node_types = Types::of(type_names.iter().map(AsRef::as_ref)).ok_or(AttributeError::TooManyNodeTypes)?;
        let features = if roles.features.is_empty() {
            self.features
        } else {
            Some(feature_rows(&table, &roles.features, &self.nodes)?)
        };
        let has_labels = nodes.iter().any(|node| !node.labels.is_empty());
        let (class_list, note_on_list) = self.class_list.settled(has_labels);
        let mut dataset = Dataset {
            name: name.to_owned(),
            nodes,
            node_types,
            features,
            edges: self.edges,
            edge_types: self.edge_types,
            links: self.links,
            class_descriptions: BTreeMap::new(),
            listed_classes: Vec::new(),
            class_list_fault: class_list.fault().filter(|_| !has_labels),
        };
        let mut descriptions = match_to_labels(class_list.descriptions.clone(), &dataset)?;
        dataset.list_classes(descriptions.keys().cloned().collect());
        class_list.check_spellings(&dataset)?;
        descriptions.retain(|_, description| !description.is_empty());
        dataset.class_descriptions = descriptions;
        let columns = roles.column_names(&table, self.columns);
        let mut report = self.report;
        report.notes.extend(note_on_list);
        report.notes.extend(note_on_results);
        report.notes.extend(roles.notes);
        Ok((dataset, report, columns))
    }
}

/// The id's column is not among the attributes, but the user can see that the table has it.
fn explain_by_id(error: AttributeError, id_column: Option<&str>) -> AttributeError {
    match error {
        AttributeError::NoSuchColumn { name, .. } if id_column.map(normalised) == Some(normalised(&name)) => {
            AttributeError::IdHasAnotherUse { column: name }
        }
        error => error,
    }
}

fn nodes_of(
    table: &NodeTable,
    roles: &Roles,
    labels: Vec<Vec<String>>,
    imported: &[ImportedNode],
) -> Result<Vec<Node>, AttributeError> {
    let mut texts = vec![Vec::new(); imported.len()];
    for &column in &roles.text {
        for (&node, &value) in &table.columns[column].values {
            texts[node].push(value);
        }
    }
    let mut nodes = Vec::with_capacity(imported.len());
    for (index, (ImportedNode { id, .. }, labels)) in imported.iter().zip(labels).enumerate() {
        let split = roles.split.split_of(table, index, id, !labels.is_empty())?;
        nodes.push(Node { id: id.clone(), text: texts[index].join("\n"), labels, split });
    }
    Ok(nodes)
}

fn feature_rows(table: &NodeTable, columns: &[usize], nodes: &[ImportedNode]) -> Result<FeatureRows, AttributeError> {
    let mut rows = FeatureRows::default();
    for (index, node) in nodes.iter().enumerate() {
        let numbers = numbers_in(&feature_list(table, columns, index))
            .map_err(|cause| AttributeError::UnreadableFeatures { node: node.id.clone(), cause })?;
        let expected = rows.width();
        if !numbers.is_empty() && expected > 0 && numbers.len() != expected {
            return Err(AttributeError::FeatureCount { node: node.id.clone(), found: numbers.len(), expected });
        }
        rows.push((0..).zip(numbers));
    }
    Ok(rows)
}

/// A node's features as the text of one list.
fn feature_list(table: &NodeTable, columns: &[usize], node: usize) -> String {
    if let [column] = *columns {
        return table.value(Some(column), node).unwrap_or_default().to_owned();
    }
    let cells: Vec<&str> = columns.iter().map(|&column| table.value(Some(column), node).unwrap_or("0")).collect();
    // In a cell of one number, a comma is a decimal comma.
    cells.join(" ").replace(',', ".")
}
