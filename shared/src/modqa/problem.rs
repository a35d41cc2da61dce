//! A graph, edits and a question, and the true answer.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::encoding::Encoding;
use super::labels::Labels;
use crate::graph::{Edit, EditError, Graph, NodeId, NodeNumber, NumberedGraph};

/// The matrix of this many nodes is an 8 MB prompt, far past any model's window.
pub const MAX_NODES: u32 = 2000;
pub(super) const MAX_OPERATIONS: usize = 1000;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct GraphSpec {
    pub nodes: u32,
    pub edges: Vec<[u32; 2]>,
}

impl GraphSpec {
    pub fn of(graph: &Graph) -> Self {
        Self { nodes: graph.ids_issued(), edges: graph.edges().into_iter().map(|[u, v]| [u.0, v.0]).collect() }
    }

    pub fn build(&self) -> Result<Graph, ProblemError> {
        if self.nodes > MAX_NODES {
            return Err(ProblemError::TooManyNodes(self.nodes));
        }
        for &[u, v] in &self.edges {
            if u == v {
                return Err(ProblemError::Graph(EditError::SelfLoop(u)));
            }
            if u.max(v) >= self.nodes {
                return Err(ProblemError::Graph(EditError::NoSuchNode(u.max(v))));
            }
        }
        Ok(Graph::from_edges(self.nodes, self.edges.iter().map(|ends| ends.map(NodeId))))
    }
}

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
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Question {
    NodeCount,
    EdgeCount,
    NodeDegree { node: u32 },
    ConnectedNodes { node: u32 },
    PrintGraph,
    EdgeExistence { u: u32, v: u32 },
    Cycle,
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
        }
    }

    pub(super) fn map_numbers(self, renumber: impl Fn(NodeNumber) -> Option<NodeNumber>) -> Option<Self> {
        Some(match self {
            Self::NodeDegree { node } => Self::NodeDegree { node: renumber(node)? },
            Self::ConnectedNodes { node } => Self::ConnectedNodes { node: renumber(node)? },
            Self::EdgeExistence { u, v } => Self::EdgeExistence { u: renumber(u)?, v: renumber(v)? },
            about_the_whole_graph => about_the_whole_graph,
        })
    }

    pub fn answer(self, state: &NumberedGraph) -> Result<Answer, EditError> {
        Ok(match self {
            Self::NodeCount => Answer::Count(state.graph().node_count() as i64),
            Self::EdgeCount => Answer::Count(state.graph().edge_count() as i64),
            Self::NodeDegree { node } => Answer::Count(state.graph().degree(state.id(node)?) as i64),
            Self::ConnectedNodes { node } => Answer::Nodes(state.neighbours(node)?),
            Self::PrintGraph => Answer::Graph { nodes: state.numbers(), edges: state.edges() },
            Self::EdgeExistence { u, v } => Answer::YesNo(state.has_edge(u, v)?),
            Self::Cycle => Answer::YesNo(state.graph().has_cycle()),
        })
    }
}

/// Lists are sorted, and an edge has its lower number first.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(untagged)]
pub enum Answer {
    YesNo(bool),
    /// Signed, since a model may answer with a negative number.
    Count(i64),
    Nodes(Vec<u32>),
    Graph {
        nodes: Vec<u32>,
        edges: Vec<[u32; 2]>,
    },
}

/// All that grading needs to know of an item.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Problem {
    pub graph: GraphSpec,
    pub encoding: Encoding,
    pub operations: Vec<Edit>,
    pub question: Question,
    /// `names[i]` is node i, added nodes included. Without it, a named encoding uses its own list.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub names: Option<Vec<String>>,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ProblemError {
    #[error("the graph has {0} nodes, and the limit is {MAX_NODES}")]
    TooManyNodes(u32),
    #[error("there are {0} operations, and the limit is {MAX_OPERATIONS}")]
    TooManyOperations(usize),
    #[error("an edge of the graph is impossible: {0}")]
    Graph(EditError),
    #[error("operation {step} is impossible: {cause}")]
    Operation { step: usize, cause: EditError },
    #[error("the question is impossible after the operations: {0}")]
    Question(EditError),
    #[error("`names` has {given} entries, and the graph and its added nodes need {needed}")]
    TooFewNames { given: usize, needed: usize },
    #[error("the name {0:?} is empty or used twice")]
    BadName(String),
}

/// A problem's graph before and after its operations, and its answer.
#[derive(Clone, Debug)]
pub struct Trace {
    pub start: NumberedGraph,
    pub end: NumberedGraph,
    pub answer: Answer,
}

impl Problem {
    /// Makes the operations, and answers the question.
    pub fn solve(&self) -> Result<Trace, ProblemError> {
        if self.operations.len() > MAX_OPERATIONS {
            return Err(ProblemError::TooManyOperations(self.operations.len()));
        }
        let start = NumberedGraph::new(self.graph.build()?, self.encoding.numbering());
        let mut end = start.clone();
        for (step, &edit) in (1..).zip(&self.operations) {
            end.apply(edit).map_err(|cause| ProblemError::Operation { step, cause })?;
        }
        self.check_names(end.graph().ids_issued() as usize)?;
        let answer = self.question.answer(&end).map_err(ProblemError::Question)?;
        Ok(Trace { start, end, answer })
    }

    /// What the prompt calls a node: its name, or its number.
    pub fn label(&self, number: NodeNumber) -> String {
        self.labels().bare(number).to_string()
    }

    pub(super) fn labels(&self) -> Labels<'_> {
        match &self.names {
            Some(names) if self.encoding.has_names() => Labels::Given(names),
            _ => self.encoding.labels(),
        }
    }

    /// Whether the answer is an adjacency matrix.
    pub(crate) fn asks_for_matrix(&self) -> bool {
        self.question == Question::PrintGraph && self.encoding == Encoding::AdjacencyMatrix
    }

    /// How many nodes there ever are, the added ones included.
    pub(super) fn nodes_ever(&self) -> u32 {
        self.graph.nodes + self.operations.iter().filter(|&&edit| edit == Edit::AddNode).count() as u32
    }

    fn check_names(&self, needed: usize) -> Result<(), ProblemError> {
        let Labels::Given(names) = self.labels() else { return Ok(()) };
        if names.len() < needed {
            return Err(ProblemError::TooFewNames { given: names.len(), needed });
        }
        let mut seen = BTreeSet::new();
        for name in names {
            let is_new = seen.insert(name);
            if !is_new || name.trim().is_empty() {
                return Err(ProblemError::BadName(name.clone()));
            }
        }
        Ok(())
    }
}
