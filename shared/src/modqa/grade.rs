//! From a response to a verdict.

use super::cause;
use super::error_class::{classify, is_asymmetric, wrong_cells};
use super::problem::{Problem, Trace};
use super::problem_error::ProblemError;
use super::question::{Answer, Question};
use super::read::{self, Printed, Read, ReadValue, Unreadable};
use super::steps::first_bad_step;
use super::verdict::{Outcome, Response, Verdict};
use crate::chat::{FinishReason, without_reasoning};
use crate::graph::{NodeId, NumberedGraph};

/// Finds the answer in a response, and says whether it is right and, if not, what went wrong.
///
/// It fails only if the problem itself is impossible.
///
/// ```
/// use graphmoot_core::graph::Edit;
/// use graphmoot_core::modqa::{Cause, Encoding, GraphSpec, Outcome, Problem, Question, Response, grade};
///
/// let problem = Problem {
///     graph: GraphSpec::plain(3, vec![[0, 1]]),
///     encoding: Encoding::Incident,
///     operations: vec![Edit::add_edge(1, 2)],
///     question: Question::NodeDegree { node: 1 },
///     names: None,
/// };
/// let right = grade(&problem, &Response::of("Node 1 is joined to nodes 0 and 2, so its degree is two."))?;
/// assert_eq!(right.outcome, Outcome::Correct);
///
/// let wrong = grade(&problem, &Response::of("The degree of node 1 is 1."))?;
/// assert_eq!(wrong.outcome, Outcome::Wrong);
/// assert_eq!(wrong.cause, Some(Cause::SkippedStep { step: 1 }));
/// # Ok::<(), graphmoot_core::modqa::ProblemError>(())
/// ```
pub fn grade(problem: &Problem, response: &Response) -> Result<Verdict, ProblemError> {
    let trace = problem.solve()?;
    if let Some(outcome) = failure(response) {
        return Ok(Verdict::of(outcome));
    }
    Ok(match without_reasoning(&response.text) {
        // It ends inside its reasoning.
        None => Verdict::of(Outcome::Truncated),
        Some(visible) if visible.trim().is_empty() => Verdict::of(Outcome::Empty),
        Some(visible) => verdict_on(problem, &trace, &read::with_lists_folded(&visible)),
    })
}

/// What the service says went wrong, if anything.
fn failure(response: &Response) -> Option<Outcome> {
    if response.error.is_some() {
        return Some(Outcome::ServiceError);
    }
    match response.finish_reason? {
        FinishReason::Refusal | FinishReason::ContentFilter => Some(Outcome::Refused),
        FinishReason::Length => Some(Outcome::Truncated),
        _ => None,
    }
}

/// A model may answer and then pose a further problem of its own, and then the earlier answer counts. If there is no
/// answer before it, the further problem is only the given one in other words.
fn verdict_on(problem: &Problem, trace: &Trace, text: &str) -> Verdict {
    if let Some(text) = read::before_further_problem(problem, &trace.start, text) {
        let earlier = Grader { problem, trace, text }.verdict();
        if !matches!(earlier.why_unreadable, Some(Unreadable::NoAnswer | Unreadable::Abbreviated)) {
            return earlier;
        }
    }
    Grader { problem, trace, text }.verdict()
}

/// What a response gives as its answer.
enum Given<'a> {
    Graph(&'a Printed),
    Stated(Read),
}

impl Given<'_> {
    fn value(&self) -> &ReadValue {
        match self {
            Self::Graph(graph) => &graph.read.value,
            Self::Stated(read) => &read.value,
        }
    }

    /// Whether it is what this graph and its answer would give.
    fn matches(&self, state: &NumberedGraph, answer: &Answer) -> bool {
        match self {
            Self::Graph(graph) => graph.shows(state),
            Self::Stated(read) => {
                read.unknown_names.is_empty() && matches!(&read.value, ReadValue::Answer(value) if value == answer)
            }
        }
    }
}

struct Grader<'a> {
    problem: &'a Problem,
    trace: &'a Trace,
    text: &'a str,
}

impl Grader<'_> {
    fn verdict(&self) -> Verdict {
        let Self { problem, trace, text } = *self;
        let printed = read::printed_graphs(problem, text);
        let given = match problem.question {
            Question::PrintGraph => {
                let is_start = |graph: &Printed| graph.shows(&trace.start);
                read::final_graph(&printed, problem.operations.len(), is_start).map(Given::Graph)
            }
            _ => read::stated_answer(problem, &trace.end.numbers(), text).map(Given::Stated),
        };
        let given = match given {
            Ok(given) => given,
            Err(why) => return Verdict { why_unreadable: Some(why), ..Verdict::of(Outcome::Unreadable) },
        };
        let mut verdict = if !given.matches(&trace.end, &trace.answer) {
            self.wrong_verdict(&given)
        } else if self.omits_an_isolated_node(&given) {
            Verdict::of(Outcome::Wrong)
        } else {
            Verdict::of(Outcome::Correct)
        };
        verdict.first_bad_step = first_bad_step(problem, trace, &printed);
        if let Given::Graph(graph) = given
            && graph.headings.iter().enumerate().any(|(row, heading)| *heading != row.to_string())
        {
            verdict.headings = graph.headings.clone();
        }
        verdict.read = Some(self.read_of(given));
        verdict
    }

    fn read_of(&self, given: Given) -> Read {
        let graph = match given {
            Given::Graph(graph) => graph,
            Given::Stated(read) => return read,
        };
        let mut read = graph.read.clone();
        read.unknown_names.extend(graph.rows_not_in(&self.trace.end).map(|node| self.problem.label(node.0)));
        read
    }

    fn wrong_verdict(&self, given: &Given) -> Verdict {
        let Self { problem, trace, .. } = *self;
        let mut verdict = Verdict::of(Outcome::Wrong);
        verdict.cause = cause::find(problem, trace, given.value(), |state, answer| given.matches(state, answer));
        if let Given::Graph(graph) = given {
            verdict.one_sided_edges = graph.one_sided_edges.clone();
            verdict.asymmetric = graph.has_two_weights || !graph.one_sided_edges.is_empty();
        }
        if let Given::Graph(graph) = given
            && let Some(matrix) = graph.read.value.as_matrix()
        {
            verdict.wrong_cells = wrong_cells(matrix, &trace.end.matrix());
            verdict.asymmetric = !problem.kind().directed && is_asymmetric(matrix);
            verdict.error_class = Some(classify(matrix, &verdict.wrong_cells, &problem.operations, trace));
        }
        verdict
    }

    /// A graph given by its edges alone has to mention, somewhere, each node that the edits added or left without edges.
    fn omits_an_isolated_node(&self, given: &Given) -> bool {
        if !matches!(given, Given::Graph(graph) if !graph.lists_nodes) {
            return false;
        }
        let start = self.trace.start.graph();
        let end = self.trace.end.graph();
        let mentioned = read::mentioned_nodes(self.problem, self.text);
        let was_isolated = |node: NodeId| start.has_node(node) && start.degree(node) == 0;
        let is_newly_isolated = |&node: &NodeId| end.degree(node) == 0 && !was_isolated(node);
        end.nodes().into_iter().filter(is_newly_isolated).any(|node| !mentioned.contains(&node.0))
    }
}
