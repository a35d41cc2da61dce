//! Identifies one of the benchmark's graphs, and draws it.

use super::family::{Family, LARGEST_GRAPH, SMALLEST_GRAPH, grid_cell};
use super::slice::Slice;
use crate::graph::generate::erdos_renyi;
use crate::graph::{Graph, NodeId};
use crate::modqa::graph_spec::GraphSpec;
use crate::names::Named;
use crate::random::{Purpose, Stream};

/// A graph of the main set has this many edges and non-edges, so that every sequence of five edits is possible.
const MIN_EDGES_AND_NON_EDGES: usize = 5;

#[derive(Clone, Copy)]
pub(super) struct GraphKey {
    seed: u64,
    /// `None` for a worked example, whose streams no item shares.
    family: Option<Family>,
    cell: u32,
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
        slice.families.iter().flat_map(keys_of_family)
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
            family => format!("{}-s{seed}-{index}", family.map_or("example", Family::name)),
        }
    }

    /// The key with this id, and its family and seed.
    pub fn parse(id: &str) -> Option<(Self, Family, u64)> {
        let mut parts = id.split('-');
        let family = Family::from_name(parts.next()?).ok()?;
        let index = parts.next_back()?.parse().ok()?;
        let seed = parts.next_back()?.strip_prefix('s')?.parse().ok()?;
        let key = (0..family.cell_count(None))
            .map(|cell| Self { seed, family: Some(family), cell, index })
            .find(|key| key.id() == id)?;
        Some((key, family, seed))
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

    pub fn draw(self, own: Option<&GraphSpec>) -> Graph {
        let mut stream = self.stream(Purpose::Graph, 0);
        let size = self.draw_size(&mut stream);
        let tree = |parent: fn(u32) -> u32| Graph::from_edges(size, (1..size).map(|v| [parent(v), v].map(NodeId)));
        match self.family {
            Some(Family::Random) => editable_graph(size, &mut stream),
            None => editable_graph(size + self.index.pow(2), &mut stream),
            Some(Family::Star) => tree(|_| 0),
            Some(Family::Path) => tree(|v| v - 1),
            Some(Family::Complete) => erdos_renyi(size, 1.0, &mut stream),
            Some(Family::Empty) => Graph::with_nodes(size),
            Some(Family::Grid) => {
                let (size, density) = grid_cell(self.cell);
                erdos_renyi(size, density, &mut stream)
            }
            Some(Family::Static) => erdos_renyi(size, stream.unit(), &mut stream),
            Some(Family::Own) => own.and_then(|spec| spec.build().ok()).unwrap_or_default(),
        }
    }
}

fn editable_graph(size: u32, stream: &mut Stream) -> Graph {
    loop {
        let graph = erdos_renyi(size, stream.unit(), stream);
        if graph.edge_count().min(graph.non_edge_count()) >= MIN_EDGES_AND_NON_EDGES {
            return graph;
        }
    }
}
