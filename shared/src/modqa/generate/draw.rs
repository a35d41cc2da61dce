//! The random draws behind an item: its graph, its edits and the nodes that it asks about.

use super::{Family, Modification, Slice};
use crate::graph::generate::{erdos_renyi, random_edit};
use crate::graph::{Edit, Graph, NodeId, NumberedGraph, Numbering};
use crate::modqa::{Answer, Encoding, GraphSpec, Problem, Question, QuestionKind};
use crate::names::Named;
use crate::random::{Purpose, Stream};

const GRID_SIZES: [u32; 4] = [7, 10, 15, 20];
const GRID_DENSITIES: [f64; 3] = [0.1, 0.5, 0.9];
/// A graph of the main set has this many edges and non-edges, so that every sequence of five edits is possible.
const ROOM_FOR_EDITS: usize = 5;

pub(super) fn smallest_size(family: Option<Family>) -> u32 {
    if family == Some(Family::Static) { 5 } else { 7 }
}

/// How many of the family's cells hold graphs that are small enough. The grid's smallest come first.
pub(super) fn cell_count(family: Family, max_nodes: Option<u32>) -> u32 {
    let fits = |size: u32| max_nodes.is_none_or(|limit| size <= limit);
    if family != Family::Grid {
        return u32::from(fits(smallest_size(Some(family))));
    }
    let sizes = GRID_SIZES.into_iter().filter(|&size| fits(size)).count();
    (sizes * GRID_DENSITIES.len()) as u32
}

#[derive(Clone, Copy)]
pub(super) struct GraphKey {
    seed: u64,
    /// `None` for a worked example, whose streams no item shares.
    family: Option<Family>,
    cell: u32,
    index: u32,
}

impl GraphKey {
    pub fn all(slice: &Slice) -> impl Iterator<Item = Self> {
        let seed = slice.seed;
        let max_nodes = slice.max_nodes;
        let count = slice.graphs.unwrap_or(0) as usize;
        let cells = move |&family: &Family| (0..cell_count(family, max_nodes)).map(move |cell| (family, cell));
        slice.families.iter().flat_map(cells).flat_map(move |(family, cell)| {
            let keys = (0..=u32::MAX).map(move |index| Self { seed, family: Some(family), cell, index });
            keys.filter(move |key| max_nodes.is_none_or(|limit| key.node_count() <= limit)).take(count)
        })
    }

    /// Later attempts draw larger graphs, so that some attempt can take any number of edits.
    pub fn example(seed: u64, position: u32, attempt: u32) -> Self {
        Self { seed, family: None, cell: position, index: attempt }
    }

