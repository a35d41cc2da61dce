//! Changes to a graph on which agents are already trained. Every node keeps its id and its position.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::answer::Target;
use super::labelled_graph::{Dataset, Node, Split};
use super::question::Question;
use super::supervision::Supervision;
use crate::graph::{Edit, NodeId, ordered};
use crate::wording::clipped;

const MAX_REVISIONS: usize = 200;
const MAX_TEXT_BYTES: usize = 100_000;

/// One change to a data set. Nodes are given by their positions.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum Revision {
    Edit(Edit),
    Text { node: u32, text: String },
}

/// Nodes are named by the user's own ids.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum RevisionError {
    #[error("there may be at most {MAX_REVISIONS} changes")]
    TooMany,
    #[error("a text may have at most 100 KB")]
    TextTooLong,
    #[error("a data set's nodes and edges can only be added and removed, and its edges have no weights")]
    OtherEdit,
    #[error("there is no node at position {0}")]
    NoSuchNode(u32),
    #[error("{0} has been removed")]
    NodeRemoved(String),
    #[error("{0} cannot be joined to itself")]
    SelfLoop(String),
    #[error("whether {0} and {1} are linked is what the run predicts")]
    PairIsPredicted(String, String),
    #[error("{0} and {1} are already joined")]
    EdgeExists(String, String),
    #[error("there is no edge between {0} and {1}")]
    NoSuchEdge(String, String),
    #[error("the graph has no type of edge between nodes of those types")]
    NoEdgeType,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Revised {
    pub dataset: Dataset,
    pub question: Question,
    /// These stay as nodes with no edges, and are not predicted.
    pub removed: BTreeSet<NodeId>,
    pub rewritten: BTreeSet<NodeId>,
    /// One for each revision.
    pub sentences: Vec<String>,
}

impl Revised {
    pub fn of(dataset: &Dataset, question: &Question, revisions: &[Revision]) -> Result<Self, RevisionError> {
        if revisions.len() > MAX_REVISIONS {
            return Err(RevisionError::TooMany);
        }
        let mut revised = Self {
            dataset: dataset.clone(),
            question: question.clone(),
            removed: BTreeSet::new(),
            rewritten: BTreeSet::new(),
            sentences: Vec::new(),
        };
        for revision in revisions {
            let sentence = revised.apply(revision)?;
            revised.sentences.push(sentence);
        }
        Ok(revised)
    }

    /// What the agents that were trained on `before` may see of this graph.
    pub fn supervision(&self, before: &Supervision) -> Supervision {
        let visible: Vec<usize> = self.question.visible_edges(&self.dataset).collect();
        let mut train = before.train.clone();
        train.retain(|(case, _)| self.question.splits[case.index()] != Split::Context);
        Supervision {
            question: self.question.clone(),
            train,
            validation: before.validation.clone(),
            folds: before.folds.clone(),
            for_refitting: before.for_refitting.clone(),
            edges: visible.iter().map(|&edge| self.dataset.edges[edge]).collect(),
            edge_types: self.dataset.edge_types.among(&visible),
            training_links: before.training_links.clone(),
        }
    }

    /// Makes the change, and returns a sentence that describes it. So does each method that it calls.
    fn apply(&mut self, revision: &Revision) -> Result<String, RevisionError> {
        match *revision {
            Revision::Text { node, ref text } => self.set_text(NodeId(node), text),
            Revision::Edit(Edit::AddNode) => Ok(self.add_node()),
            Revision::Edit(Edit::RemoveNode { node }) => self.remove_node(NodeId(node)),
            Revision::Edit(Edit::AddEdge { u, v, weight: None }) => self.add_edge([u, v].map(NodeId)),
            Revision::Edit(Edit::RemoveEdge { u, v }) => self.remove_edge([u, v].map(NodeId)),
            Revision::Edit(_) => Err(RevisionError::OtherEdit),
        }
    }

    fn set_text(&mut self, node: NodeId, text: &str) -> Result<String, RevisionError> {
        if text.len() > MAX_TEXT_BYTES {
            return Err(RevisionError::TextTooLong);
        }
        let name = self.name(node)?;
        text.clone_into(&mut self.dataset.nodes[node.index()].text);
        self.rewritten.insert(node);
        Ok(format!("Change the text of {name}"))
    }

