//! Edits, addressed by the numbers that a reader sees.

use serde::{Deserialize, Serialize};

use super::undirected::{Graph, NodeId};

/// What a prompt calls a node at one step of a sequence of edits.
pub type NodeNumber = u32;

/// A list of rows. One that a model wrote may be ragged, or hold numbers other than 0 and 1.
pub type Matrix = Vec<Vec<u32>>;

/// One change to a graph. Its fields are [`NodeNumber`]s.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(tag = "op", rename_all = "snake_case")]
pub enum Edit {
    AddEdge { u: u32, v: u32 },
    RemoveEdge { u: u32, v: u32 },
    AddNode,
    RemoveNode { node: u32 },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[derive(strum::Display, strum::IntoStaticStr, strum::VariantArray)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum EditKind {
    AddEdge,
    RemoveEdge,
    AddNode,
    RemoveNode,
}

impl Edit {
    pub fn kind(self) -> EditKind {
        match self {
            Self::AddEdge { .. } => EditKind::AddEdge,
            Self::RemoveEdge { .. } => EditKind::RemoveEdge,
            Self::AddNode => EditKind::AddNode,
            Self::RemoveNode { .. } => EditKind::RemoveNode,
        }
    }

    /// The same edit with each node number passed through `renumber`.
    pub fn map_numbers(self, renumber: impl Fn(NodeNumber) -> Option<NodeNumber>) -> Option<Self> {
        Some(match self {
            Self::AddEdge { u, v } => Self::AddEdge { u: renumber(u)?, v: renumber(v)? },
            Self::RemoveEdge { u, v } => Self::RemoveEdge { u: renumber(u)?, v: renumber(v)? },
            Self::AddNode => Self::AddNode,
            Self::RemoveNode { node } => Self::RemoveNode { node: renumber(node)? },
        })
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum EditError {
    #[error("there is no node {0}")]
    NoSuchNode(NodeNumber),
    #[error("node {0} cannot be joined to itself")]
    SelfLoop(NodeNumber),
    #[error("nodes {0} and {1} are already joined")]
    EdgeExists(NodeNumber, NodeNumber),
    #[error("there is no edge between nodes {0} and {1}")]
    NoSuchEdge(NodeNumber, NodeNumber),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Numbering {
    /// Numbers are rows of a matrix: when a node goes, each later one moves up.
    Contiguous,
    /// A node keeps its number, and a new node takes the next one never yet used.
    Stable,
}

/// A graph together with the numbers by which its nodes are now known.
///
/// ```
/// use graphmoot_core::graph::{Edit, EditError, Graph, NumberedGraph, Numbering};
///
/// let mut graph = NumberedGraph::new(Graph::with_nodes(3), Numbering::Contiguous);
/// graph.apply(Edit::AddEdge { u: 1, v: 2 })?;
/// graph.apply(Edit::RemoveNode { node: 0 })?;
/// assert_eq!(graph.edges(), [[0, 1]]); // The later nodes have moved up.
/// assert_eq!(graph.apply(Edit::RemoveNode { node: 2 }), Err(EditError::NoSuchNode(2)));
/// # Ok::<(), EditError>(())
/// ```
#[derive(Clone, Debug)]
pub struct NumberedGraph {
    graph: Graph,
    numbering: Numbering,
    sorted_ids: Vec<NodeId>,
}

impl NumberedGraph {
    pub fn new(graph: Graph, numbering: Numbering) -> Self {
        Self { sorted_ids: graph.nodes(), graph, numbering }
    }

    pub fn graph(&self) -> &Graph {
        &self.graph
    }

    pub fn id(&self, number: NodeNumber) -> Result<NodeId, EditError> {
        let id = match self.numbering {
            Numbering::Contiguous => self.sorted_ids.get(number as usize).copied(),
            Numbering::Stable => self.graph.has_node(NodeId(number)).then_some(NodeId(number)),
        };
        id.ok_or(EditError::NoSuchNode(number))
    }

    pub fn number(&self, id: NodeId) -> Option<NodeNumber> {
        let row = self.sorted_ids.binary_search(&id).ok()?;
        Some(match self.numbering {
            Numbering::Contiguous => row as NodeNumber,
            Numbering::Stable => id.0,
        })
    }

    /// The number that an added node would take.
    pub fn next_number(&self) -> NodeNumber {
        match self.numbering {
            Numbering::Contiguous => self.sorted_ids.len() as NodeNumber,
            Numbering::Stable => self.graph.ids_issued(),
        }
    }

    pub fn numbers(&self) -> Vec<NodeNumber> {
        self.sorted_ids.iter().filter_map(|&id| self.number(id)).collect()
    }

    pub fn edges(&self) -> Vec<[NodeNumber; 2]> {
        self.graph.edges().into_iter().filter_map(|[u, v]| Some([self.number(u)?, self.number(v)?])).collect()
    }

    pub fn neighbours(&self, number: NodeNumber) -> Result<Vec<NodeNumber>, EditError> {
        Ok(self.graph.neighbours(self.id(number)?).into_iter().filter_map(|id| self.number(id)).collect())
    }

    pub fn has_edge(&self, u: NodeNumber, v: NodeNumber) -> Result<bool, EditError> {
        Ok(self.graph.has_edge(self.id(u)?, self.id(v)?))
    }

    /// The adjacency matrix, with rows in the order of the numbers.
    pub fn matrix(&self) -> Matrix {
        let mut rows = vec![vec![0; self.sorted_ids.len()]; self.sorted_ids.len()];
        for ends in self.graph.edges() {
            if let [Ok(u), Ok(v)] = ends.map(|id| self.sorted_ids.binary_search(&id)) {
                rows[u][v] = 1;
                rows[v][u] = 1;
            }
        }
        rows
    }

    /// An edit that cannot be made leaves the graph as it was.
    pub fn apply(&mut self, edit: Edit) -> Result<(), EditError> {
        match edit {
            Edit::AddEdge { u, v } if u == v => return Err(EditError::SelfLoop(u)),
            Edit::AddEdge { u, v } => {
                if !self.graph.add_edge(self.id(u)?, self.id(v)?) {
                    return Err(EditError::EdgeExists(u, v));
                }
            }
            Edit::RemoveEdge { u, v } => {
                if !self.graph.remove_edge(self.id(u)?, self.id(v)?) {
                    return Err(EditError::NoSuchEdge(u, v));
                }
            }
            Edit::AddNode => self.sorted_ids.push(self.graph.add_node()),
            Edit::RemoveNode { node } => {
                let removed = self.id(node)?;
                self.graph.remove_node(removed);
                self.sorted_ids.retain(|&id| id != removed);
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn path_of_four(numbering: Numbering) -> NumberedGraph {
        NumberedGraph::new(Graph::from_edges(4, (0..3).map(|u| [NodeId(u), NodeId(u + 1)])), numbering)
    }

    #[test]
    fn a_matrix_moves_later_nodes_up_instead_of_swapping_in_the_last() {
        let mut graph = path_of_four(Numbering::Contiguous);
        graph.apply(Edit::RemoveNode { node: 0 }).unwrap();
        assert_eq!(graph.edges(), [[0, 1], [1, 2]]);
        assert_eq!(graph.next_number(), 3);
    }

    #[test]
    fn a_stable_number_is_never_used_again() {
        let mut graph = path_of_four(Numbering::Stable);
        graph.apply(Edit::RemoveNode { node: 3 }).unwrap();
        graph.apply(Edit::AddNode).unwrap();
        assert_eq!(graph.numbers(), [0, 1, 2, 4]);
    }

    #[test]
    fn impossible_edits_are_explained_and_change_nothing() {
        let mut graph = path_of_four(Numbering::Contiguous);
        assert_eq!(graph.apply(Edit::AddEdge { u: 1, v: 0 }), Err(EditError::EdgeExists(1, 0)));
        assert_eq!(graph.apply(Edit::AddEdge { u: 2, v: 2 }), Err(EditError::SelfLoop(2)));
        assert_eq!(graph.apply(Edit::RemoveEdge { u: 0, v: 3 }), Err(EditError::NoSuchEdge(0, 3)));
        assert_eq!(graph.apply(Edit::RemoveNode { node: 4 }), Err(EditError::NoSuchNode(4)));
        assert_eq!(graph.edges(), [[0, 1], [1, 2], [2, 3]]);
    }
}
