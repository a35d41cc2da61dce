//! Each node's neighbours in one array, for work that walks a large graph many times and never edits it.

use super::simple::NodeId;
use crate::random::Stream;

#[derive(Clone, Debug)]
pub struct Neighbours {
    /// Each node's in rising order.
    lists: Vec<NodeId>,
    /// Where each node's list starts, and then where the last one ends.
    starts: Vec<usize>,
}

impl Neighbours {
    /// `edges` has each edge once, in either direction.
    pub fn new(node_count: usize, edges: &[[NodeId; 2]]) -> Self {
        let mut starts = vec![0; node_count + 1];
        for end in edges.as_flattened() {
            starts[end.index() + 1] += 1;
        }
        for node in 0..node_count {
            starts[node + 1] += starts[node];
        }
        let mut next_places = starts.clone();
        let mut lists = vec![NodeId(0); 2 * edges.len()];
        for &[u, v] in edges {
            for (node, neighbour) in [(u, v), (v, u)] {
                lists[next_places[node.index()]] = neighbour;
                next_places[node.index()] += 1;
            }
        }
        for node in 0..node_count {
            lists[starts[node]..starts[node + 1]].sort_unstable();
        }
        Self { lists, starts }
    }

    pub fn node_count(&self) -> usize {
        self.starts.len() - 1
    }

    #[inline]
    pub fn of(&self, node: NodeId) -> &[NodeId] {
        &self.lists[self.starts[node.index()]..self.starts[node.index() + 1]]
    }

    #[inline]
    pub fn degree(&self, node: NodeId) -> usize {
        self.starts[node.index() + 1] - self.starts[node.index()]
    }

    #[inline]
    pub fn are_joined(&self, [u, v]: [NodeId; 2]) -> bool {
        self.of(u).binary_search(&v).is_ok()
    }

    /// An end of a random edge. `None` if there are no edges.
    pub fn random_end(&self, stream: &mut Stream) -> Option<NodeId> {
        stream.choose(&self.lists)
    }

    /// The pair with its end of lower degree first.
    #[inline]
    pub fn by_degree(&self, [u, v]: [NodeId; 2]) -> [NodeId; 2] {
        if (self.degree(u), u) <= (self.degree(v), v) { [u, v] } else { [v, u] }
    }

    /// How many neighbours the two share. It goes through the shorter list, so a hub at one end costs little.
    pub fn count_common(&self, ends: [NodeId; 2]) -> usize {
        let [lesser, greater] = self.by_degree(ends);
        self.of(lesser).iter().filter(|&&neighbour| self.are_joined([greater, neighbour])).count()
    }
}
