//! Identifies one of the benchmark's graphs, and draws it.

use super::family::{Family, LARGEST_GRAPH, SMALLEST_GRAPH, grid_cell};
use super::slice::Slice;
use super::window::Window;
use crate::graph::generate::{directed_erdos_renyi, erdos_renyi, with_kind};
use crate::graph::{Graph, NodeId};
use crate::names::Named;
use crate::random::{Purpose, Stream};

/// A graph of the main set has this many edges and non-edges, so that every sequence of five edits is possible.
const MIN_EDGES_AND_NON_EDGES: usize = 5;

#[derive(Clone, Copy)]
pub(super) struct GraphKey {
    seed: u64,
    /// `None` for a worked example, whose streams no item shares.
    family: Option<Family>,
    /// Of a window of a log, its limit on nodes.
    cell: u32,
    /// Of a window of a log, its start.
    index: u32,
}

impl GraphKey {
    /// The graphs of a resolved slice.
    pub fn all(slice: &Slice) -> impl Iterator<Item = Self> {
        let seed = slice.seed;
        let max_nodes = slice.max_nodes;
        let count = slice.graphs.unwrap_or(0) as usize;
        let keys_of_cell = move |family: Family, cell: u32| {
            let keys = (0..=u32::MAX).map(move |index| Self { seed, family: Some(family), cell, index });
            keys.filter(move |key| max_nodes.is_none_or(|limit| key.node_count() <= limit)).take(count)
        };
        let keys_of_family =
            move |&family: &Family| (0..family.cell_count(max_nodes)).flat_map(move |cell| keys_of_cell(family, cell));
        let (temporal, generated): (Vec<&Family>, Vec<&Family>) =
            slice.families.iter().partition(|family| family.is_temporal());
        let keys_of_log = move |&family: &Family| {
            let cell = max_nodes.unwrap_or(LARGEST_GRAPH);
            let key_of = move |window: &Window| Self { seed, family: Some(family), cell, index: window.start };
            slice.windows().iter().map(key_of).take(count)
        };
        generated.into_iter().flat_map(keys_of_family).chain(temporal.into_iter().flat_map(keys_of_log))
    }

    /// Later attempts draw larger graphs, so that some attempt can take any number of edits.
    pub fn example(seed: u64, position: u32, attempt: u32) -> Self {
        Self { seed, family: None, cell: position, index: attempt }
    }

    pub fn id(self) -> String {
        let Self { seed, index, .. } = self;
        match self.family {
            Some(Family::Grid) => {
                let (size, density) = grid_cell(self.cell);
                format!("grid-n{size}-p{density}-s{seed}-{index}")
            }
            Some(family) if family.is_temporal() => format!("{family}-n{}-s{seed}-{index}", self.cell),
            family => format!("{}-s{seed}-{index}", family.map_or("example", Family::name)),
        }
    }

    /// The key with this id, and its family and seed.
    pub fn parse(id: &str) -> Option<(Self, Family, u64)> {
        let mut parts = id.split('-');
        let family = Family::from_name(parts.next()?).ok()?;
        let index = parts.next_back()?.parse().ok()?;
        let seed = parts.next_back()?.strip_prefix('s')?.parse().ok()?;
        let mut cells = 0..=family.cell_count(None) - 1;
        if family.is_temporal() {
            let max_nodes = parts.next()?.strip_prefix('n')?.parse().ok()?;
            cells = max_nodes..=max_nodes;
        }
        let key = cells.map(|cell| Self { seed, family: Some(family), cell, index }).find(|key| key.id() == id)?;
        Some((key, family, seed))
    }

    /// Of a window of a log: its start, and its limit on nodes.
    pub fn place_in_log(self) -> Option<(u32, u32)> {
        self.family.is_some_and(Family::is_temporal).then_some((self.index, self.cell))
    }

    pub fn window(self, slice: &Slice) -> Option<&Window> {
        let (start, _) = self.place_in_log()?;
        slice.windows().iter().find(|window| window.start == start)
    }

    pub fn stream(self, purpose: Purpose, detail: u64) -> Stream {
        let family = self.family.map_or(0xff, |family| family as u64);
        let packed_key = family << 48 | u64::from(self.cell) << 32 | u64::from(self.index);
        Stream::new(self.seed, purpose, [packed_key, detail])
    }

    /// The first draw from a graph's stream.
    fn draw_size(self, stream: &mut Stream) -> u32 {
        let smallest = self.family.map_or(SMALLEST_GRAPH, Family::smallest_size);
        smallest + stream.below((LARGEST_GRAPH + 1 - smallest) as usize) as u32
    }

    /// Of a generated graph, without drawing its edges.
    fn node_count(self) -> u32 {
        match self.family {
            Some(Family::Grid) => grid_cell(self.cell).0,
            _ => self.draw_size(&mut self.stream(Purpose::Graph, 0)),
        }
    }

    pub fn draw_example(self) -> Graph {
        let mut stream = self.stream(Purpose::Graph, 0);
        let size = self.draw_size(&mut stream);
        editable_graph(size + self.index.pow(2), &mut stream)
    }

    pub fn draw(self, slice: &Slice) -> Graph {
        let Some(family) = self.family else { return self.draw_example() };
        let mut stream = self.stream(Purpose::Graph, 0);
        let size = self.draw_size(&mut stream);
        let tree = |parent: fn(u32) -> u32| Graph::from_edges(size, (1..size).map(|v| [parent(v), v].map(NodeId)));
        match family {
            Family::Random => editable_graph(size, &mut stream),
            Family::Star => tree(|_| 0),
            Family::Path => tree(|v| v - 1),
            Family::Complete => erdos_renyi(size, 1.0, &mut stream),
            Family::Empty => Graph::with_nodes(size),
            Family::Grid => {
                let (size, density) = grid_cell(self.cell);
                erdos_renyi(size, density, &mut stream)
            }
            Family::Static => erdos_renyi(size, stream.unit(), &mut stream),
            Family::Weighted => with_kind(&editable_graph(size, &mut stream), family.kind(), &mut stream),
            Family::Directed | Family::WeightedDirected => {
                editable_directed_graph(size, family.kind().weighted, &mut stream)
            }
            Family::Own => slice.graph.as_ref().and_then(|graph| graph.build().ok()).unwrap_or_default(),
            Family::Temporal | Family::TemporalDirected => {
                self.window(slice).and_then(|window| window.graph.build().ok()).unwrap_or_default()
            }
        }
    }
}

fn is_editable(graph: &Graph) -> bool {
    graph.edge_count().min(graph.non_edge_count()) >= MIN_EDGES_AND_NON_EDGES
}

fn editable_graph(size: u32, stream: &mut Stream) -> Graph {
    loop {
        let graph = erdos_renyi(size, stream.unit(), stream);
        if is_editable(&graph) {
            return graph;
        }
    }
}

fn editable_directed_graph(size: u32, weighted: bool, stream: &mut Stream) -> Graph {
    loop {
        let graph = directed_erdos_renyi(size, stream.unit(), weighted, stream);
        let has_reversible_edge = graph.edges().into_iter().any(|[u, v]| !graph.has_edge(v, u));
        if is_editable(&graph) && has_reversible_edge {
            return graph;
        }
    }
}
