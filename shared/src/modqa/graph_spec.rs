//! A graph as an item holds it.

use serde::{Deserialize, Serialize};

use super::problem_error::{MAX_NODES, ProblemError};
use crate::graph::{EditError, Graph, GraphKind, NodeId, Weight};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct GraphSpec {
    pub nodes: u32,
    /// In a directed graph, each is `[from, to]`.
    pub edges: Vec<[u32; 2]>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub directed: bool,
    /// `weights[i]` belongs to `edges[i]`. An unweighted graph has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub weights: Option<Vec<Weight>>,
}

impl GraphSpec {
    /// An undirected, unweighted graph.
    pub fn plain(nodes: u32, edges: Vec<[u32; 2]>) -> Self {
        Self { nodes, edges, directed: false, weights: None }
    }

    pub fn of(graph: &Graph) -> Self {
        let edges = graph.edges().into_iter().map(|[u, v]| [u.0, v.0]).collect();
        Self { nodes: graph.ids_issued(), edges, directed: graph.kind().directed, weights: graph.weights() }
    }

    pub fn kind(&self) -> GraphKind {
        GraphKind { directed: self.directed, weighted: self.weights.is_some() }
    }

    pub fn build(&self) -> Result<Graph, ProblemError> {
        if self.nodes > MAX_NODES {
            return Err(ProblemError::TooManyNodes(self.nodes));
        }
        if let Some(weights) = self.weights.as_ref().filter(|weights| weights.len() != self.edges.len()) {
            return Err(ProblemError::WeightCount { weights: weights.len(), edges: self.edges.len() });
        }
        let mut graph = Graph::of_kind(self.kind(), self.nodes);
        for (index, &[u, v]) in self.edges.iter().enumerate() {
            if u == v {
                return Err(ProblemError::Graph(EditError::SelfLoop(u)));
            }
            if u.max(v) >= self.nodes {
                return Err(ProblemError::Graph(EditError::NoSuchNode(u.max(v))));
            }
            let weight = self.weights.as_ref().map_or(Weight::ONE, |weights| weights[index]);
            let is_new = graph.add_weighted_edge(NodeId(u), NodeId(v), weight.for_edge().map_err(ProblemError::Graph)?);
            if !is_new && graph.weight(NodeId(u), NodeId(v)) != Some(weight) {
                return Err(ProblemError::TwoWeights(u, v));
            }
        }
        Ok(graph)
    }
}
