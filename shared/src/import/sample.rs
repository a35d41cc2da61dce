//! The first rows of a graph's tables, which a user sees when choosing columns.

use serde::{Deserialize, Serialize};

use super::columns::Columns;
use super::contents::{Contents, Folder};
use super::folder::{GraphFiles, graph_files_and_descriptions};
use super::imported::{Imported, ImportedNode};
use super::table::{Row, Table};
use crate::wording::clipped;

const SAMPLE_ROWS: usize = 5;
const SAMPLE_COLUMNS: usize = 60;

/// The top of a table, for choosing its columns.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Sample {
    pub file: String,
    pub header: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

impl Sample {
    fn new(file: &str, header: &[String], rows: impl Iterator<Item = Vec<String>>) -> Self {
        let row = |cells: Vec<String>| cells.iter().take(SAMPLE_COLUMNS).map(|cell| clipped(cell, 60)).collect();
        let header = header.iter().take(SAMPLE_COLUMNS).cloned().collect();
        Self { file: file.to_owned(), header, rows: rows.take(SAMPLE_ROWS).map(row).collect() }
    }

    /// The nodes of a graph file or a layout, with their attributes as columns.
    pub fn of_nodes(imported: &Imported) -> Self {
        let mut header = vec!["id".to_owned()];
        for (name, _) in imported.nodes.iter().flat_map(|node| &node.attributes) {
            if header.len() < SAMPLE_COLUMNS && !header.contains(name) {
                header.push(name.clone());
            }
        }
        let row = |node: &ImportedNode| {
            let mut cells = vec![node.id.clone()];
            for column in &header[1..] {
                let attribute = node.attributes.iter().find(|(name, _)| name == column);
                cells.push(attribute.map(|(_, value)| value.clone()).unwrap_or_default());
            }
            cells
        };
        Self::new("", &header, imported.nodes.iter().map(row))
    }

    /// The folder's tables of nodes and of edges, even if none of their columns has a recognised name.
    pub fn of_tables(folder: &dyn Folder, chosen: &Columns) -> Option<[Self; 2]> {
        let (contents, _) = graph_files_and_descriptions(folder);
        let GraphFiles::Tables { nodes, edges, .. } = GraphFiles::find(&contents, chosen).ok()? else { return None };
        Some([Self::of_table(&contents, nodes)?, Self::of_table(&contents, edges)?])
    }

    /// Of a very wide table, only the first columns are known.
    fn lacks(&self, column: &String) -> bool {
        !column.is_empty() && self.header.len() < SAMPLE_COLUMNS && !self.header.contains(column)
    }

    fn of_table(contents: &Contents, path: &str) -> Option<Self> {
        let text = contents.load(path).ok()?.file().text().ok()?;
        let table = Table::top(&text, SAMPLE_ROWS)?;
        let cells = |row: Row| (0..table.header.len()).map(|column| row.cell(column).to_owned()).collect();
        Some(Self::new(path, &table.header, table.rows.iter().map(cells)))
    }
}

impl Columns {
    /// Forgets each choice of a column that the tables do not have.
    pub fn keep_those_in(&mut self, nodes: &Sample, edges: &Sample) {
        for choice in [&mut self.id, &mut self.label, &mut self.split, &mut self.node_type, &mut self.features] {
            choice.take_if(|name| nodes.lacks(name));
        }
        for choice in [&mut self.source, &mut self.target, &mut self.edge_type] {
            choice.take_if(|name| edges.lacks(name));
        }
        self.text.take_if(|names| names.iter().any(|name| nodes.lacks(name)));
    }
}
