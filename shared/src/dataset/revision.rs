//! Changes to a graph on which agents are already trained. Every node keeps its id and its position.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::{Dataset, Node, Question, Split, Supervision, Target};
use crate::graph::{Edit, NodeId, ordered};
use crate::wording::clipped;

const MAX_REVISIONS: usize = 200;
const MAX_TEXT_BYTES: usize = 100_000;

/// Its numbers are nodes' positions.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum Revision {
    Edit(Edit),
    Text { node: u32, text: String },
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
    pub fn of(dataset: &Dataset, question: &Question, revisions: &[Revision]) -> Result<Self, String> {
        if revisions.len() > MAX_REVISIONS {
            return Err(format!("there may be at most {MAX_REVISIONS} changes"));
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

    /// What the agents that were trained on `before` may know of this graph.
    pub fn supervision(&self, before: &Supervision) -> Supervision {
        let visible: Vec<usize> = self.question.visible_edges(&self.dataset).collect();
        let is_kept = |(case, _): &&(super::CaseId, _)| self.question.splits[case.index()] != Split::Context;
        Supervision {
            question: self.question.clone(),
            train: before.train.iter().filter(is_kept).cloned().collect(),
            validation: before.validation.clone(),
            folds: before.folds.clone(),
            edges: visible.iter().map(|&edge| self.dataset.edges[edge]).collect(),
            edge_types: self.dataset.edge_types.among(&visible),
            training_links: before.training_links.clone(),
        }
    }

    fn name(&self, node: u32) -> Result<String, String> {
        let known =
            self.dataset.nodes.get(node as usize).ok_or_else(|| format!("there is no node at position {node}"))?;
        let name = clipped(&known.id, 60);
        if self.removed.contains(&NodeId(node)) { Err(format!("{name} has been removed")) } else { Ok(name) }
    }

    fn apply(&mut self, revision: &Revision) -> Result<String, String> {
        Ok(match *revision {
            Revision::Text { ref text, .. } if text.len() > MAX_TEXT_BYTES => {
                return Err("a text may have at most 100 KB".to_owned());
            }
            Revision::Text { node, ref text } => {
                let name = self.name(node)?;
                text.clone_into(&mut self.dataset.nodes[node as usize].text);
                self.rewritten.insert(NodeId(node));
                format!("Change the text of {name}")
            }
            Revision::Edit(Edit::AddNode) => format!("Add the node {}", self.add_node()),
            Revision::Edit(Edit::RemoveNode { node }) => {
                let name = self.name(node)?;
                let visible: Vec<usize> = self.question.visible_edges(&self.dataset).collect();
                self.remove_edges(|edge, ends| ends.contains(&NodeId(node)) && visible.binary_search(&edge).is_ok());
                for case in self.question.cases() {
                    if self.question.nodes(case).contains(&NodeId(node)) {
                        self.question.splits[case.index()] = Split::Context;
                    }
                }
                self.removed.insert(NodeId(node));
                format!("Remove {name} with its edges")
            }
            Revision::Edit(edit @ (Edit::AddEdge { u, v } | Edit::RemoveEdge { u, v })) => {
                let ends = ordered([u, v].map(NodeId));
                let names = format!("{} and {}", self.name(u)?, self.name(v)?);
                match (matches!(edit, Edit::AddEdge { .. }), self.dataset.edges.contains(&ends)) {
                    _ if u == v => return Err(format!("{} cannot be joined to itself", self.name(u)?)),
                    _ if self.question.pairs.contains(&ends) => {
                        return Err(format!("whether {names} are linked is what the run predicts"));
                    }
                    (true, true) => return Err(format!("{names} are already joined")),
                    (false, false) => return Err(format!("there is no edge between {names}")),
                    (true, false) => {
                        self.add_edge(ends)?;
                        format!("Join {names}")
                    }
                    (false, true) => {
                        self.remove_edges(|_, own| own == ends);
                        format!("Remove the edge between {names}")
                    }
                }
            }
        })
    }

    /// It is of the type of the nodes that are predicted. Returns its id.
    fn add_node(&mut self) -> String {
        let Self { dataset: Dataset { nodes, node_types, .. }, question, .. } = self;
        let like = question.open_cases().next().map_or(0, |case| question.nodes(case)[0].index());
        node_types.members.extend(node_types.members.get(like).copied());
        let ids = (1..).map(|number| format!("new-{number}"));
        let id = ids.into_iter().find(|id| nodes.iter().all(|node| node.id != *id)).unwrap_or_default();
        nodes.push(Node { id: id.clone(), ..Node::default() });
        question.splits.extend((question.target != Target::Link).then_some(Split::Unlabelled));
        id
    }

    /// It is of the type that is commonest between nodes of its ends' types.
    fn add_edge(&mut self, ends: [NodeId; 2]) -> Result<(), String> {
        let Dataset { edges, node_types, edge_types, .. } = &mut self.dataset;
        let types_of = |ends: [NodeId; 2]| ordered(ends.map(|end| node_types.index(end.index())));
        let mut counts: BTreeMap<usize, usize> = BTreeMap::new();
        for edge in (0..edges.len()).filter(|&edge| types_of(edges[edge]) == types_of(ends)) {
            *counts.entry(edge_types.index(edge)).or_default() += 1;
        }
        let commonest = counts.into_iter().max_by_key(|&(_, count)| count).map(|(kind, _)| kind as u8);
        if !edge_types.members.is_empty() {
            edge_types.members.push(commonest.ok_or("the graph has no type of edge between nodes of those types")?);
        }
        edges.push(ends);
        Ok(())
    }

    fn remove_edges(&mut self, goes: impl Fn(usize, [NodeId; 2]) -> bool) {
        let Dataset { edges, edge_types, .. } = &mut self.dataset;
        let kept: Vec<usize> = (0..edges.len()).filter(|&edge| !goes(edge, edges[edge])).collect();
        (*edges, *edge_types) = (kept.iter().map(|&edge| edges[edge]).collect(), edge_types.among(&kept));
    }
}
