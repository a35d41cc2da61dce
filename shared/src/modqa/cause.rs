//! Explains a wrong answer by a slip that would reproduce it exactly.

use serde::{Deserialize, Serialize};

use super::encoding::Encoding;
use super::problem::{Problem, Trace};
use super::question::{Answer, Question};
use super::read::ReadValue;
use crate::graph::{Edit, EditError, NumberedGraph, Numbering};

/// Bounds the search on very large problems, in nodes and edges copied and edits replayed.
const MAX_WORK: usize = 20_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Cause {
    DidNotRenumber,
    CountedFromOne,
    /// Steps count from 1.
    SkippedStep {
        step: usize,
    },
    RemovedAnotherNode {
        step: usize,
        node: u32,
    },
}

impl Cause {
    pub fn name(self) -> &'static str {
        match self {
            Self::DidNotRenumber => "did_not_renumber",
            Self::CountedFromOne => "counted_from_one",
            Self::SkippedStep { .. } => "skipped_step",
            Self::RemovedAnotherNode { .. } => "removed_another_node",
        }
    }
}

/// The slip after which the graph and the question would give an answer that `reproduces` accepts.
///
/// A whole graph or list is unlikely to match by chance, so the first slip that fits is named. A number often does,
/// so it is explained only if a single slip fits; "yes" and "no" never are.
pub(super) fn find(
    problem: &Problem,
    trace: &Trace,
    reproduces: impl Fn(&NumberedGraph, &Answer) -> bool,
) -> Option<Cause> {
    let mut fitting = fitting_slips(problem, trace, reproduces);
    match trace.answer {
        Answer::YesNo(_) | Answer::NoPath => None,
        Answer::Count(_) | Answer::Decimal(_) => {
            let first = fitting.next()?;
            fitting.next().is_none().then_some(first)
        }
        Answer::Nodes(_) | Answer::Graph { .. } => fitting.next(),
    }
}

/// Every slip that would give the wrong answer that was read, starting with the grader's own `cause`.
pub(crate) fn possible_causes(problem: &Problem, trace: &Trace, read: &ReadValue, cause: Option<Cause>) -> Vec<Cause> {
    // Only a number can fit slips and yet have no cause.
    if cause.is_none() && !matches!(trace.answer, Answer::Count(_)) {
        return Vec::new();
    }
    let reproduces = |state: &NumberedGraph, answer: &Answer| match read {
        ReadValue::Matrix(rows) => rows.len() == state.graph().node_count() && *rows == state.matrix(),
        ReadValue::Answer(read) => read == answer,
    };
    let others = fitting_slips(problem, trace, reproduces).filter(|&slip| Some(slip) != cause);
    cause.into_iter().chain(others).collect()
}

fn fitting_slips(
    problem: &Problem,
    trace: &Trace,
    reproduces: impl Fn(&NumberedGraph, &Answer) -> bool,
) -> impl Iterator<Item = Cause> {
    let work_per_slip = trace.start.graph().node_count().pow(2) + problem.operations.len() + 1;
    let fits =
        move |&slip: &Cause| replay(problem, trace, slip).is_some_and(|(state, answer)| reproduces(&state, &answer));
    slips(problem).take(MAX_WORK / work_per_slip).filter(fits)
}

fn slips(problem: &Problem) -> impl Iterator<Item = Cause> {
    let of_numbering: &[Cause] = match problem.encoding {
        Encoding::AdjacencyMatrix => &[Cause::DidNotRenumber, Cause::CountedFromOne],
        _ => &[],
    };
    let steps = (1..).zip(&problem.operations);
    let skips = steps.clone().map(|(step, _)| Cause::SkippedStep { step });
    let other_removals = steps
        .filter(|(_, edit)| matches!(edit, Edit::RemoveNode { .. }))
        .flat_map(|(step, _)| (0..problem.nodes_ever()).map(move |node| Cause::RemovedAnotherNode { step, node }));
    of_numbering.iter().copied().chain(skips).chain(other_removals)
}

/// The graph and the answer that someone who made the slip would end with.
fn replay(problem: &Problem, trace: &Trace, slip: Cause) -> Option<(NumberedGraph, Answer)> {
    let numbering = if slip == Cause::DidNotRenumber { Numbering::Stable } else { problem.encoding.numbering() };
    let shift = if slip == Cause::CountedFromOne { 1 } else { 0 };
    let mut state = NumberedGraph::new(trace.start.graph().clone(), numbering);
    for (step, &edit) in (1..).zip(&problem.operations) {
        let edit = match slip {
            Cause::SkippedStep { step: skipped } if skipped == step => continue,
            Cause::RemovedAnotherNode { step: changed, node } if changed == step => Edit::RemoveNode { node },
            _ => edit.map_numbers(|number| number.checked_sub(shift))?,
        };
        // Setting a cell that is already set goes unnoticed, but a node that is not there would not.
        if let Err(EditError::NoSuchNode(_)) = state.apply(edit) {
            return None;
        }
    }
    let answer = match problem.question.map_numbers(|number| number.checked_sub(shift))? {
        Question::ConnectedNodes { node } => {
            Answer::Nodes(state.neighbours(node).ok()?.into_iter().map(|number| number + shift).collect())
        }
        question => question.answer(&state).ok()?,
    };
    Some((state, answer))
}

/// The true neighbours under the numbers that they had at the start: the right row, read without renumbering.
pub(super) fn neighbours_by_old_numbers(problem: &Problem, trace: &Trace) -> Option<Answer> {
    let Question::ConnectedNodes { node } = problem.question else { return None };
    let neighbours = trace.end.graph().neighbours(trace.end.id(node).ok()?);
    Some(Answer::Nodes(neighbours.into_iter().map(|id| id.0).collect()))
}
