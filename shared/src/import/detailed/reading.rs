//! Makes a simple graph of a file's edges, which may repeat, and may have a direction only in part.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use crate::graph::{GraphKind, Weight};
use crate::wording::counted;

/// What a file says of one edge's direction.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Arrow {
    Unstated,
    Forward,
    Backward,
    BothWays,
}

pub(super) struct ListedEdge {
    pub ends: [u32; 2],
    pub weight: Weight,
    pub arrow: Arrow,
}

/// A file's edges, taken as directed or as undirected.
#[derive(Clone, Debug, PartialEq)]
pub struct Reading {
    pub kind: GraphKind,
    /// By their ends. In an unweighted graph, each weighs 1.
    pub edges: BTreeMap<[u32; 2], Weight>,
    /// A sentence for each thing that this reading changes.
    pub remarks: Vec<String>,
}

impl Reading {
    /// Of parallel edges the lightest stays, as it does when an edge is contracted.
    pub(super) fn of(listed: &[ListedEdge], directed: bool, weighted: bool, labels: &[String]) -> Self {
        let kind = GraphKind { directed, weighted };
        let mut edges = BTreeMap::new();
        let mut first_conflict = None;
        let mut repeats = 0;
        // An undirected edge that is listed from both of its ends is not repeated.
        let mut as_listed = BTreeMap::new();
        for edge in listed {
            let [u, v] = edge.ends;
            let pairs = match edge.arrow {
                Arrow::Backward => vec![[v, u]],
                Arrow::BothWays if directed => vec![[u, v], [v, u]],
                _ => vec![[u, v]],
            };
            repeats += usize::from(as_listed.insert(pairs[0], edge.weight) == Some(edge.weight));
            for ends in pairs {
                match edges.entry(kind.edge(ends)) {
                    Entry::Vacant(place) => _ = place.insert(edge.weight),
                    Entry::Occupied(mut earlier) if *earlier.get() != edge.weight => {
                        first_conflict.get_or_insert((ends, [*earlier.get(), edge.weight]));
                        earlier.insert(edge.weight.min(*earlier.get()));
                    }
                    Entry::Occupied(_) => {}
                }
            }
        }

        let mut remarks = Vec::new();
        let two_way = listed.iter().filter(|edge| edge.arrow == Arrow::BothWays).count();
        if directed && two_way > 0 {
            remarks.push(format!("Read {} without one direction as going both ways.", counted(two_way, "edge")));
        }
        if repeats > 0 {
            remarks.push(format!("Left out {}.", counted(repeats, "repeated edge")));
        }
        if let Some((ends, [first, second])) = first_conflict {
            let [u, v] = ends.map(|node| &labels[node as usize]);
            remarks.push(format!(
                "Kept the lowest weight where an edge is listed with several, as {u}{}{v} is with {first} and {second}.",
                kind.edge_sign()
            ));
        }
        Self { kind, edges, remarks }
    }
}
