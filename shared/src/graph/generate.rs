//! Random graphs and random edits.

use serde::{Deserialize, Serialize};

use super::edit::{Edit, EditKind, NodeNumber};
use super::kind::GraphKind;
use super::numbered::NumberedGraph;
use super::simple::{Graph, NodeId};
use super::weight::Weight;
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

/// A directed Erdős–Rényi graph: each ordered pair is joined with probability `density`. Costs O(n²).
pub fn directed_erdos_renyi(node_count: u32, density: f64, weighted: bool, stream: &mut Stream) -> Graph {
    let mut graph = Graph::of_kind(GraphKind { directed: true, weighted }, node_count);
    for u in 0..node_count {
        for v in (0..node_count).filter(|&v| v != u) {
            if stream.unit() < density {
                let weight = if weighted { random_weight(stream) } else { Weight::ONE };
                graph.add_weighted_edge(NodeId(u), NodeId(v), weight);
            }
        }
    }
    graph
}

/// A plain graph's edges, each given a random direction and a weight from 1 to 9 as far as `kind` has them.
///
/// A plain kind draws nothing from the stream.
pub fn with_kind(plain: &Graph, kind: GraphKind, stream: &mut Stream) -> Graph {
    let mut graph = Graph::of_kind(kind, plain.ids_issued());
    for mut ends in plain.edges() {
        if kind.directed {
            stream.shuffle(&mut ends);
        }
        let weight = if kind.weighted { random_weight(stream) } else { Weight::ONE };
        graph.add_weighted_edge(ends[0], ends[1], weight);
    }
    graph
}

/// A whole number from 1 to 9, which is easy to add up by hand.
pub fn random_weight(stream: &mut Stream) -> Weight {
    Weight::from(1 + stream.below(9) as u32)
}

/// An edit of a kind drawn from those of `kinds` that the graph allows, or `None` if it allows none of them.
///
/// The last node is never removed, since no question could then be asked.
pub fn random_edit(state: &NumberedGraph, kinds: &[EditKind], stream: &mut Stream) -> Option<Edit> {
    let graph = state.graph();
    let feasible = |kind: &EditKind| match kind {
        _ if !kind.suits(graph.kind()) => false,
        EditKind::AddEdge => graph.non_edge_count() > 0,
        EditKind::AddNode => true,
        EditKind::RemoveNode => graph.node_count() > 1,
        EditKind::ReverseEdge => !one_way_edges(state).is_empty(),
        EditKind::RemoveEdge | EditKind::ContractEdge | EditKind::SubdivideEdge | EditKind::SetWeight => {
            graph.edge_count() > 0
        }
    };
    let kinds: Vec<EditKind> = kinds.iter().copied().filter(feasible).collect();
    let numbers = state.numbers();
    match stream.choose(&kinds)? {
        EditKind::AddEdge => loop {
            let u = stream.choose(&numbers)?;
            let v = stream.choose(&numbers)?;
            if u != v && state.has_edge(u, v) == Ok(false) {
                break Some(Edit::AddEdge { u, v, weight: graph.kind().weighted.then(|| random_weight(stream)) });
            }
        },
        EditKind::AddNode => Some(Edit::AddNode),
        EditKind::RemoveNode => stream.choose(&numbers).map(|node| Edit::RemoveNode { node }),
        EditKind::RemoveEdge => random_edge(state, stream).map(|[u, v]| Edit::RemoveEdge { u, v }),
        EditKind::ContractEdge => random_edge(state, stream).map(|[u, v]| Edit::ContractEdge { u, v }),
        EditKind::SubdivideEdge => random_edge(state, stream).map(|[u, v]| Edit::SubdivideEdge { u, v }),
        EditKind::ReverseEdge => stream.choose(&one_way_edges(state)).map(|[u, v]| Edit::ReverseEdge { u, v }),
        EditKind::SetWeight => {
            let [u, v] = random_edge(state, stream)?;
            let weight =
                std::iter::repeat_with(|| random_weight(stream)).find(|&new| state.weight(u, v) != Some(new))?;
            Some(Edit::SetWeight { u, v, weight })
        }
    }
}

/// An undirected edge has either end first.
fn random_edge(state: &NumberedGraph, stream: &mut Stream) -> Option<[NodeNumber; 2]> {
    let mut ends = stream.choose(&state.edges())?;
    if !state.kind().directed {
        stream.shuffle(&mut ends);
    }
    Some(ends)
}

fn one_way_edges(state: &NumberedGraph) -> Vec<[NodeNumber; 2]> {
    state.edges().into_iter().filter(|&[u, v]| state.weight(v, u).is_none()).collect()
}
