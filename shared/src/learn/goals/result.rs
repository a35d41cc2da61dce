//! Checks an answer to a goal. Any set of edges that reaches it and is as small as possible is right.

use super::answer::read_edges;
use super::goal::{Goal, ends_of};
use crate::graph::{Graph, NodeId};
use crate::learn::feedback::{Finding, Mistake};
use crate::modqa::Problem;
use crate::wording::counted;

#[derive(Clone, Debug, PartialEq)]
pub enum GoalResult {
    Unanswered,
    /// With a sentence that says what stands in the way.
    NotReached(String),
    TooManyEdges {
        used: usize,
        fewest: usize,
    },
    Fewest(usize),
}

impl GoalResult {
    pub fn is_right(&self) -> bool {
        matches!(self, Self::Fewest(_))
    }

    /// For a teacher. `None` for a right answer.
    pub(in crate::learn) fn finding(&self) -> Option<Finding> {
        let (mistake, sentence) = match self {
            Self::Unanswered => (Mistake::NoAnswer, self.sentence()),
            Self::NotReached(_) => (Mistake::GoalNotReached, self.sentence()),
            Self::TooManyEdges { fewest, .. } => {
                (Mistake::TooManyEdges, format!("{} The fewest is {fewest}.", self.sentence()))
            }
            Self::Fewest(_) => return None,
        };
        Some(Finding { mistake, sentence, slips: Vec::new() })
    }

    /// It does not give the fewest number away, since a student may still be trying.
    pub fn sentence(&self) -> String {
        match self {
            Self::Unanswered => "No edge has been changed.".to_owned(),
            Self::NotReached(obstacle) => format!("The goal is not reached. {obstacle}"),
            Self::TooManyEdges { used, .. } => {
                format!("The goal is reached with {}, but it can be done with fewer.", counted(*used, "edge"))
            }
            Self::Fewest(count) => {
                format!("The goal is reached with {}, and it cannot be done with fewer.", counted(*count, "edge"))
            }
        }
    }
}

impl Goal {
    /// `answer` is in the form of [`super::write_edges`].
    pub fn check(self, problem: &Problem, answer: &str) -> GoalResult {
        let scene = read_edges(answer).and_then(|edges| self.scene(problem, &edges).ok());
        let Some(scene) = scene else {
            return GoalResult::NotReached("The answer has edges that do not fit this graph.".to_owned());
        };
        let used = scene.changes.len();
        if used == 0 {
            return GoalResult::Unanswered;
        }
        let graph = scene.shown_graph().0.build().unwrap_or_default();
        if !self.is_reached(&graph, ends_of(problem)) {
            return GoalResult::NotReached(self.obstacle(problem, &graph).unwrap_or_default());
        }
        let fewest = self.solution(problem).len();
        if used > fewest { GoalResult::TooManyEdges { used, fewest } } else { GoalResult::Fewest(used) }
    }

    fn obstacle(self, problem: &Problem, graph: &Graph) -> Option<String> {
        let link = graph.kind().edge_sign();
        let walk = |nodes: &[NodeId]| nodes.iter().map(|node| problem.label(node.0)).collect::<Vec<_>>().join(link);
        Some(match self {
            Self::Disconnect => "Every node can still reach every other node.".to_owned(),
            Self::Connect => {
                let components = graph.strong_components();
                let (a, b) = (components.first()?[0], components.get(1)?[0]);
                let [from, to] = if graph.shortest_path(a, b).is_err() { [a, b] } else { [b, a] };
                format!("No path leads from {} to {}.", problem.label(from.0), problem.label(to.0))
            }
            Self::BreakCycles => {
                let mut cycle = graph.find_cycle()?;
                cycle.push(cycle[0]);
                format!("The cycle {} is left.", walk(&cycle))
            }
            Self::CutPaths => {
                let [from, to] = ends_of(problem);
                format!("The path {} is left.", walk(&graph.shortest_path(from, to).ok()?.nodes))
            }
        })
    }

    /// For an answer key.
    pub fn worked_answer(self, problem: &Problem) -> String {
        let edges = self.solution(problem);
        let verb = if self.adds_edges() { "add" } else { "remove" };
        let count = counted(edges.len(), "edge");
        format!("It takes {count}. One way is to {verb} {}.", Self::edges_text(problem, &edges))
    }
}
