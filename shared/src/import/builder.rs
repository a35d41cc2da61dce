//! Collects nodes and edges as a reader meets them, and counts what is dropped.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fmt::Display;

use super::cells::composed;
use super::class_list::ClassList;
use super::columns::Columns;
use super::edge_details::{Direction, EdgeDetails, MAX_DETAILED_EDGES};
use super::error::Fault;
use super::format::Format;
use super::imported::{Imported, ImportedNode, Report};
use super::limits::{MAX_EDGES, MAX_NODES, check_count};
use super::notes::quoted_list;
use crate::dataset::{FeatureRows, LinkPlan, Types};
use crate::graph::{NodeId, ordered};

/// Of all attributes and their names. A short file can give one long name or value to every node.
const MAX_ATTRIBUTE_BYTES: usize = 800_000_000;
const MAX_LEFT_OUT_NAMES: usize = 1000;

#[derive(Default)]
pub(super) struct Builder {
    nodes: Vec<ImportedNode>,
    /// By the composed form of the id. The node keeps the form in which it is first written.
    by_id: HashMap<String, NodeId>,
    edges: Vec<[NodeId; 2]>,
    seen: HashSet<[NodeId; 2]>,
    edge_types: Types,
    has_too_many_relations: bool,
    left_out_of_edges: BTreeSet<String>,
    undeclared_nodes: Vec<NodeId>,
    edges_listed: usize,
    self_loops: usize,
    attribute_bytes: usize,
    /// Only for a graph that keeps its directions and weights. A data set has neither, and no memory to spare.
    pub details: Option<EdgeDetails>,
    pub features: Option<FeatureRows>,
    pub links: LinkPlan,
    pub columns: Columns,
    pub edges_to_unknown_nodes: usize,
    pub duplicate_nodes: usize,
    pub notes: Vec<String>,
}

impl Builder {
    pub fn with_details() -> Self {
        Self { details: Some(EdgeDetails::default()), ..Self::default() }
    }

    pub fn find(&self, id: &str) -> Option<NodeId> {
        self.by_id.get(composed(id).as_ref()).copied()
    }

    pub fn node_count(&self) -> usize {
        self.nodes.len()
    }

    pub fn edges(&self) -> &[[NodeId; 2]] {
        &self.edges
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
        self.by_id.insert(composed(id).into_owned(), node);
        self.nodes.push(ImportedNode { id: id.to_owned(), attributes: Vec::new() });
        Ok(node)
    }

    /// Like [`Self::node`], for a format that lists its nodes apart from its edges. A new node gets a note.
    pub fn end_of_edge(&mut self, id: &str) -> Result<NodeId, Fault> {
        if let Some(node) = self.find(id) {
            return Ok(node);
        }
        let node = self.node(id)?;
        self.undeclared_nodes.push(node);
        Ok(node)
    }

    /// Adds nodes numbered from `first`, for formats that only declare how many there are.
    pub fn number_nodes(&mut self, first: usize, count: usize) -> Result<(), Fault> {
        check_count(count, MAX_NODES, "nodes")?;
        for number in first..first + count {
            self.node(&number.to_string())?;
        }
        Ok(())
    }

    pub fn attributes(&self, node: NodeId) -> &[(String, String)] {
        &self.nodes[node.index()].attributes
    }

    /// Gives the node an attribute.
    pub fn set(&mut self, node: NodeId, name: &str, value: &str) -> Result<(), Fault> {
        self.attribute_bytes += name.len() + value.len();
        check_count(self.attribute_bytes, MAX_ATTRIBUTE_BYTES, "bytes in the nodes' attributes and their names")?;
        self.nodes[node.index()].attributes.push((name.to_owned(), value.trim().to_owned()));
        Ok(())
    }

    pub fn edge(&mut self, u: NodeId, v: NodeId) -> Result<(), Fault> {
        self.typed_edge(u, v, "")
    }

    /// Adds the edge if both ids are known. Otherwise it is only counted.
    pub fn edge_if_known(&mut self, ids: [&str; 2], edge_type: &str) -> Result<(), Fault> {
        if let [Some(u), Some(v)] = ids.map(|id| self.find(id)) {
            return self.typed_edge(u, v, edge_type);
        }
        self.edges_to_unknown_nodes += 1;
        Ok(())
    }

