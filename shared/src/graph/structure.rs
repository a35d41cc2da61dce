//! How a graph hangs together: its components, bridges, cycles and shortest paths.

use petgraph::algo::{bridges, spfa};
use petgraph::visit::EdgeRef;

use super::arcs::Arcs;
use super::simple::{Graph, NodeId};
use super::weight::Weight;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Path {
    /// From the start to the end, both included.
    pub nodes: Vec<NodeId>,
    /// The sum of the weights, which in an unweighted graph is the number of edges.
    pub length: Weight,
}

/// Why two nodes have no shortest path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoPath {
    Unreachable,
    /// A cycle of negative length lies on the way, so each further round makes the walk shorter. An undirected edge of
    /// negative weight is such a cycle, there and back.
    NegativeCycle,
}

impl Graph {
    /// The groups of nodes that hang together, whichever way the edges point. Sorted, as is each group.
    pub fn components(&self) -> Vec<Vec<NodeId>> {
        Arcs::both_ways(self).strong_components()
    }

    /// The groups in which every node can reach every other. In an undirected graph these are the components.
    pub fn strong_components(&self) -> Vec<Vec<NodeId>> {
        Arcs::of(self).strong_components()
    }

    /// The edges whose removal would add a component, as [`Graph::edges`] lists them. O(nodes + edges).
    pub fn bridges(&self) -> Vec<[NodeId; 2]> {
        let arcs = Arcs::both_ways(self);
        let mut found: Vec<[NodeId; 2]> = bridges(&arcs.digraph).map(|arc| arcs.ends(arc)).collect();
        found.sort_unstable();
        // petgraph takes two opposite edges for one, but either can go while the other holds the graph together.
        let has_opposite = |[u, v]: [NodeId; 2]| self.kind().directed && self.has_edge(v, u);
        self.edges().into_iter().filter(|edge| found.binary_search(edge).is_ok() && !has_opposite(*edge)).collect()
    }

    /// The nodes of one cycle, in order. In a directed graph it follows the edges, and two opposite edges make one.
    pub fn find_cycle(&self) -> Option<Vec<NodeId>> {
        self.cycle_through(*self.edges_on_cycles().first()?)
    }

    /// The cycle with the fewest nodes among those that begin with this edge of the graph.
    pub fn cycle_through(&self, [from, to]: [NodeId; 2]) -> Option<Vec<NodeId>> {
        let mut arcs = Arcs::of(self);
        if !self.kind().directed {
            arcs.retain(|arc| arc != [to, from]);
        }
        let mut cycle = bellman_ford(&arcs, to, from, &|_| Weight::ONE).ok()?;
        cycle.rotate_right(1);
        Some(cycle)
    }

    pub fn edges_on_cycles(&self) -> Vec<[NodeId; 2]> {
        let mut edges = self.edges();
        if self.kind().directed {
            let component = self.component_by_id(&self.strong_components());
            edges.retain(|[u, v]| component[u.index()] == component[v.index()]);
        } else {
            let bridges = self.bridges();
            edges.retain(|edge| bridges.binary_search(edge).is_err());
        }
        edges
    }

    /// For each node's id, the place of its component in `components`.
    pub fn component_by_id(&self, components: &[Vec<NodeId>]) -> Vec<usize> {
        let mut places = vec![0; self.ids_issued() as usize];
        for (place, component) in components.iter().enumerate() {
            for node in component {
                places[node.index()] = place;
            }
        }
        places
    }

    /// One of the shortest paths, by Bellman-Ford, so weights may be negative. O(nodes × edges) at worst.
    pub fn shortest_path(&self, from: NodeId, to: NodeId) -> Result<Path, NoPath> {
        if !self.has_node(from) || !self.has_node(to) {
            return Err(NoPath::Unreachable);
        }
        // A negative cycle does no harm unless the end can be reached from it.
        let mut arcs = Arcs::of(self);
        let leading_to_end = arcs.reversed().reachable_from(to);
        arcs.retain(|[_, head]| leading_to_end.binary_search(&head).is_ok());
        let weight = |[u, v]: [NodeId; 2]| self.weight(u, v).unwrap_or_default();
        let nodes = bellman_ford(&arcs, from, to, &weight)?;
        let length = nodes.windows(2).map(|pair| weight([pair[0], pair[1]])).sum();
        Ok(Path { nodes, length })
    }
}

fn bellman_ford(
    arcs: &Arcs,
    from: NodeId,
    to: NodeId,
    weight: &dyn Fn([NodeId; 2]) -> Weight,
) -> Result<Vec<NodeId>, NoPath> {
    // Going round a negative cycle of heavy edges would overflow a `Weight` before the cycle is noticed.
    let length = |arc| i128::from(weight(arcs.ends(arc)).units());
    let lengths: Vec<i128> = arcs.digraph.edge_references().map(length).collect();
    let [start, end] = [from, to].map(|id| arcs.index(id));
    let paths = spfa(&arcs.digraph, start, |arc| lengths[arc.id().index()]).map_err(|_| NoPath::NegativeCycle)?;
    let mut nodes = vec![to];
    let mut last = end;
    while last != start {
        last = paths.predecessors[last.index()].ok_or(NoPath::Unreachable)?;
        nodes.push(arcs.id(last));
    }
    nodes.reverse();
    Ok(nodes)
}
