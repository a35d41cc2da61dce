//! Turns what the user typed into a graph's sentences into changes.

use std::collections::BTreeSet;

use super::change::{Change, ChangeError};
use super::scene::Scene;
use super::sentences::{BadLine, SentenceError, StatedGraph, read_sentences};
use crate::graph::{Edit, NodeNumber, NumberedGraph};
use crate::modqa::Encoding;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum TextError {
    #[error("Line {line}: {cause}.")]
    BadLine { line: usize, cause: SentenceError },
    #[error("There is no node {named}. The next node to be added is called {next}.")]
    SkippedLabel { named: String, next: String },
    #[error("The text names a node that is not there.")]
    NoSuchNode,
    #[error("That cannot be done: {0}.")]
    ImpossibleChange(ChangeError),
}

impl Scene {
    /// The changes that turn the graph at the step shown into the one that the text describes.
    pub fn changes_to(&self, text: &str) -> Result<Vec<Change>, TextError> {
        let encoding = self.text_encoding();
        let stated =
            read_sentences(text, encoding).map_err(|BadLine { line, cause }| TextError::BadLine { line, cause })?;
        let mut replay = self.replay(self.step);
        let mut fresh_keys = self.fresh_keys();
        let mut changes = Vec::new();
        for edit in edits_between(&replay.state, stated, encoding)? {
            let fresh_key = if edit == Edit::AddNode { fresh_keys.next() } else { None };
            let change = replay.change(edit, fresh_key.unwrap_or(0)).ok_or(TextError::NoSuchNode)?;
            replay.apply(change).map_err(TextError::ImpossibleChange)?;
            changes.push(change);
        }
        Ok(changes)
    }
}

fn edits_between(old: &NumberedGraph, stated: StatedGraph, encoding: Encoding) -> Result<Vec<Edit>, TextError> {
    let old_nodes: BTreeSet<NodeNumber> = old.numbers().into_iter().collect();
    let old_edges: BTreeSet<[NodeNumber; 2]> = old.edges().into_iter().collect();
    let listed_nodes = stated.nodes.unwrap_or_else(|| old_nodes.clone());
    let stated_edges: BTreeSet<[NodeNumber; 2]> = stated.edges.iter().map(|edge| edge.ends).collect();
    let removed_nodes: BTreeSet<NodeNumber> = old_nodes.difference(&listed_nodes).copied().collect();
    let keeps_its_ends = |ends: &&[NodeNumber; 2]| ends.iter().all(|end| !removed_nodes.contains(end));
    let mut edits = Vec::new();

    let named_nodes: BTreeSet<NodeNumber> = listed_nodes.iter().chain(stated_edges.iter().flatten()).copied().collect();
    for (next, &named) in (old.next_number()..).zip(named_nodes.difference(&old_nodes)) {
        if named != next {
            return Err(TextError::SkippedLabel { named: encoding.label(named), next: encoding.label(next) });
        }
        edits.push(Edit::AddNode);
    }

    for &[u, v] in old_edges.iter().filter(keeps_its_ends) {
        let from_u = stated_edges.contains(&[u, v]);
        let from_v = stated_edges.contains(&[v, u]);
        // Where each edge is stated from both of its ends, deleting either statement removes it.
        let is_kept = if encoding == Encoding::Incident { from_u && from_v } else { from_u || from_v };
        if !is_kept {
            edits.push(Edit::RemoveEdge { u, v });
        }
    }

    let new_edges: BTreeSet<_> =
        stated_edges.iter().filter(keeps_its_ends).map(|&[u, v]| [u.min(v), u.max(v)]).collect();
    edits.extend(new_edges.difference(&old_edges).map(|&[u, v]| Edit::add_edge(u, v)));

    // Last and from the top down, so that no removal renumbers what another edit names.
    edits.extend(removed_nodes.iter().rev().map(|&node| Edit::RemoveNode { node }));
    Ok(edits)
}
