//! The goals, and the graphs that they can be set on.

use serde::{Deserialize, Serialize};

use crate::graph::fewest_edges::{self, MAX_NODES_FOR_DIRECTED_CYCLES};
use crate::graph::{Graph, NodeId};
use crate::learn::editing::{MAX_CHANGES, Scene, SceneError};
use crate::modqa::{GraphSpec, Problem, Question};

const MAX_NODES: u32 = 30;
/// A student may remove every edge, and each removal is a change on their board.
const MAX_EDGES: usize = MAX_CHANGES;

/// Its methods take a problem that [`Goal::pose`] has made: a graph with no operations and no weights, whose question
/// only serves to name two nodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::VariantArray)]
#[serde(rename_all = "snake_case")]
pub enum Goal {
    Disconnect,
    Connect,
    BreakCycles,
    CutPaths,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum GoalError {
    #[error("A goal needs a graph with 2 to {MAX_NODES} nodes, and at most {MAX_EDGES} edges.")]
    Size,
    #[error("This goal is checked on directed graphs of at most {MAX_NODES_FOR_DIRECTED_CYCLES} nodes.")]
    TooLargeToCheck,
    #[error("This goal needs a graph with more nodes.")]
    TooFewNodes,
    #[error("The graph meets this goal already, so there would be nothing to do.")]
    AlreadyReached,
    #[error(transparent)]
    Scene(#[from] SceneError),
}

pub(super) fn graph_of(problem: &Problem) -> Graph {
    problem.graph.build().unwrap_or_default()
}

pub(super) fn ends_of(problem: &Problem) -> [NodeId; 2] {
    match problem.question {
        Question::EdgeExistence { u, v } => [u, v].map(NodeId),
        _ => [0, 1].map(NodeId),
    }
}

impl Goal {
    /// For a list to choose from.
    pub fn title(self) -> &'static str {
        match self {
            Self::Disconnect => "Disconnect the graph",
            Self::Connect => "Connect the graph",
            Self::BreakCycles => "Leave no cycle",
            Self::CutPaths => "Cut every path between two nodes",
        }
    }

    /// Whether the student adds edges. Otherwise they remove them.
    pub fn adds_edges(self) -> bool {
        self == Self::Connect
    }

    /// The goal's problem, on the graph that `source` has after its operations.
    pub fn pose(self, source: &Problem) -> Result<Problem, GoalError> {
        let scene = Scene::of(source)?;
        let (graph, keys) = scene.shown_graph();
        if !(2..=MAX_NODES).contains(&graph.nodes) || graph.edges.len() > MAX_EDGES {
            return Err(GoalError::Size);
        }
        if self == Self::BreakCycles && graph.directed && graph.nodes as usize > MAX_NODES_FOR_DIRECTED_CYCLES {
            return Err(GoalError::TooLargeToCheck);
        }
        let [u, v] = scene.asked_keys().map(|asked| keys.iter().position(|&key| key == asked).unwrap_or(0) as u32);
        let v = if v == u { (u + 1) % graph.nodes } else { v };
        let labels: Vec<String> = scene.frame(scene.step).present_nodes().map(|node| node.label.clone()).collect();
        // After a removal, the encoding alone would give each later node the label of the one before it.
        let needs_names = source.names.is_some() || !source.encoding.has_labels(&labels);
        let problem = Problem {
            graph: GraphSpec { weights: None, ..graph },
            encoding: source.encoding,
            operations: Vec::new(),
            question: Question::EdgeExistence { u, v },
            names: needs_names.then_some(labels),
        };
        if self.is_reached(&graph_of(&problem), ends_of(&problem)) {
            return Err(GoalError::AlreadyReached);
        }
        Ok(problem)
    }

    pub(super) fn is_reached(self, graph: &Graph, [from, to]: [NodeId; 2]) -> bool {
        match self {
            Self::Disconnect => graph.strong_components().len() > 1,
            Self::Connect => graph.strong_components().len() == 1,
            Self::BreakCycles => graph.edges_on_cycles().is_empty(),
            Self::CutPaths => graph.shortest_path(from, to).is_err(),
        }
    }

    /// What holds once the goal is reached. It completes "… so that".
    fn condition(self, problem: &Problem) -> String {
        let [from, to] = ends_of(problem).map(|end| problem.label(end.0));
        let condition = match self {
            Self::Disconnect => "some node can no longer reach some other node".to_owned(),
            Self::Connect => "every node can reach every other node".to_owned(),
            Self::BreakCycles => "no cycle is left".to_owned(),
            Self::CutPaths => format!("no path leads from {from} to {to}"),
        };
        if problem.graph.directed { format!("{condition}, going only the way that the edges point") } else { condition }
    }

    /// The task, as a student reads it.
    pub fn text(self, problem: &Problem) -> String {
        let verb = if self.adds_edges() { "Add" } else { "Remove" };
        format!("{verb} as few edges as possible so that {}.", self.condition(problem))
    }

    /// The task as a question whose answer is the length of [`Self::solution`], for a platform that marks only numbers.
    pub fn count_question(self, problem: &Problem) -> String {
        let verb = if self.adds_edges() { "added" } else { "removed" };
        format!("How many edges, at the least, must be {verb} so that {}?", self.condition(problem))
    }

    /// One of the smallest sets of edges that reach the goal.
    pub fn solution(self, problem: &Problem) -> Vec<[u32; 2]> {
        let graph = graph_of(problem);
        let [from, to] = ends_of(problem);
        let edges = match self {
            Self::Disconnect => fewest_edges::to_disconnect(&graph).unwrap_or_default(),
            Self::Connect => fewest_edges::to_connect(&graph),
            Self::BreakCycles => fewest_edges::to_break_cycles(&graph).unwrap_or_default(),
            Self::CutPaths => fewest_edges::to_separate(&graph, from, to),
        };
        edges.into_iter().map(|edge| edge.map(|end| end.0)).collect()
    }
}
