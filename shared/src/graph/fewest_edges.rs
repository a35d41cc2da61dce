//! The fewest edges whose removal or addition gives a graph some property. Each result is exact, and is one of what
//! may be several equally small sets. Weights do not count, and in a directed graph paths follow the edges.

use petgraph::algo::dinics;
use petgraph::unionfind::UnionFind;

use super::arcs::Arcs;
use super::simple::{Graph, NodeId};

type Edge = [NodeId; 2];

/// No quick exact method is known for breaking directed cycles, and this one's time doubles with each node.
pub const MAX_NODES_FOR_DIRECTED_CYCLES: usize = 15;

/// The edges to remove so that no path leads from `from` to `to`, which are two different nodes: a minimum cut.
pub fn to_separate(graph: &Graph, from: NodeId, to: NodeId) -> Vec<Edge> {
    let arcs = Arcs::of(graph);
    let (_, flows) = dinics(&arcs.digraph, arcs.index(from), arcs.index(to));
    let residual_arc = |([u, v], flow): (Edge, u32)| if flow == 0 { [u, v] } else { [v, u] };
    let ends = arcs.digraph.edge_references().map(|arc| arcs.ends(arc));
    let near_side = Arcs::new(graph, ends.zip(flows).map(residual_arc).collect()).reachable_from(from);
    let is_near = |node: &NodeId| near_side.binary_search(node).is_ok();
    let crosses = |[u, v]: &Edge| is_near(u) != is_near(v) && (is_near(u) || !graph.kind().directed);
    graph.edges().into_iter().filter(crosses).collect()
}

/// The edges to remove so that some node cannot reach another. `None` for a graph of one node.
pub fn to_disconnect(graph: &Graph) -> Option<Vec<Edge>> {
    let nodes = graph.nodes();
    let (&first, others) = nodes.split_first()?;
    // Any cut has the first node on one side, and some other node on the other.
    let mut pairs: Vec<Edge> = others.iter().map(|&other| [first, other]).collect();
    if graph.kind().directed {
        pairs.extend(others.iter().map(|&other| [other, first]));
    }
    pairs.into_iter().map(|[from, to]| to_separate(graph, from, to)).min_by_key(Vec::len)
}

/// The edges to add so that every node can reach every other.
pub fn to_connect(graph: &Graph) -> Vec<Edge> {
    if !graph.kind().directed {
        return graph.components().windows(2).map(|pair| [pair[0][0], pair[1][0]]).collect();
    }
    let mut edges = graph.edges();
    let old_count = edges.len();
    let mut ends = Ends::of(graph, &edges);
    while let Some((edge, ends_after)) = ends.best_addition(graph, &edges) {
        edges.push(edge);
        ends = ends_after;
    }
    edges.split_off(old_count)
}

/// A node from each strong component that no edge enters, and from each that no edge leaves.
struct Ends {
    sources: Vec<NodeId>,
    sinks: Vec<NodeId>,
}

impl Ends {
    /// Of the graph's nodes with other edges. A strongly connected graph has none.
    fn of(graph: &Graph, edges: &[Edge]) -> Self {
        let components = Arcs::new(graph, edges.to_vec()).strong_components();
        if components.len() == 1 {
            return Self { sources: Vec::new(), sinks: Vec::new() };
        }
        let place = graph.component_by_id(&components);
        let mut sources: Vec<Option<NodeId>> = components.iter().map(|component| component.first().copied()).collect();
        let mut sinks = sources.clone();
        for [from, to] in edges.iter().map(|edge| edge.map(|end| place[end.index()])) {
            if from != to {
                sinks[from] = None;
                sources[to] = None;
            }
        }
        Self { sources: sources.into_iter().flatten().collect(), sinks: sinks.into_iter().flatten().collect() }
    }

    /// By Eswaran and Tarjan's theorem, this many edges are needed and are enough.
    fn additions_needed(&self) -> usize {
        self.sources.len().max(self.sinks.len())
    }

    /// An edge from a sink to a source after which one edge fewer is needed.
    fn best_addition(&self, graph: &Graph, edges: &[Edge]) -> Option<(Edge, Self)> {
        let candidates = self.sinks.iter().flat_map(|&sink| self.sources.iter().map(move |&source| [sink, source]));
        let mut outcomes = candidates.map(|edge| (edge, Self::of(graph, &[edges, &[edge]].concat())));
        outcomes.find(|(_, after)| after.additions_needed() < self.additions_needed())
    }
}

/// The edges to remove so that no cycle is left. `None` for a directed graph that is too large.
pub fn to_break_cycles(graph: &Graph) -> Option<Vec<Edge>> {
    let edges = graph.edges().into_iter();
    if !graph.kind().directed {
        let mut forest = UnionFind::new(graph.ids_issued() as usize);
        return Some(edges.filter(|[u, v]| !forest.union(u.0, v.0)).collect());
    }
    let order = order_with_fewest_backward_edges(graph)?;
    let place = |node: &NodeId| order.iter().position(|other| other == node);
    Some(edges.filter(|[from, to]| place(from) > place(to)).collect())
}

/// By dynamic programming over the sets of nodes that the order can begin with. A set is a number with a bit per node.
fn order_with_fewest_backward_edges(graph: &Graph) -> Option<Vec<NodeId>> {
    let nodes = graph.nodes();
    if nodes.len() > MAX_NODES_FOR_DIRECTED_CYCLES {
        return None;
    }
    let rows = 0..nodes.len();
    let successors_of =
        |&from: &NodeId| rows.clone().filter(|&to| graph.has_edge(from, nodes[to])).map(|to| 1 << to).sum();
    let successors: Vec<usize> = nodes.iter().map(successors_of).collect();
    // For each set: the fewest backward edges within it, and the row that then comes last.
    let mut best: Vec<(u32, usize)> = vec![(0, 0)];
    for set in 1..1_usize << nodes.len() {
        let ending_with = |last: usize| (best[set ^ (1 << last)].0 + (successors[last] & set).count_ones(), last);
        let choice = rows.clone().filter(|row| set & (1 << row) != 0).map(ending_with).min()?;
        best.push(choice);
    }
    let mut order = Vec::new();
    let mut set = best.len() - 1;
    while set != 0 {
        let (_, last) = best[set];
        order.push(nodes[last]);
        set ^= 1 << last;
    }
    order.reverse();
    Some(order)
}