    /// A pair keeps the type with which it is first listed.
    pub fn typed_edge(&mut self, u: NodeId, v: NodeId, edge_type: &str) -> Result<(), Fault> {
        self.edge_of_relation(u, v, edge_type)?;
        if self.has_too_many_relations {
            return Err(Fault::new(format!("there are more than {} edge types; choose none as the type", Types::MAX)));
        }
        Ok(())
    }

    /// Like [`Self::typed_edge`], but a graph with too many relations gets no types, and a note.
    pub fn edge_of_relation(&mut self, u: NodeId, v: NodeId, relation: &str) -> Result<(), Fault> {
        self.edges_listed += 1;
        check_count(self.edges_listed, MAX_EDGES, "edges")?;
        if let Some(details) = &mut self.details {
            check_count(self.edges_listed, MAX_DETAILED_EDGES, "edges")?;
            details.ends.push([u, v]);
            if !relation.is_empty() {
                self.describe_last_edge("type", relation);
            }
        }
        let ends = ordered([u, v]);
        if u == v {
            self.self_loops += 1;
        } else if self.seen.insert(ends) {
            self.edges.push(ends);
            if !self.has_too_many_relations && self.edge_types.push(&composed(relation)).is_none() {
                self.has_too_many_relations = true;
                self.edge_types = Types::default();
                self.notes.push(format!("Left out the edges' types, because there are more than {}.", Types::MAX));
            }
        }
        Ok(())
    }

    pub fn set_direction(&mut self, direction: Direction) {
        if let Some(details) = &mut self.details {
            details.direction = direction;
        }
    }

    /// Gives an attribute to the edge at this position in the file, which may be added later.
    pub fn describe_edge(&mut self, position: usize, name: &str, value: impl Display) {
        if let Some(details) = self.details.as_mut().filter(|_| position < MAX_DETAILED_EDGES) {
            details.set(Some(position), name, value);
        }
    }

    pub fn describe_last_edge(&mut self, name: &str, value: impl Display) {
        self.describe_edge(self.edges_listed.saturating_sub(1), name, value);
    }

    /// Declares an attribute of the edges. The `default` may be empty.
    pub fn declare_for_edges(&mut self, name: &str, default: &str) {
        if let Some(details) = &mut self.details {
            details.set(None, name, default);
        }
    }

    /// Records that the edges have a column or an attribute that a data set does not keep.
    pub fn leave_out_of_edges(&mut self, name: &str) {
        if self.left_out_of_edges.len() < MAX_LEFT_OUT_NAMES && !self.left_out_of_edges.contains(name) {
            self.left_out_of_edges.insert(name.to_owned());
        }
    }

    /// Adds the edge, and any of its nodes that is new.
    pub fn edge_between(&mut self, source: &str, target: &str) -> Result<(), Fault> {
        let u = self.end_of_edge(source)?;
        let v = self.end_of_edge(target)?;
        self.edge(u, v)
    }

    /// For formats that mix nodes and edges. Adding the edges last numbers the nodes in the order of their own records.
    pub fn edges_between(&mut self, edges: &[[String; 2]]) -> Result<(), Fault> {
        for [source, target] in edges {
            self.edge_between(source, target)?;
        }
        Ok(())
    }

    pub fn finish(self, format: Format) -> Result<Imported, Fault> {
        self.finish_with_details(format).map(|(imported, _)| imported)
    }

    pub fn finish_with_details(mut self, format: Format) -> Result<(Imported, EdgeDetails), Fault> {
        if self.nodes.is_empty() {
            return Err(Fault::new("the graph has no nodes"));
        }
        if (1..self.nodes.len()).contains(&self.undeclared_nodes.len()) {
            let ids = quoted_list(self.undeclared_nodes.iter().map(|node| &self.nodes[node.index()].id));
            self.notes.push(format!("Added the ids that only edges name as nodes: {ids}."));
        }
        if !self.left_out_of_edges.is_empty() && self.details.is_none() {
            self.notes.push(format!("Left out the edges' {}.", quoted_list(&self.left_out_of_edges)));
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
        let Self { nodes, edges, edge_types, features, links, columns, details, .. } = self;
        let edge_types = edge_types.unless_single();
        let class_list = ClassList::default();
        let imported = Imported { nodes, edges, edge_types, features, links, class_list, columns, report };
        Ok((imported, details.unwrap_or_default()))
    }
}
