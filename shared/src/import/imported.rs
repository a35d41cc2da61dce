//! A graph as a reader returns it, and the report on what reading it left out.

use serde::{Deserialize, Serialize};

use super::class_list::ClassList;
use super::columns::Columns;
use super::format::Format;
use crate::dataset::{FeatureRows, LinkPlan, Types};
use crate::graph::{Graph, NodeId};
use crate::wording::counted;

/// Nodes are numbered in the order in which the file first names them.
#[derive(Clone, Debug, PartialEq)]
pub struct Imported {
    pub nodes: Vec<ImportedNode>,
    pub edges: Vec<[NodeId; 2]>,
    pub edge_types: Types,
    /// The features that a benchmark's layout has in a file of their own.
    pub features: Option<FeatureRows>,
    pub links: LinkPlan,
    pub class_list: ClassList,
    /// The id, source, target and edge type columns, where the graph came from tables.
    pub columns: Columns,
    pub report: Report,
}

impl Imported {
    pub fn graph(&self) -> Graph {
        Graph::from_edges(self.nodes.len() as u32, self.edges.iter().copied())
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct ImportedNode {
    pub id: String,
    /// Name and value, in the file's order.
    pub attributes: Vec<(String, String)>,
}

/// `edges_listed` is the sum of `edges`, `duplicate_edges`, `self_loops` and `edges_to_unknown_nodes`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema), schema(as = ImportReport))]
pub struct Report {
    pub format: Format,
    pub nodes: usize,
    /// Distinct unordered pairs, without self-loops.
    pub edges: usize,
    pub edges_listed: usize,
    /// Repeats, the reverse of an earlier edge among them.
    pub duplicate_edges: usize,
    pub self_loops: usize,
    pub edges_to_unknown_nodes: usize,
    pub duplicate_nodes: usize,
    pub notes: Vec<String>,
}

impl Report {
    /// A sentence for each kind of thing that was left out or assumed.
    pub fn remarks(&self) -> Vec<String> {
        let mut dropped = vec![
            (self.duplicate_edges, "repeated or reversed edge"),
            (self.self_loops, "self-loop"),
            (self.duplicate_nodes, "repeated node row"),
        ];
        // For tables, one of the notes counts these, and says where the first is.
        if self.format.is_layout() {
            dropped.push((self.edges_to_unknown_nodes, "dangling edge"));
        }
        dropped.retain(|&(count, _)| count > 0);
        let sentences = dropped.into_iter().map(|(count, noun)| format!("Left out {}.", counted(count, noun)));
        sentences.chain(self.notes.clone()).collect()
    }
}
