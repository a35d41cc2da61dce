//! Chooses links to hide, and draws unlinked pairs that are more or less hard to tell from them.

use super::features::FeatureRows;
use super::types::Types;
use crate::graph::{Neighbours, NodeId, ordered};
use crate::random::Stream;

/// The tries for one pair. A node may have no unlinked node near it.
const MAX_TRIES: usize = 8;
/// A walk chooses its first step among this many neighbours, so that a hub costs no more than another node.
const FIRST_STEP_OPTIONS: usize = 8;
/// A rare word is the rarest among this many of a node's words.
const WORD_OPTIONS: usize = 3;
const SPARSE_ONE_IN: usize = 4;
const EXCEPTIONS_ONE_IN: usize = 20;

/// The graph of nodes and their words, in which two steps lead to the nodes that share a word. The words are numbered
/// after the nodes.
pub(super) fn word_graph(rows: &FeatureRows) -> Neighbours {
    let mut uses = Vec::new();
    for (node, row) in (0..).map(NodeId).zip(rows.rows()) {
        uses.extend(row.iter().map(|&(word, _)| [node, NodeId(rows.row_count() as u32 + word)]));
    }
    Neighbours::new(rows.row_count() + rows.width(), &uses)
}

/// How many of `links` each node has.
pub fn link_counts(node_count: usize, links: &[[NodeId; 2]]) -> Vec<u32> {
    let mut counts = vec![0; node_count];
    for end in links.as_flattened() {
        counts[end.index()] += 1;
    }
    counts
}

/// Whether nearly all of `pairs` have a link at each end. `counts` is from [`link_counts`].
pub fn join_linked_nodes(pairs: &[[NodeId; 2]], counts: &[u32]) -> bool {
    let exceptions = pairs.iter().filter(|ends| ends.iter().any(|end| counts[end.index()] == 0));
    EXCEPTIONS_ONE_IN * exceptions.count() <= pairs.len()
}

/// Takes out the first `count` links that are not a node's last one, or as many as there are. `counts` is from
/// [`link_counts`].
pub fn take_spare_links(links: &mut Vec<[NodeId; 2]>, count: usize, mut counts: Vec<u32>) -> Vec<[NodeId; 2]> {
    let is_taken = |link: &mut [NodeId; 2]| {
        let is_spare = link.iter().all(|end| counts[end.index()] > 1);
        if is_spare {
            counts[link[0].index()] -= 1;
            counts[link[1].index()] -= 1;
        }
        is_spare
    };
    links.extract_if(.., is_taken).take(count).collect()
}

/// How an unlinked pair is made from a link.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Negative {
    /// Both ends are replaced at random.
    Random,
    /// One end is replaced at random.
    OneEnd,
    /// One end is replaced by a node that is two or three steps from the other.
    Near,
    /// One end is replaced by the end of a random edge, which favours hubs.
    Popular,
    /// One end is replaced by a node that shares a rare word with the other. It needs [`PairSampler::with_words`].
    Similar,
}

pub struct PairSampler {
    pub neighbours: Neighbours,
    types: Types,
    /// By node: whether a pair may have it.
    is_eligible: Vec<bool>,
    eligible_by_type: Vec<Vec<NodeId>>,
    /// From [`word_graph`].
    words: Option<Neighbours>,
}

impl PairSampler {
    /// With `link_counts`, only nodes that have a link are drawn.
    pub fn new(neighbours: Neighbours, types: &Types, link_counts: Option<&[u32]>) -> Self {
        let nodes = 0..neighbours.node_count();
        let is_eligible: Vec<bool> = nodes.map(|node| link_counts.is_none_or(|counts| counts[node] > 0)).collect();
        let mut eligible_by_type = vec![Vec::new(); types.count()];
        for node in (0..is_eligible.len()).filter(|&node| is_eligible[node]) {
            eligible_by_type[types.index(node)].push(NodeId(node as u32));
        }
        Self { neighbours, types: types.clone(), is_eligible, eligible_by_type, words: None }
    }

    /// Takes the columns of sparse features for words. Dense ones have none.
    pub fn with_words(self, rows: &FeatureRows) -> Self {
        let is_sparse = SPARSE_ONE_IN * rows.entry_count() <= rows.row_count() * rows.width();
        Self { words: is_sparse.then(|| word_graph(rows)), ..self }
    }

    /// A pair with the node types of `link` that no edge joins. `None` if a few tries find none.
    pub fn draw(&self, kind: Negative, link: [NodeId; 2], stream: &mut Stream) -> Option<[NodeId; 2]> {
        (0..MAX_TRIES).find_map(|_| self.try_to_draw(kind, link, stream))
    }

    fn try_to_draw(&self, kind: Negative, [u, v]: [NodeId; 2], stream: &mut Stream) -> Option<[NodeId; 2]> {
        let [kept, replaced] = if stream.below(2) == 0 { [u, v] } else { [v, u] };
        let ends = match kind {
            Negative::Random => [self.node_like(kept, stream)?, self.node_like(replaced, stream)?],
            Negative::OneEnd => [kept, self.node_like(replaced, stream)?],
            Negative::Near => [kept, self.node_near(kept, stream)?],
            Negative::Popular => [kept, self.neighbours.random_end(stream)?],
            Negative::Similar => [kept, self.node_with_a_word_of(kept, stream)?],
        };
        let drawn = ends[1].index();
        let fits = self.is_eligible[drawn] && self.types.index(drawn) == self.types.index(replaced.index());
        (fits && ends[0] != ends[1] && !self.neighbours.are_joined(ends)).then_some(ordered(ends))
    }

    fn node_like(&self, node: NodeId, stream: &mut Stream) -> Option<NodeId> {
        stream.choose(&self.eligible_by_type[self.types.index(node.index())])
    }

    fn node_with_a_word_of(&self, node: NodeId, stream: &mut Stream) -> Option<NodeId> {
        let words = self.words.as_ref()?;
        let options = (0..WORD_OPTIONS).filter_map(|_| stream.choose(words.of(node)));
        let rarest = options.min_by_key(|&word| words.degree(word))?;
        stream.choose(words.of(rarest))
    }

    /// A third of the walks take three steps, since in a graph with two sides two steps never reach the other.
    fn node_near(&self, start: NodeId, stream: &mut Stream) -> Option<NodeId> {
        let first = self.first_step(start, stream)?;
        let second = stream.choose(self.neighbours.of(first))?;
        if stream.below(3) == 0 { stream.choose(self.neighbours.of(second)) } else { Some(second) }
    }

    /// A neighbour, drawn in proportion to its degree, so that all paths of two steps are about equally likely.
    fn first_step(&self, start: NodeId, stream: &mut Stream) -> Option<NodeId> {
        let mut chosen = None;
        let mut total_degree = 0;
        for _ in 0..FIRST_STEP_OPTIONS {
            let option = stream.choose(self.neighbours.of(start))?;
            let degree = self.neighbours.degree(option);
            total_degree += degree;
            if stream.below(total_degree) < degree {
                chosen = Some(option);
            }
        }
        chosen
    }
}
