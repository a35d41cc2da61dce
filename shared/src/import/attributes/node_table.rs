//! The nodes' attributes as columns.

use std::collections::{HashMap, HashSet};

use crate::import::columns::normalised;
use crate::import::error::AttributeError;
use crate::import::imported::ImportedNode;

pub struct Column<'a> {
    pub name: &'a str,
    /// By node. Empty values are left out.
    pub values: HashMap<usize, &'a str>,
}

impl<'a> Column<'a> {
    pub fn cells(&self) -> impl Iterator<Item = &'a str> {
        self.values.values().copied()
    }

    pub fn distinct_count(&self) -> usize {
        self.cells().collect::<HashSet<_>>().len()
    }
}

/// Whether values are ids, names or free text, and not a set of classes.
pub fn are_nearly_all_different(distinct: usize, count: usize) -> bool {
    4 * distinct > 3 * count
}

pub struct NodeTable<'a> {
    /// In the order in which they first appear.
    pub columns: Vec<Column<'a>>,
    pub node_count: usize,
}

impl<'a> NodeTable<'a> {
    pub fn of(nodes: &'a [ImportedNode]) -> Self {
        let mut columns = Vec::new();
        let mut positions = HashMap::new();
        for (index, node) in nodes.iter().enumerate() {
            for (name, value) in &node.attributes {
                let position = *positions.entry(name.as_str()).or_insert(columns.len());
                if position == columns.len() {
                    columns.push(Column { name, values: HashMap::new() });
                }
                if !value.is_empty() {
                    columns[position].values.insert(index, value);
                }
            }
        }
        Self { columns, node_count: nodes.len() }
    }

    pub fn name(&self, column: usize) -> &'a str {
        self.columns[column].name
    }

    pub fn value(&self, column: Option<usize>, node: usize) -> Option<&'a str> {
        self.columns[column?].values.get(&node).copied()
    }

    pub fn with_normalised_name(&self, name: &str) -> Option<usize> {
        self.columns.iter().position(|column| normalised(column.name) == name)
    }

    /// The column that the user means, by its exact name or else in any spelling.
    pub fn named(&self, name: &str) -> Result<usize, AttributeError> {
        let exact = self.columns.iter().position(|column| column.name == name);
        exact.or_else(|| self.with_normalised_name(&normalised(name))).ok_or_else(|| {
            let columns = self.columns.iter().map(|column| column.name.to_owned()).collect();
            AttributeError::NoSuchColumn { name: name.to_owned(), columns }
        })
    }

    /// The columns that have one of the names, in the order of the names.
    pub fn with_usual_names(&self, usual_names: &[&str]) -> Vec<usize> {
        let names: Vec<String> = self.columns.iter().map(|column| normalised(column.name)).collect();
        let called = |usual: &&str| (0..names.len()).filter(|&column| names[column] == *usual).collect::<Vec<_>>();
        usual_names.iter().flat_map(called).collect()
    }

    /// The `chosen` column, where "" means none. Without a choice, the first with a usual name that `suits`.
    pub fn choose(
        &self,
        chosen: Option<&str>,
        usual_names: &[&str],
        suits: impl Fn(usize) -> bool,
    ) -> Result<Option<usize>, AttributeError> {
        match chosen {
            Some("") => Ok(None),
            Some(name) => self.named(name).map(Some),
            None => Ok(self.with_usual_names(usual_names).into_iter().find(|&column| suits(column))),
        }
    }
}
