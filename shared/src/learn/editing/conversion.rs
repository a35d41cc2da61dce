//! Gives a scene's graph directions or weights, or takes them away, and keeps as much of its timeline as it can.

use std::collections::BTreeMap;

use super::change::Change;
use super::scene::Scene;
use super::timeline::dropped_note;
use crate::graph::{GraphKind, Weight};
use crate::modqa::GraphSpec;
use crate::wording::counted;

impl Scene {
    /// Returns a note that says what became of the edges and the operations.
    pub fn set_kind(&mut self, kind: GraphKind) -> Option<String> {
        let titles = self.titles();
        let graph = converted(&self.graph, kind);
        let mut notes = edge_notes(&self.graph, &graph);
        self.graph = graph;
        let changes = std::mem::take(&mut self.changes);
        let shown_step = std::mem::take(&mut self.step);
        let mut replay = self.replay(0);
        let mut dropped = Vec::new();
        for (index, (change, title)) in changes.into_iter().zip(titles).enumerate() {
            let change = match change {
                Change::AddWeightedEdge(u, v, _) if !kind.weighted => Change::AddEdge(u, v),
                other => other,
            };
            // An edge that had no direction may have been named from either end.
            let possible = [change, from_other_end(change)].into_iter().find(|&form| replay.apply(form).is_ok());
            self.changes.extend(possible);
            if possible.is_none() {
                dropped.push(title);
            } else if index < shown_step {
                self.step += 1;
            }
        }
        self.forget_unused_names();
        self.fit_question();
        notes.extend(dropped_note(&dropped, "operation"));
        (!notes.is_empty()).then(|| notes.join(" "))
    }
}

/// Of two opposite edges that become one, the lighter stays.
fn converted(graph: &GraphSpec, kind: GraphKind) -> GraphSpec {
    let mut edges = BTreeMap::new();
    for (index, &ends) in graph.edges.iter().enumerate() {
        let weight = graph.weights.as_ref().and_then(|weights| weights.get(index)).copied().unwrap_or(Weight::ONE);
        let lightest = edges.entry(kind.edge(graph.kind().edge(ends))).or_insert(weight);
        *lightest = weight.min(*lightest);
    }
    GraphSpec {
        nodes: graph.nodes,
        edges: edges.keys().copied().collect(),
        directed: kind.directed,
        weights: kind.weighted.then(|| edges.into_values().collect()),
    }
}

fn edge_notes(before: &GraphSpec, after: &GraphSpec) -> Vec<String> {
    let [old, new] = [before.kind(), after.kind()];
    let mut notes = Vec::new();
    if new.directed && !old.directed {
        notes.push("Each edge of the starting graph now points from its earlier node to its later one.".to_owned());
    }
    let merged = before.edges.len() - after.edges.len();
    if merged > 0 && old.directed {
        let weight = if new.weighted { ", with the lower weight" } else { "" };
        notes.push(format!("Made one edge of {} of opposite edges{weight}.", counted(merged, "pair")));
    }
    if new.weighted && !old.weighted {
        notes.push("Each edge now has the weight 1. Select an edge to change its weight.".to_owned());
    }
    if old.weighted && !new.weighted {
        notes.push("The weights are gone. Undo brings them back.".to_owned());
    }
    notes
}

fn from_other_end(change: Change) -> Change {
    match change {
        Change::RemoveEdge(u, v) => Change::RemoveEdge(v, u),
        Change::ContractEdge(u, v) => Change::ContractEdge(v, u),
        Change::SubdivideEdge(u, v, key) => Change::SubdivideEdge(v, u, key),
        Change::SetWeight(u, v, weight) => Change::SetWeight(v, u, weight),
        other => other,
    }
}
