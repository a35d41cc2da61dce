//! Turns what the user typed into a graph's sentences or adjacency list into changes.

use std::collections::{BTreeMap, BTreeSet};

use super::change::{Change, ChangeError};
use super::labels::KnownLabels;
use super::replay::Replay;
use super::scene::Scene;
use super::scene_error::{MAX_CHANGES, MAX_NODES, SceneError};
use super::sentences::{BadLine, StatedEdge, StatedGraph, read_sentences};
use super::tokens::SentenceError;
use crate::graph::{Edit, NodeNumber, Weight};
use crate::modqa::Encoding;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum TextError {
    #[error("Line {line}: {cause}.")]
    BadLine { line: usize, cause: SentenceError },
    #[error("There is no node {named}. The next node to be added is called {next}.")]
    SkippedLabel { named: String, next: String },
    #[error("The text names a node that is not there.")]
    NoSuchNode,
    #[error("This graph has no weights. Make it weighted, and then give them.")]
    Unweighted,
    #[error("The text gives the edge between {0} and {1} two different weights.")]
    TwoWeights(String, String),
    #[error("That cannot be done: {0}.")]
    ImpossibleChange(ChangeError),
    #[error(transparent)]
    Scene(#[from] SceneError),
}

impl Scene {
    /// Makes the changes that turn the graph at the step shown into the one that the text describes. The note is as for
    /// [`Self::insert`].
    pub fn apply_text(&mut self, text: &str) -> Result<Option<String>, TextError> {
        let (changes, new_names) = self.changes_and_names(text)?;
        let mut edited = self.clone();
        let note = edited.insert(&changes)?;
        if !new_names.is_empty() {
            // The other nodes keep what they are called now, and not what their places among the names would give.
            let replay = self.replay(self.step);
            let labels = replay
                .state
                .numbers()
                .into_iter()
                .filter_map(|number| Some((replay.key(number)?, replay.label(number))));
            edited.names.extend(labels);
        }
        for (key, name) in changes.iter().filter_map(|change| change.added_key()).zip(&new_names) {
            edited.rename(key, name)?;
        }
        *self = edited;
        Ok(note)
    }

    /// The changes that [`Self::apply_text`] would make.
    pub fn changes_to(&self, text: &str) -> Result<Vec<Change>, TextError> {
        self.changes_and_names(text).map(|(changes, _)| changes)
    }

    fn changes_and_names(&self, text: &str) -> Result<(Vec<Change>, Vec<String>), TextError> {
        let encoding = self.text_encoding();
        let mut replay = self.replay(self.step);
        // An encoding also has labels for the nodes that are yet to be added.
        let numbers =
            if self.names.is_empty() { (0..MAX_NODES + MAX_CHANGES as u32).collect() } else { replay.state.numbers() };
        let labels = KnownLabels::of(numbers.into_iter().map(|number| (number, replay.label(number))));
        let stated = read_sentences(text, labels, replay.state.next_number(), encoding == Encoding::NeighbourLists);
        let stated = stated.map_err(|BadLine { line, cause }| TextError::BadLine { line, cause })?;
        let mut fresh_keys = self.fresh_keys();
        let mut changes = Vec::new();
        for edit in edits_between(&replay, &stated, encoding)? {
            let fresh_key = if edit.adds_node() { fresh_keys.next() } else { None };
            let change = replay.change(edit, fresh_key.unwrap_or(0)).ok_or(TextError::NoSuchNode)?;
            replay.apply(change).map_err(TextError::ImpossibleChange)?;
            changes.push(change);
        }
        Ok((changes, stated.new_names))
    }
}

fn edits_between(old: &Replay, stated: &StatedGraph, encoding: Encoding) -> Result<Vec<Edit>, TextError> {
    let old_nodes: BTreeSet<NodeNumber> = old.state.numbers().into_iter().collect();
    let listed_nodes = stated.nodes.as_ref().unwrap_or(&old_nodes);
    let removed_nodes: BTreeSet<NodeNumber> = old_nodes.difference(listed_nodes).copied().collect();
    let mut edits = Vec::new();

    let ends = stated.edges.iter().flat_map(|edge| edge.ends);
    let named_nodes: BTreeSet<NodeNumber> = listed_nodes.iter().copied().chain(ends).collect();
    for (next, &named) in (old.state.next_number()..).zip(named_nodes.difference(&old_nodes)) {
        if named != next {
            return Err(TextError::SkippedLabel { named: old.label(named), next: old.label(next) });
        }
        edits.push(Edit::AddNode);
    }

    let keeps_its_ends = |edit: &Edit| edit.edge().into_iter().flatten().all(|end| !removed_nodes.contains(&end));
    edits.extend(edge_edits(old, &stated.edges, encoding)?.into_iter().filter(keeps_its_ends));

    // Last and from the top down, so that no removal renumbers what another edit names.
    edits.extend(removed_nodes.iter().rev().map(|&node| Edit::RemoveNode { node }));
    Ok(edits)
}

fn edge_edits(old: &Replay, stated: &[StatedEdge], encoding: Encoding) -> Result<Vec<Edit>, TextError> {
    let kind = old.state.kind();
    let mut new_weights = new_weights(old, stated)?;
    let old_edges: BTreeSet<[NodeNumber; 2]> = old.state.edges().into_iter().collect();
    let as_stated: BTreeSet<[NodeNumber; 2]> = stated.iter().map(|edge| edge.ends).collect();
    let mut added: BTreeSet<_> =
        as_stated.iter().map(|&ends| kind.edge(ends)).filter(|ends| !old_edges.contains(ends)).collect();
    let mut edits = Vec::new();
    for &[u, v] in &old_edges {
        let [from_u, from_v] = [[u, v], [v, u]].map(|ends| as_stated.contains(&ends));
        let is_kept = match encoding {
            _ if kind.directed => from_u,
            // Where each edge is stated from both of its ends, deleting either statement removes it.
            Encoding::Incident | Encoding::NeighbourLists => from_u && from_v,
            _ => from_u || from_v,
        };
        if is_kept {
            edits.extend(new_weights.get(&[u, v]).map(|&weight| Edit::SetWeight { u, v, weight }));
        } else if added.remove(&[v, u]) {
            edits.push(Edit::ReverseEdge { u, v });
            let weight = new_weights.remove(&[v, u]).filter(|&weight| old.state.weight(u, v) != Some(weight));
            edits.extend(weight.map(|weight| Edit::SetWeight { u: v, v: u, weight }));
        } else {
            edits.push(Edit::RemoveEdge { u, v });
        }
    }
    let default_weight = kind.weighted.then_some(Weight::ONE);
    let weight = |ends| new_weights.get(&ends).copied().or(default_weight);
    edits.extend(added.into_iter().map(|[u, v]| Edit::AddEdge { u, v, weight: weight([u, v]) }));
    Ok(edits)
}

/// The stated weights that differ from the old ones. Changing one of an edge's two statements is enough.
fn new_weights(old: &Replay, stated: &[StatedEdge]) -> Result<BTreeMap<[NodeNumber; 2], Weight>, TextError> {
    let kind = old.state.kind();
    let mut weights = BTreeMap::new();
    for edge in stated {
        let [u, v] = edge.ends;
        let Some(weight) = edge.weight else { continue };
        if !kind.weighted {
            return Err(TextError::Unweighted);
        }
        let is_new = old.state.weight(u, v) != Some(weight);
        if is_new && weights.insert(kind.edge([u, v]), weight).is_some_and(|other| other != weight) {
            return Err(TextError::TwoWeights(old.label(u), old.label(v)));
        }
    }
    Ok(weights)
}
