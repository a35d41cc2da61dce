//! Draws a graph for a goal. A link holds only a recipe and a seed, so what this draws must never change.

use super::goal::Goal;
use crate::graph::generate::{erdos_renyi, with_kind};
use crate::graph::{Graph, GraphKind, NodeId, fewest_edges};
use crate::random::Stream;

const TRIES: usize = 400;
/// After this many, a graph is taken even if one edge is enough.
const CHOOSY_TRIES: usize = 40;
const MAX_DENSITY: f64 = 0.8;

impl Goal {
    /// A graph that does not meet the goal yet, and two of its nodes. `None` if it has too few nodes for that.
    pub(in crate::learn) fn random_graph(
        self,
        nodes: u32,
        directed: bool,
        stream: &mut Stream,
    ) -> Option<(Graph, [NodeId; 2])> {
        let density = (self.mean_degree(directed) / f64::from(nodes.saturating_sub(1))).min(MAX_DENSITY);
        (0..TRIES).find_map(|tries| {
            let plain = erdos_renyi(nodes, density, stream);
            let graph = with_kind(&plain, GraphKind { directed, weighted: false }, stream);
            let mut shuffled = graph.nodes();
            stream.shuffle(&mut shuffled);
            let ends = *shuffled.first_chunk()?;
            let is_usable = !self.is_reached(&graph, ends) && (tries >= CHOOSY_TRIES || !self.is_easy(&graph, ends));
            is_usable.then_some((graph, ends))
        })
    }

    /// At this degree, most graphs leave something to do and can still be read.
    fn mean_degree(self, directed: bool) -> f64 {
        match (self, directed) {
            (Self::Connect, false) => 1.1,
            (Self::Connect, true) => 2.0,
            (Self::Disconnect, true) => 5.0,
            (_, false) => 3.2,
            (_, true) => 4.0,
        }
    }

    /// Whether one edge is enough, as far as that is quick to tell.
    fn is_easy(self, graph: &Graph, [from, to]: [NodeId; 2]) -> bool {
        match self {
            Self::Disconnect => !graph.bridges().is_empty(),
            Self::Connect => fewest_edges::to_connect(graph).len() < 2,
            Self::BreakCycles => graph.edges_on_cycles().len() == graph.find_cycle().map_or(0, |cycle| cycle.len()),
            Self::CutPaths => fewest_edges::to_separate(graph, from, to).len() < 2,
        }
    }
}
