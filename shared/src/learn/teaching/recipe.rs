//! Draws a random exercise. A link holds only the recipe and a seed, so what they draw must never change.

use std::iter::repeat_n;

use serde::{Deserialize, Serialize};

use super::asking::{any_question, asks_for_indirect_path, operations_change_answer, telling_question};
use super::recipe_choices::{NodeNames, Operations};
use crate::graph::generate::{erdos_renyi, random_edit, with_kind};
use crate::graph::{GraphKind, NumberedGraph};
use crate::learn::goals::{Goal, GoalError};
use crate::modqa::{Encoding, GraphSpec, Problem, Question, QuestionKind};
use crate::random::Stream;
use crate::wording::spaced;

const USUAL_DENSITY: f64 = 0.4;
/// Arrows and weights are hard to read in a drawing with more edges for each node.
const READABLE_DEGREE: f64 = 2.8;
const USUAL_TRIES: usize = 30;
const PATH_TRIES: usize = 20;
/// The empty and the complete graph come last: one of them takes any sequence of edits that some graph takes.
const FALLBACK_DENSITIES: [f64; 4] = [0.2, 0.7, 0.0, 1.0];

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Recipe {
    pub nodes: u32,
    pub modification: Operations,
    pub k: usize,
    pub encoding: Encoding,
    pub question: QuestionKind,
    #[serde(default, skip_serializing_if = "is_default")]
    pub directed: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub weighted: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub names: NodeNames,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl Default for Recipe {
    fn default() -> Self {
        Self {
            nodes: 5,
            modification: Operations::AddEdge,
            k: 2,
            encoding: Encoding::AdjacencyMatrix,
            question: QuestionKind::PrintGraph,
            directed: false,
            weighted: false,
            names: NodeNames::Usual,
        }
    }
}

impl Recipe {
    pub const MAX_NODES: u32 = 20;
    pub const MAX_K: usize = 10;

    pub fn kind(self) -> GraphKind {
        GraphKind { directed: self.directed, weighted: self.weighted }
    }

    /// Any operation or question that needs another kind of graph, and that kind.
    pub(super) fn unsuited_choice(self) -> Option<(String, &'static str)> {
        let needed = |is_about_weights| if is_about_weights { "weighted" } else { "directed" };
        let can_edit = self.modification.edit_kinds().iter().any(|edit| edit.suits(self.kind()));
        if self.k > 0 && !can_edit {
            return Some((spaced(self.modification), needed(self.modification == Operations::SetWeight)));
        }
        let can_ask = self.question.suits(self.kind());
        let title = self.question.title(self.kind());
        (!can_ask).then(|| (title.to_owned(), needed(self.question == QuestionKind::EdgeWeight)))
    }

    /// Whether it keeps to the paper's graphs, edits and questions. Released links fix how those are drawn.
    fn is_the_papers(self) -> bool {
        self.kind() == GraphKind::default()
            && self.modification.is_the_papers()
            && QuestionKind::PAPER.contains(&self.question)
    }

    /// `None` if no graph of that size can take the operations and the question.
    pub(super) fn draw(self, stream: &mut Stream) -> Option<Problem> {
        let mut problem = self.draw_any(stream)?;
        for _ in 1..PATH_TRIES {
            if !self.has_trivial_path(&problem) {
                break;
            }
            let Some(another) = self.draw_any(stream) else { break };
            problem = another;
        }
        Some(problem)
    }

    /// A variant would be easier than the others if its path were one edge, or could be found without the operations.
    fn has_trivial_path(self, problem: &Problem) -> bool {
        if self.question != QuestionKind::ShortestPath {
            return false;
        }
        let Ok(trace) = problem.solve() else { return false };
        let can_change_paths = self.k > 0 && self.modification != Operations::AddNode;
        let ignores_operations =
            can_change_paths && !operations_change_answer(problem.question, &trace.start, &trace.end);
        ignores_operations || !asks_for_indirect_path(problem.question, &trace.end)
    }

    fn draw_any(self, stream: &mut Stream) -> Option<Problem> {
        if !(2..=Self::MAX_NODES).contains(&self.nodes) || self.k > Self::MAX_K {
            return None;
        }
        let readable_density = (READABLE_DEGREE / f64::from(self.nodes - 1)).min(0.5);
        let density = if self.is_the_papers() { USUAL_DENSITY } else { readable_density };
        let usual = repeat_n((density, false), USUAL_TRIES);
        let mut tries = usual.chain(FALLBACK_DENSITIES.map(|density| (density, true)));
        tries.find_map(|(density, may_be_trivial)| self.draw_at(density, may_be_trivial, stream))
    }

    /// A goal has no use for the recipe's weights, operations, encoding and question.
    pub(super) fn draw_for(self, goal: Goal, stream: &mut Stream) -> Result<Problem, GoalError> {
        if !(2..=Self::MAX_NODES).contains(&self.nodes) {
            return Err(GoalError::Size);
        }
        let (graph, [u, v]) = goal.random_graph(self.nodes, self.directed, stream).ok_or(GoalError::TooFewNodes)?;
        goal.pose(&Problem {
            graph: GraphSpec::of(&graph),
            encoding: Encoding::AdjacencyMatrix,
            operations: Vec::new(),
            question: Question::EdgeExistence { u: u.0, v: v.0 },
            names: self.names.list(self.nodes),
        })
    }

    fn draw_at(self, density: f64, may_be_trivial: bool, stream: &mut Stream) -> Option<Problem> {
        let plain = erdos_renyi(self.nodes, density, stream);
        let graph = with_kind(&plain, self.kind(), stream);
        let spec = GraphSpec::of(&graph);
        let start = NumberedGraph::new(graph, self.encoding.numbering());
        let mut end = start.clone();
        let mut operations = Vec::new();
        for _ in 0..self.k {
            let edit = random_edit(&end, self.modification.edit_kinds(), stream)?;
            end.apply(edit).ok()?;
            operations.push(edit);
        }
        let has_few_edges = spec.edges.len() * 2 < self.nodes as usize;
        let edits_cancel_out = self.k > 0 && end.numbers() == start.numbers() && end.matrix() == start.matrix();
        if !may_be_trivial && (has_few_edges || edits_cancel_out) {
            return None;
        }
        let question = if self.is_the_papers() {
            any_question(self.question, &end, stream)?
        } else {
            telling_question(self.question, &start, &end, stream)?
        };
        let names = self.names.list(end.graph().ids_issued());
        Some(Problem { graph: spec, encoding: self.encoding, operations, question, names })
    }
}
