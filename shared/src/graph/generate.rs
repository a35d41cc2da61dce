//! Random graphs and random edits.

use serde::{Deserialize, Serialize};

use super::edit::{Edit, EditKind, NumberedGraph};
use super::undirected::{Graph, NodeId};
use crate::random::Stream;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[derive(strum::Display, strum::IntoStaticStr, strum::VariantArray)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Shape {
    Random,
    Tree,
    Path,
    Cycle,
    Star,
    Grid,
    Complete,
    Empty,
}

impl Shape {
    /// A graph of this shape. Only `Random` uses the density, and only it and `Tree` use the stream.
    pub fn draw(self, node_count: u32, density: f64, stream: &mut Stream) -> Graph {
        if self == Self::Random {
            return erdos_renyi(node_count, density, stream);
        }
        let mut graph = Graph::with_nodes(node_count);
        for v in 1..node_count {
            for u in self.earlier_neighbours(v, node_count, stream) {
                graph.add_edge(NodeId(u), NodeId(v));
            }
        }
        graph
    }

    /// The neighbours of node `v` that have lower numbers.
    fn earlier_neighbours(self, v: u32, node_count: u32, stream: &mut Stream) -> Vec<u32> {
        match self {
            Self::Tree => vec![stream.below(v as usize) as u32],
            Self::Cycle if v == node_count - 1 => vec![v - 1, 0],
            Self::Path | Self::Cycle => vec![v - 1],
            Self::Star => vec![0],
            Self::Grid => {
                let width = (node_count - 1).isqrt() + 1;
                let left = (!v.is_multiple_of(width)).then_some(v - 1);
                let above = v.checked_sub(width);
                [left, above].into_iter().flatten().collect()
            }
            Self::Complete => (0..v).collect(),
            Self::Random | Self::Empty => Vec::new(),
        }
    }
}

/// An Erdős–Rényi graph: each pair is joined with probability `density`. Costs O(n²).
pub fn erdos_renyi(node_count: u32, density: f64, stream: &mut Stream) -> Graph {
    let pairs = (0..node_count).flat_map(|u| (u + 1..node_count).map(move |v| [NodeId(u), NodeId(v)]));
    Graph::from_edges(node_count, pairs.filter(|_| stream.unit() < density))
}

/// An edit of a kind drawn from those of `kinds` that the graph allows, or `None` if it allows none of them.
///
/// The last node is never removed, since no question could then be asked.
pub fn random_edit(state: &NumberedGraph, kinds: &[EditKind], stream: &mut Stream) -> Option<Edit> {
    let graph = state.graph();
    let feasible = |kind: &EditKind| match kind {
        EditKind::AddEdge => graph.non_edge_count() > 0,
        EditKind::RemoveEdge => graph.edge_count() > 0,
        EditKind::AddNode => true,
        EditKind::RemoveNode => graph.node_count() > 1,
    };
    let kinds: Vec<EditKind> = kinds.iter().copied().filter(feasible).collect();
    let numbers = state.numbers();
    Some(match stream.choose(&kinds)? {
        EditKind::AddEdge => loop {
            let u = stream.choose(&numbers)?;
            let v = stream.choose(&numbers)?;
            if u != v && state.has_edge(u, v) == Ok(false) {
                break Edit::AddEdge { u, v };
            }
        },
        EditKind::RemoveEdge => {
            let mut ends = stream.choose(&state.edges())?;
            stream.shuffle(&mut ends);
            Edit::RemoveEdge { u: ends[0], v: ends[1] }
        }
        EditKind::AddNode => Edit::AddNode,
        EditKind::RemoveNode => Edit::RemoveNode { node: stream.choose(&numbers)? },
    })
}
