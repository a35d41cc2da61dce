//! What can be asked about a graph, and the forms that an answer takes.

use serde::{Deserialize, Serialize};

use crate::graph::{EditError, GraphKind, NodeNumber, NumberedGraph, Weight};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[derive(strum::Display, strum::IntoStaticStr, strum::VariantArray)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum QuestionKind {
    NodeCount,
    EdgeCount,
    NodeDegree,
    ConnectedNodes,
    PrintGraph,
    EdgeExistence,
    Cycle,
    InDegree,
    OutDegree,
    EdgeWeight,
    ComponentCount,
    BridgeCount,
    ShortestPath,
}

impl QuestionKind {
    /// The questions of the GraphModQA paper.
    pub const PAPER: &'static [Self] = &[
        Self::NodeCount,
        Self::EdgeCount,
        Self::NodeDegree,
        Self::ConnectedNodes,
        Self::PrintGraph,
        Self::EdgeExistence,
        Self::Cycle,
    ];

    /// What the pages call it, for a graph of that kind.
    pub fn title(self, kind: GraphKind) -> &'static str {
        match self {
            Self::NodeCount => "Number of nodes",
            Self::EdgeCount => "Number of edges",
            Self::NodeDegree => "Degree of a node",
            Self::ConnectedNodes if kind.directed => "Nodes that a node points to",
            Self::ConnectedNodes => "Neighbours of a node",
            Self::PrintGraph => "The whole graph",
            Self::EdgeExistence => "Whether an edge exists",
            Self::Cycle => "Whether there is a cycle",
            Self::InDegree => "In-degree of a node",
            Self::OutDegree => "Out-degree of a node",
            Self::EdgeWeight => "Weight of an edge",
            Self::ComponentCount => "Number of components",
            Self::BridgeCount => "Number of bridges",
            Self::ShortestPath => "Length of a shortest path",
        }
    }

    /// How many nodes such a question names: 0, 1 or 2.
    pub fn nodes_named(self) -> usize {
        Question::about(self, 0, 1).nodes().len()
    }

    /// Whether it is worth asking about a graph of that kind. Every question has an answer for every kind.
    pub fn suits(self, kind: GraphKind) -> bool {
        match self {
            Self::InDegree | Self::OutDegree => kind.directed,
            Self::EdgeWeight => kind.weighted,
            _ => true,
        }
    }
}

/// In a directed graph, an edge or a path goes from `u` to `v`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Question {
    NodeCount,
    EdgeCount,
    /// In a directed graph, incoming and outgoing edges both count.
    NodeDegree {
        node: u32,
    },
    /// In a directed graph, the nodes that it has an edge to.
    ConnectedNodes {
        node: u32,
    },
    PrintGraph,
    EdgeExistence {
        u: u32,
        v: u32,
    },
    Cycle,
    InDegree {
        node: u32,
    },
    OutDegree {
        node: u32,
    },
    /// The answer is 0 if there is no such edge, as in a matrix.
    EdgeWeight {
        u: u32,
        v: u32,
    },
    /// Directions are ignored.
    ComponentCount,
    /// How many edges there are whose removal would add a component.
    BridgeCount,
    /// Its length: the sum of its weights, or in an unweighted graph its number of edges.
    ShortestPath {
        u: u32,
        v: u32,
    },
}

impl Question {
    /// The question of this kind about `u`, or `u` and `v`, as far as it names nodes.
    pub fn about(kind: QuestionKind, u: NodeNumber, v: NodeNumber) -> Self {
        match kind {
            QuestionKind::NodeCount => Self::NodeCount,
            QuestionKind::EdgeCount => Self::EdgeCount,
            QuestionKind::NodeDegree => Self::NodeDegree { node: u },
            QuestionKind::ConnectedNodes => Self::ConnectedNodes { node: u },
            QuestionKind::PrintGraph => Self::PrintGraph,
            QuestionKind::EdgeExistence => Self::EdgeExistence { u, v },
            QuestionKind::Cycle => Self::Cycle,
            QuestionKind::InDegree => Self::InDegree { node: u },
            QuestionKind::OutDegree => Self::OutDegree { node: u },
            QuestionKind::EdgeWeight => Self::EdgeWeight { u, v },
            QuestionKind::ComponentCount => Self::ComponentCount,
            QuestionKind::BridgeCount => Self::BridgeCount,
            QuestionKind::ShortestPath => Self::ShortestPath { u, v },
        }
    }