    pub fn id(self) -> String {
        let Self { seed, index, .. } = self;
        match self.family {
            Some(Family::Grid) => {
                let (size, density) = self.grid_cell();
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
        let key = (0..cell_count(family, None))
            .map(|cell| Self { seed, family: Some(family), cell, index })
            .find(|key| key.id() == id)?;
        Some((key, family, seed))
    }

    fn grid_cell(self) -> (u32, f64) {
        let cell = self.cell as usize;
        (GRID_SIZES[cell / GRID_DENSITIES.len()], GRID_DENSITIES[cell % GRID_DENSITIES.len()])
    }

    fn stream(self, purpose: Purpose, detail: u64) -> Stream {
        let family = self.family.map_or(0xff, |family| family as u64);
        Stream::new(self.seed, purpose, [family << 48 | u64::from(self.cell) << 32 | u64::from(self.index), detail])
    }

    /// The first draw from a graph's stream.
    fn draw_size(self, stream: &mut Stream) -> u32 {
        let smallest = smallest_size(self.family);
        smallest + stream.below((Slice::LARGEST_GRAPH + 1 - smallest) as usize) as u32
    }

    /// Of a generated graph, without drawing its edges.
    fn node_count(self) -> u32 {
        match self.family {
            Some(Family::Grid) => self.grid_cell().0,
            _ => self.draw_size(&mut self.stream(Purpose::Graph, 0)),
        }
    }

    pub fn draw(self, own: Option<&GraphSpec>) -> Graph {
        let mut stream = self.stream(Purpose::Graph, 0);
        let size = self.draw_size(&mut stream);
        let joined_to = |other: fn(u32) -> u32| Graph::from_edges(size, (1..size).map(|v| [other(v), v].map(NodeId)));
        match self.family {
            Some(Family::Random) => roomy_graph(size, &mut stream),
            None => roomy_graph(size + self.index.pow(2), &mut stream),
            Some(Family::Star) => joined_to(|_| 0),
            Some(Family::Path) => joined_to(|v| v - 1),
            Some(Family::Complete) => erdos_renyi(size, 1.0, &mut stream),
            Some(Family::Empty) => Graph::with_nodes(size),
            Some(Family::Grid) => erdos_renyi(self.grid_cell().0, self.grid_cell().1, &mut stream),
            Some(Family::Static) => erdos_renyi(size, stream.unit(), &mut stream),
            Some(Family::Own) => own.and_then(|spec| spec.build().ok()).unwrap_or_default(),
        }
    }
}

fn roomy_graph(size: u32, stream: &mut Stream) -> Graph {
    loop {
        let graph = erdos_renyi(size, stream.unit(), stream);
        if graph.edge_count().min(graph.non_edge_count()) >= ROOM_FOR_EDITS {
            return graph;
        }
    }
}

/// One growing sequence of edits, kept in both numberings so that every encoding sees the same edits.
pub(super) struct EditSequence {
    key: GraphKey,
    modification: Option<Modification>,
    stream: Stream,
    stable: (NumberedGraph, Vec<Edit>),
    contiguous: (NumberedGraph, Vec<Edit>),
}

impl EditSequence {
    pub fn new(key: GraphKey, modification: Option<Modification>, graph: &Graph) -> Self {
        let start = |numbering| (NumberedGraph::new(graph.clone(), numbering), Vec::new());
        let stream = key.stream(Purpose::Edits, modification.map_or(0xff, |modification| modification as u64));
        Self { key, modification, stream, stable: start(Numbering::Stable), contiguous: start(Numbering::Contiguous) }
    }

    /// Whether the graph could take that many edits.
    pub fn extend_to(&mut self, length: usize) -> bool {
        while self.stable.1.len() < length && self.add_edit().is_some() {}
        self.stable.1.len() == length
    }

    fn add_edit(&mut self) -> Option<()> {
        let edit = random_edit(&self.stable.0, self.modification?.edit_kinds(), &mut self.stream)?;
        let renumbered = edit.map_numbers(|number| self.contiguous.0.number(NodeId(number)))?;
        for ((state, edits), edit) in [(&mut self.stable, edit), (&mut self.contiguous, renumbered)] {
            state.apply(edit).ok()?;
            edits.push(edit);
        }
        Some(())
    }

    fn numbered(&self, numbering: Numbering) -> &(NumberedGraph, Vec<Edit>) {
        if numbering == Numbering::Stable { &self.stable } else { &self.contiguous }
    }

    /// The problem so far, whose question the caller still has to set.
    pub fn problem(&self, graph: &GraphSpec, encoding: Encoding) -> Problem {
        let operations = self.numbered(encoding.numbering()).1.clone();
        let mut problem =
            Problem { graph: graph.clone(), encoding, operations, question: Question::PrintGraph, names: None };
        problem.names = encoding.has_names().then(|| problem.labels().all(0..problem.nodes_ever()));
        problem
    }

    /// `None` where too few nodes are left for the question.
    pub fn ask(&self, kind: QuestionKind, numbering: Numbering) -> Option<(Question, Answer)> {
        let (state, edits) = self.numbered(numbering);
        let modification = self.modification.map_or(0xff, |modification| modification as u64);
        let detail = (edits.len() as u64) << 16 | modification << 8 | kind as u64;
        let mut stream = self.key.stream(Purpose::Question, detail);
        let mut numbers = state.numbers();
        let u = stream.choose(&numbers)?;
        numbers.retain(|&number| number != u);
        let v = if kind == QuestionKind::EdgeExistence { stream.choose(&numbers)? } else { u };
        let question = Question::about(kind, u, v);
        Some((question, question.answer(state).ok()?))
    }
}
