//! A window of a log of timestamped edges: a small subgraph at one moment, and the edits that really followed.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use serde::{Deserialize, Serialize};

use crate::graph::{Edit, GraphKind};
use crate::import::{EdgeChange, EdgeLog};
use crate::modqa::graph_spec::GraphSpec;

/// A node brings in the other ends of so many of its changes on each side of the start. This bounds the work at a hub.
const CHANGES_A_SIDE: usize = 32;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct LogWindows {
    /// Without its folder.
    pub file_name: String,
    pub windows: Vec<Window>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema), schema(as = LogWindow))]
pub struct Window {
    /// How many of the log's changes come before it.
    pub start: u32,
    /// Its nodes are numbered in the order in which they first appear in the log.
    pub graph: GraphSpec,
    /// Every later change among the window's nodes, in order, up to some number of them.
    pub operations: Vec<Edit>,
}

impl Window {
    /// `None` if the log has no such change, or if the window's nodes have no edge among them at that moment.
    pub(super) fn of(log: &EdgeLog, start: u32, max_nodes: u32, max_edits: usize) -> Option<Self> {
        if start as usize >= log.changes().len() {
            return None;
        }
        let nodes = nodes_around(log, start, max_nodes as usize);
        let changes = changes_among(log, &nodes);
        let (before, after) = changes.split_at(changes.partition_point(|&(position, _)| position < start));
        let edges = edges_after(before, GraphKind { directed: log.is_directed(), weighted: false });
        if edges.is_empty() {
            return None;
        }
        // The log numbers its nodes as they appear, so those that exist at any moment come first.
        let node_count_before = |position: u32| nodes.partition_point(|&node| log.changes_of(node)[0] < position);
        let first_count = node_count_before(start);
        let mut node_count = first_count;
        let mut operations = Vec::new();
        for &(position, EdgeChange { edge: [u, v], is_added }) in after.iter().take(max_edits) {
            let new_count = node_count_before(position + 1);
            operations.extend(std::iter::repeat_n(Edit::AddNode, new_count - node_count));
            node_count = new_count;
            operations.push(if is_added { Edit::add_edge(u, v) } else { Edit::RemoveEdge { u, v } });
        }
        operations.truncate(max_edits);
        let graph = GraphSpec { nodes: first_count as u32, edges, directed: log.is_directed(), weights: None };
        Some(Self { start, graph, operations })
    }
}

/// Starts with the ends of the change at `start`, and keeps adding the node that joins them nearest in time. Sorted.
fn nodes_around(log: &EdgeLog, start: u32, max_nodes: usize) -> Vec<u32> {
    if log.node_count() <= max_nodes {
        return (0..log.node_count() as u32).collect();
    }
    let mut nodes = BTreeSet::new();
    let mut nearest = BinaryHeap::from([Reverse((0, start))]);
    while let Some(Reverse((_, position))) = nearest.pop() {
        for node in log.changes()[position as usize].edge {
            if nodes.len() == max_nodes || !nodes.insert(node) {
                continue;
            }
            let positions = log.changes_of(node);
            let (earlier, later) = positions.split_at(positions.partition_point(|&position| position < start));
            let near = earlier.iter().rev().take(CHANGES_A_SIDE).chain(later.iter().take(CHANGES_A_SIDE));
            nearest.extend(near.map(|&position| Reverse((position.abs_diff(start), position))));
        }
    }
    nodes.into_iter().collect()
}

/// In order, each with its position in the log, and with its ends numbered by their places in the sorted `nodes`.
fn changes_among(log: &EdgeLog, nodes: &[u32]) -> Vec<(u32, EdgeChange)> {
    let mut changes = Vec::new();
    for (u, &node) in (0..).zip(nodes) {
        for &position in log.changes_of(node) {
            let EdgeChange { edge: [from, to], is_added } = log.changes()[position as usize];
            if from == node
                && let Ok(v) = nodes.binary_search(&to)
            {
                changes.push((position, EdgeChange { edge: [u, v as u32], is_added }));
            }
        }
    }
    changes.sort_unstable_by_key(|&(position, _)| position);
    changes
}

fn edges_after(changes: &[(u32, EdgeChange)], kind: GraphKind) -> Vec<[u32; 2]> {
    let mut edges = BTreeSet::new();
    for (_, change) in changes {
        if change.is_added {
            edges.insert(kind.edge(change.edge));
        } else {
            edges.remove(&kind.edge(change.edge));
        }
    }
    edges.into_iter().collect()
}