    /// The new node has the type of the nodes that are predicted.
    fn add_node(&mut self) -> String {
        let Self { dataset: Dataset { nodes, node_types, .. }, question, .. } = self;
        let predicted_node = question.open_cases().next().map_or(0, |case| question.nodes(case)[0].index());
        if let Some(&node_type) = node_types.members.get(predicted_node) {
            node_types.members.push(node_type);
        }
        let mut ids = (1..).map(|number| format!("new-{number}"));
        let id = ids.find(|id| nodes.iter().all(|node| node.id != *id)).unwrap_or_default();
        nodes.push(Node { id: id.clone(), ..Node::default() });
        if question.target != Target::Link {
            question.splits.push(Split::Unlabelled);
        }
        format!("Add the node {id}")
    }

    fn remove_node(&mut self, node: NodeId) -> Result<String, RevisionError> {
        let name = self.name(node)?;
        // Held-out links stay, since they are the answers that the analysis is scored against.
        let visible: Vec<usize> = self.question.visible_edges(&self.dataset).collect();
        self.remove_edges_where(|edge, ends| ends.contains(&node) && visible.binary_search(&edge).is_ok());
        for case in self.question.cases() {
            if self.question.nodes(case).contains(&node) {
                self.question.splits[case.index()] = Split::Context;
            }
        }
        self.removed.insert(node);
        Ok(format!("Remove {name} with its edges"))
    }

    fn add_edge(&mut self, ends: [NodeId; 2]) -> Result<String, RevisionError> {
        let [first, second] = self.names_of_editable_pair(ends)?;
        let ends = ordered(ends);
        if self.dataset.edges.contains(&ends) {
            return Err(RevisionError::EdgeExists(first, second));
        }
        if !self.dataset.edge_types.members.is_empty() {
            let edge_type = self.commonest_edge_type(ends).ok_or(RevisionError::NoEdgeType)?;
            self.dataset.edge_types.members.push(edge_type);
        }
        self.dataset.edges.push(ends);
        Ok(format!("Join {first} and {second}"))
    }

    fn remove_edge(&mut self, ends: [NodeId; 2]) -> Result<String, RevisionError> {
        let [first, second] = self.names_of_editable_pair(ends)?;
        let ends = ordered(ends);
        if !self.dataset.edges.contains(&ends) {
            return Err(RevisionError::NoSuchEdge(first, second));
        }
        self.remove_edges_where(|_, other| other == ends);
        Ok(format!("Remove the edge between {first} and {second}"))
    }

    /// The node's id for a message, provided that the node exists.
    fn name(&self, node: NodeId) -> Result<String, RevisionError> {
        let known = self.dataset.nodes.get(node.index()).ok_or(RevisionError::NoSuchNode(node.0))?;
        let name = clipped(&known.id, 60);
        if self.removed.contains(&node) { Err(RevisionError::NodeRemoved(name)) } else { Ok(name) }
    }

    fn names_of_editable_pair(&self, [u, v]: [NodeId; 2]) -> Result<[String; 2], RevisionError> {
        let first = self.name(u)?;
        let second = self.name(v)?;
        if u == v {
            return Err(RevisionError::SelfLoop(first));
        }
        if self.question.pairs.contains(&ordered([u, v])) {
            return Err(RevisionError::PairIsPredicted(first, second));
        }
        Ok([first, second])
    }

    /// Among the edges between nodes of the same types as `ends`.
    fn commonest_edge_type(&self, ends: [NodeId; 2]) -> Option<u8> {
        let Dataset { edges, node_types, edge_types, .. } = &self.dataset;
        let types_of = |ends: [NodeId; 2]| ordered(ends.map(|end| node_types.index(end.index())));
        let mut counts: BTreeMap<usize, usize> = BTreeMap::new();
        for edge in (0..edges.len()).filter(|&edge| types_of(edges[edge]) == types_of(ends)) {
            *counts.entry(edge_types.index(edge)).or_default() += 1;
        }
        counts.into_iter().max_by_key(|&(_, count)| count).map(|(edge_type, _)| edge_type as u8)
    }

    fn remove_edges_where(&mut self, is_removed: impl Fn(usize, [NodeId; 2]) -> bool) {
        let Dataset { edges, edge_types, .. } = &mut self.dataset;
        let kept: Vec<usize> = (0..edges.len()).filter(|&edge| !is_removed(edge, edges[edge])).collect();
        *edges = kept.iter().map(|&edge| edges[edge]).collect();
        *edge_types = edge_types.among(&kept);
    }
}
