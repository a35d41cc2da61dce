//! A graph in the form that petgraph's algorithms take.

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, EdgeReference, NodeIndex};
use petgraph::visit::{Bfs, EdgeRef, Walker};

use super::simple::{Graph, NodeId};

/// An undirected edge is two opposite arcs here. With one form for all graphs, the wasm holds each algorithm once.
#[derive(Clone)]
pub(super) struct Arcs {
    /// Each arc has a capacity of 1.
    pub digraph: DiGraph<(), u32>,
    /// By index.
    ids: Vec<NodeId>,
}

impl Arcs {
    /// An arc for each way in which an edge can be followed.
    pub fn of(graph: &Graph) -> Self {
        if graph.kind().directed { Self::new(graph, graph.edges()) } else { Self::both_ways(graph) }
    }

    /// As if the graph were undirected.
    pub fn both_ways(graph: &Graph) -> Self {
        Self::new(graph, graph.edges().into_iter().flat_map(|[u, v]| [[u, v], [v, u]]).collect())
    }

    /// The graph's nodes with other arcs.
    pub fn new(graph: &Graph, ends: Vec<[NodeId; 2]>) -> Self {
        let mut arcs = Self { digraph: DiGraph::default(), ids: graph.nodes() };
        for _ in &arcs.ids {
            arcs.digraph.add_node(());
        }
        arcs.replace(ends);
        arcs
    }

    fn replace(&mut self, ends: Vec<[NodeId; 2]>) {
        self.digraph.clear_edges();
        for [from, to] in ends {
            self.digraph.add_edge(self.index(from), self.index(to), 1);
        }
    }

    /// `id` must be one of the graph's.
    pub fn index(&self, id: NodeId) -> NodeIndex {
        NodeIndex::new(self.ids.partition_point(|&other| other < id))
    }

    pub fn id(&self, index: NodeIndex) -> NodeId {
        self.ids[index.index()]
    }

    pub fn ends(&self, arc: EdgeReference<u32>) -> [NodeId; 2] {
        [self.id(arc.source()), self.id(arc.target())]
    }

    pub fn retain(&mut self, is_kept: impl Fn([NodeId; 2]) -> bool) {
        let all = self.digraph.edge_references().map(|arc| self.ends(arc));
        self.replace(all.filter(|&ends| is_kept(ends)).collect());
    }

    pub fn reversed(&self) -> Self {
        let mut reversed = self.clone();
        reversed.digraph.reverse();
        reversed
    }

    /// Sorted, and with `start` among them.
    pub fn reachable_from(&self, start: NodeId) -> Vec<NodeId> {
        let search = Bfs::new(&self.digraph, self.index(start));
        self.sorted_ids(search.iter(&self.digraph).collect())
    }

    /// Sorted, as is each component.
    pub fn strong_components(&self) -> Vec<Vec<NodeId>> {
        let components = kosaraju_scc(&self.digraph).into_iter();
        let mut components: Vec<_> = components.map(|indices| self.sorted_ids(indices)).collect();
        components.sort_unstable();
        components
    }

    fn sorted_ids(&self, indices: Vec<NodeIndex>) -> Vec<NodeId> {
        let mut ids: Vec<NodeId> = indices.into_iter().map(|index| self.id(index)).collect();
        ids.sort_unstable();
        ids
    }
}