    pub fn kind(self) -> QuestionKind {
        match self {
            Self::NodeCount => QuestionKind::NodeCount,
            Self::EdgeCount => QuestionKind::EdgeCount,
            Self::NodeDegree { .. } => QuestionKind::NodeDegree,
            Self::ConnectedNodes { .. } => QuestionKind::ConnectedNodes,
            Self::PrintGraph => QuestionKind::PrintGraph,
            Self::EdgeExistence { .. } => QuestionKind::EdgeExistence,
            Self::Cycle => QuestionKind::Cycle,
            Self::InDegree { .. } => QuestionKind::InDegree,
            Self::OutDegree { .. } => QuestionKind::OutDegree,
            Self::EdgeWeight { .. } => QuestionKind::EdgeWeight,
            Self::ComponentCount => QuestionKind::ComponentCount,
            Self::BridgeCount => QuestionKind::BridgeCount,
            Self::ShortestPath { .. } => QuestionKind::ShortestPath,
        }
    }

    /// The nodes that it names, in the order that [`Self::about`] takes them.
    pub fn nodes(self) -> Vec<NodeNumber> {
        match self {
            Self::NodeDegree { node }
            | Self::ConnectedNodes { node }
            | Self::InDegree { node }
            | Self::OutDegree { node } => vec![node],
            Self::EdgeExistence { u, v } | Self::EdgeWeight { u, v } | Self::ShortestPath { u, v } => vec![u, v],
            Self::NodeCount
            | Self::EdgeCount
            | Self::PrintGraph
            | Self::Cycle
            | Self::ComponentCount
            | Self::BridgeCount => Vec::new(),
        }
    }

    pub fn map_numbers(self, renumber: impl Fn(NodeNumber) -> Option<NodeNumber>) -> Option<Self> {
        Some(match self.nodes()[..] {
            [node] => Self::about(self.kind(), renumber(node)?, 0),
            [u, v] => Self::about(self.kind(), renumber(u)?, renumber(v)?),
            _ => self,
        })
    }

    pub fn answer(self, state: &NumberedGraph) -> Result<Answer, EditError> {
        let graph = state.graph();
        let count = |count: usize| Answer::Count(count as i64);
        Ok(match self {
            Self::NodeCount => count(graph.node_count()),
            Self::EdgeCount => count(graph.edge_count()),
            Self::NodeDegree { node } => count(graph.degree(state.id(node)?)),
            Self::ConnectedNodes { node } => Answer::Nodes(state.neighbours(node)?),
            Self::PrintGraph => {
                Answer::Graph { nodes: state.numbers(), edges: state.edges(), weights: graph.weights() }
            }
            Self::EdgeExistence { u, v } => Answer::YesNo(state.has_edge(u, v)?),
            Self::Cycle => Answer::YesNo(graph.has_cycle()),
            Self::InDegree { node } => count(state.in_degree(node)?),
            Self::OutDegree { node } => count(state.out_degree(node)?),
            Self::EdgeWeight { u, v } => Answer::number(graph.weight(state.id(u)?, state.id(v)?).unwrap_or_default()),
            Self::ComponentCount => count(graph.component_count()),
            Self::BridgeCount => count(graph.bridges().len()),
            Self::ShortestPath { u, v } => match graph.shortest_path(state.id(u)?, state.id(v)?) {
                Ok(path) => Answer::number(path.length),
                Err(_) => Answer::NoPath,
            },
        })
    }
}

/// Lists are sorted, and an undirected edge has its lower number first.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(untagged)]
pub enum Answer {
    YesNo(bool),
    /// Any whole number. It is signed, since a weight or a model's answer may be negative.
    Count(i64),
    /// A weight or a length that is not whole. [`Answer::number`] picks between this and `Count`.
    Decimal(Weight),
    Nodes(Vec<u32>),
    Graph {
        nodes: Vec<u32>,
        edges: Vec<[u32; 2]>,
        /// `weights[i]` belongs to `edges[i]`. An unweighted graph has none.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        weights: Option<Vec<Weight>>,
    },
    /// No path leads to the other node, or a negative cycle leaves none the shortest. In JSON it is null.
    NoPath,
}

impl Answer {
    pub fn number(value: Weight) -> Self {
        value.to_whole().map_or(Self::Decimal(value), Self::Count)
    }

    pub fn as_number(&self) -> Option<Weight> {
        match *self {
            Self::Count(whole) => Weight::from_whole(whole),
            Self::Decimal(value) => Some(value),
            _ => None,
        }
    }
}
