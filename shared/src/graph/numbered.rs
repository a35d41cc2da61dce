//! A graph under the numbers that a reader sees, and what each edit does to it.

use super::edit::{Edit, EditError, NodeNumber};
use super::kind::GraphKind;
use super::simple::{Graph, NodeId};
use super::weight::Weight;

/// A list of rows, in which 0 means that there is no edge. One that a model wrote may be ragged.
pub type Matrix = Vec<Vec<Weight>>;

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
/// graph.apply(Edit::add_edge(1, 2))?;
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

    pub fn kind(&self) -> GraphKind {
        self.graph.kind()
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

    /// `None` if there is no such edge, or no such node.
    pub fn weight(&self, u: NodeNumber, v: NodeNumber) -> Option<Weight> {
        self.graph.weight(self.id(u).ok()?, self.id(v).ok()?)
    }

    pub fn in_degree(&self, number: NodeNumber) -> Result<usize, EditError> {
        Ok(self.graph.in_degree(self.id(number)?))
    }

    pub fn out_degree(&self, number: NodeNumber) -> Result<usize, EditError> {
        Ok(self.graph.out_degree(self.id(number)?))
    }

    /// The adjacency matrix, with rows in the order of the numbers. A directed edge goes from its row to its column.
    pub fn matrix(&self) -> Matrix {
        let mut rows = vec![vec![Weight::ZERO; self.sorted_ids.len()]; self.sorted_ids.len()];
        let weights = self.graph.weights().unwrap_or_default();
        for (index, ends) in self.graph.edges().into_iter().enumerate() {
            let [Ok(u), Ok(v)] = ends.map(|id| self.sorted_ids.binary_search(&id)) else { continue };
            rows[u][v] = weights.get(index).copied().unwrap_or(Weight::ONE);
            if !self.kind().directed {
                rows[v][u] = rows[u][v];
            }
        }
        rows
    }

    /// An edit that cannot be made leaves the graph as it was.
    pub fn apply(&mut self, edit: Edit) -> Result<(), EditError> {
        match edit {
            Edit::AddEdge { u, v, .. } if u == v => return Err(EditError::SelfLoop(u)),
            Edit::AddEdge { u, v, weight } => self.add_edge(u, v, self.checked(weight.unwrap_or(Weight::ONE))?)?,
            Edit::RemoveEdge { u, v } => {
                self.take_edge(u, v)?;
            }
            Edit::AddNode => self.sorted_ids.push(self.graph.add_node()),
            Edit::RemoveNode { node } => self.remove_node(self.id(node)?),
            Edit::ContractEdge { u, v } => {
                self.take_edge(u, v)?;
                self.merge(self.id(u)?, self.id(v)?);
            }
            Edit::SubdivideEdge { u, v } => {
                let weight = self.take_edge(u, v)?;
                let middle = self.next_number();
                self.sorted_ids.push(self.graph.add_node());
                self.add_edge(u, middle, weight)?;
                self.add_edge(middle, v, weight)?;
            }
            Edit::ReverseEdge { .. } if !self.kind().directed => return Err(EditError::NotDirected),
            Edit::ReverseEdge { u, v } => {
                if self.has_edge(u, v)? && self.has_edge(v, u)? {
                    return Err(EditError::DirectedEdgeExists(v, u));
                }
                let weight = self.take_edge(u, v)?;
                self.add_edge(v, u, weight)?;
            }
            Edit::SetWeight { .. } if !self.kind().weighted => return Err(EditError::NotWeighted),
            Edit::SetWeight { u, v, weight } => {
                let weight = self.checked(weight)?;
                self.take_edge(u, v)?;
                self.add_edge(u, v, weight)?;
            }
        }
        Ok(())
    }

    fn checked(&self, weight: Weight) -> Result<Weight, EditError> {
        if self.kind().weighted || weight == Weight::ONE { weight.for_edge() } else { Err(EditError::NotWeighted) }
    }

    fn add_edge(&mut self, u: NodeNumber, v: NodeNumber, weight: Weight) -> Result<(), EditError> {
        if self.graph.add_weighted_edge(self.id(u)?, self.id(v)?, weight) {
            return Ok(());
        }
        Err(if self.kind().directed { EditError::DirectedEdgeExists(u, v) } else { EditError::EdgeExists(u, v) })
    }

    /// Removes the edge, and returns its weight.
    fn take_edge(&mut self, u: NodeNumber, v: NodeNumber) -> Result<Weight, EditError> {
        let [from, to] = [self.id(u)?, self.id(v)?];
        let missing =
            if self.kind().directed { EditError::NoSuchDirectedEdge(u, v) } else { EditError::NoSuchEdge(u, v) };
        let weight = self.graph.weight(from, to).ok_or(missing)?;
        self.graph.remove_edge(from, to);
        Ok(weight)
    }

    fn remove_node(&mut self, removed: NodeId) {
        self.graph.remove_node(removed);
        self.sorted_ids.retain(|&id| id != removed);
    }

    fn merge(&mut self, kept: NodeId, removed: NodeId) {
        let outgoing = self.graph.neighbours(removed).into_iter().map(|to| ([removed, to], [kept, to]));
        let incoming = self.graph.predecessors(removed).into_iter().map(|from| ([from, removed], [from, kept]));
        for ([old_from, old_to], [from, to]) in outgoing.chain(incoming) {
            let Some(moved) = self.graph.weight(old_from, old_to) else { continue };
            let lighter = self.graph.weight(from, to).map_or(moved, |present| present.min(moved));
            self.graph.remove_edge(from, to);
            // A loop is not added.
            self.graph.add_weighted_edge(from, to, lighter);
        }
        self.remove_node(removed);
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
        assert_eq!(graph.apply(Edit::add_edge(1, 0)), Err(EditError::EdgeExists(1, 0)));
        assert_eq!(graph.apply(Edit::add_edge(2, 2)), Err(EditError::SelfLoop(2)));
        assert_eq!(graph.apply(Edit::RemoveEdge { u: 0, v: 3 }), Err(EditError::NoSuchEdge(0, 3)));
        assert_eq!(graph.apply(Edit::RemoveNode { node: 4 }), Err(EditError::NoSuchNode(4)));
        assert_eq!(graph.edges(), [[0, 1], [1, 2], [2, 3]]);
    }
}
