//! Collects nodes and edges as a reader meets them, and counts what is dropped.

use std::collections::{BTreeMap, HashMap, HashSet};

use serde::{Deserialize, Serialize};

use super::{Columns, Fault, Format};
use crate::dataset::{FeatureRows, LinkPlan, Types};
use crate::graph::{Graph, NodeId};
use crate::wording::{counted, thousands};

pub const MAX_NODES: usize = 2_000_000;
/// With their names. A short file can give one long name or value to every node.
const MAX_ATTRIBUTE_BYTES: usize = 800_000_000;
pub const MAX_EDGES: usize = 20_000_000;

#[derive(Clone, Debug, PartialEq)]
pub struct ImportedNode {
    pub id: String,
    /// Name and value, in the file's order.
    pub attributes: Vec<(String, String)>,
}

/// Nodes are numbered in the order in which the file first names them.
#[derive(Clone, Debug, PartialEq)]
pub struct Imported {
    pub nodes: Vec<ImportedNode>,
    pub edges: Vec<[NodeId; 2]>,
    pub edge_types: Types,
    /// Those that a layout has apart from the attributes.
    pub features: Option<FeatureRows>,
    pub links: LinkPlan,
    /// By label, as `labels.csv` spells it.
    pub class_descriptions: BTreeMap<String, String>,
    /// Those that reading the tables has decided.
    pub columns: Columns,
    pub report: Report,
}

/// `edges_listed` is the sum of `edges`, `duplicate_edges`, `self_loops` and `edges_to_unknown_nodes`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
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
        let dropped = [
            (self.duplicate_edges, "repeated or reversed edge"),
            (self.self_loops, "self-loop"),
            (self.duplicate_nodes, "repeated node row"),
            // The tables' reader has a note that says where.
            (if self.format.is_layout() { self.edges_to_unknown_nodes } else { 0 }, "dangling edge"),
        ];
        let dropped = dropped.into_iter().filter(|(count, _)| *count > 0);
        dropped.map(|(count, noun)| format!("Left out {}.", counted(count, noun))).chain(self.notes.clone()).collect()
    }
}

impl Imported {
    pub fn graph(&self) -> Graph {
        Graph::from_edges(self.nodes.len() as u32, self.edges.iter().copied())
    }
}

#[derive(Default)]
pub(super) struct Builder {
    nodes: Vec<ImportedNode>,
    by_id: HashMap<String, NodeId>,
    edges: Vec<[NodeId; 2]>,
    seen: HashSet<[NodeId; 2]>,
    edge_types: Types,
    edges_listed: usize,
    self_loops: usize,
    attribute_bytes: usize,
    pub features: Option<FeatureRows>,
    pub links: LinkPlan,
    pub columns: Columns,
    pub edges_to_unknown_nodes: usize,
    pub duplicate_nodes: usize,
    pub notes: Vec<String>,
}

impl Builder {
    pub fn find(&self, id: &str) -> Option<NodeId> {
        self.by_id.get(id).copied()
    }

    pub fn ids(&self) -> impl Iterator<Item = &str> {
        self.nodes.iter().map(|node| node.id.as_str())
    }

    /// The node with this id, which is added if it is new.
    pub fn node(&mut self, id: &str) -> Result<NodeId, Fault> {
        if let Some(node) = self.find(id) {
            return Ok(node);
        }
        check_count(self.nodes.len() + 1, MAX_NODES, "nodes")?;
        let node = NodeId(self.nodes.len() as u32);
        self.by_id.insert(id.to_owned(), node);
        self.nodes.push(ImportedNode { id: id.to_owned(), attributes: Vec::new() });
        Ok(node)
    }

    /// Adds nodes numbered from `first`, for formats that only declare how many there are.
    pub fn number_nodes(&mut self, first: usize, count: usize) -> Result<(), Fault> {
        check_count(count, MAX_NODES, "nodes")?;
        (first..first + count).try_for_each(|number| self.node(&number.to_string()).map(drop))
    }

    pub fn attributes(&self, node: NodeId) -> &[(String, String)] {
        &self.nodes[node.index()].attributes
    }

    pub fn set(&mut self, node: NodeId, name: &str, value: &str) -> Result<(), Fault> {
        self.attribute_bytes += name.len() + value.len();
        check_count(self.attribute_bytes, MAX_ATTRIBUTE_BYTES, "bytes in the nodes' attributes and their names")?;
        self.nodes[node.index()].attributes.push((name.to_owned(), value.trim().to_owned()));
        Ok(())
    }

    pub fn edge(&mut self, u: NodeId, v: NodeId) -> Result<(), Fault> {
        self.typed_edge(u, v, "")
    }

    /// Counts an edge with an id that is no node's, and leaves it out.
    pub fn edge_if_known(&mut self, ids: [&str; 2], edge_type: &str) -> Result<(), Fault> {
        if let [Some(u), Some(v)] = ids.map(|id| self.find(id)) {
            return self.typed_edge(u, v, edge_type);
        }
        self.edges_to_unknown_nodes += 1;
        Ok(())
    }

    /// A pair keeps the type with which it is first listed.
    pub fn typed_edge(&mut self, u: NodeId, v: NodeId, edge_type: &str) -> Result<(), Fault> {
        self.edges_listed += 1;
        check_count(self.edges_listed, MAX_EDGES, "edges")?;
        let ends = crate::graph::ordered([u, v]);
        if u == v {
            self.self_loops += 1;
        } else if self.seen.insert(ends) {
            self.edges.push(ends);
            let too_many =
                || Fault::new(format!("there are more than {} edge types; choose none as the type", Types::MAX));
            self.edge_types.push(edge_type).ok_or_else(too_many)?;
        }
        Ok(())
    }

    pub fn edge_between(&mut self, source: &str, target: &str) -> Result<(), Fault> {
        let ends = (self.node(source)?, self.node(target)?);
        self.edge(ends.0, ends.1)
    }

    pub fn finish(self, format: Format) -> Result<Imported, Fault> {
        if self.nodes.is_empty() {
            return Err(Fault::new("the graph has no nodes"));
        }
        let report = Report {
            format,
            nodes: self.nodes.len(),
            edges: self.edges.len(),
            edges_listed: self.edges_listed + self.edges_to_unknown_nodes,
            duplicate_edges: self.edges_listed - self.edges.len() - self.self_loops,
            self_loops: self.self_loops,
            edges_to_unknown_nodes: self.edges_to_unknown_nodes,
            duplicate_nodes: self.duplicate_nodes,
            notes: self.notes,
        };
        let Self { nodes, edges, edge_types, features, links, columns, .. } = self;
        let edge_types = edge_types.unless_single();
        let class_descriptions = BTreeMap::new();
        Ok(Imported { nodes, edges, edge_types, features, links, class_descriptions, columns, report })
    }
}

pub(super) fn check_count(count: usize, most: usize, noun: &str) -> Result<(), Fault> {
    if count > most {
        Err(Fault::new(format!("more than {} {noun}, which is the limit", thousands(most as u64))))
    } else {
        Ok(())
    }
}
