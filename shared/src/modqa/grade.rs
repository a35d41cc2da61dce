//! From a response to a verdict.

use super::cause;
use super::error_class::{classify, is_asymmetric, wrong_cells};
use super::problem::{Problem, Trace};
use super::problem_error::ProblemError;
use super::question::{Answer, Question};
use super::read::{self, Printed, Read, ReadValue, Unreadable};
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
    /// Whether it is what this graph and its answer would give.
    fn matches(&self, state: &NumberedGraph, answer: &Answer) -> bool {
        match self {
            Self::Graph(graph) => shows(graph, state),
            Self::Stated(read) => {
                read.unknown_names.is_empty() && matches!(&read.value, ReadValue::Answer(value) if value == answer)
            }
        }
    }

    fn into_read(self) -> Read {
        match self {
            Self::Graph(graph) => graph.read.clone(),
            Self::Stated(read) => read,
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
                let is_start = |graph: &Printed| shows(graph, &trace.start);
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
        verdict.first_bad_step = self.first_bad_step(&printed);
        if let Given::Graph(graph) = given
            && graph.headings.iter().enumerate().any(|(row, heading)| *heading != row.to_string())
        {
            verdict.headings = graph.headings.clone();
        }
        verdict.read = Some(given.into_read());
        verdict
    }

    fn wrong_verdict(&self, given: &Given) -> Verdict {
        let Self { problem, trace, .. } = *self;
        let mut verdict = Verdict::of(Outcome::Wrong);
        verdict.cause = cause::find(problem, trace, |state, answer| given.matches(state, answer));
        if let Given::Graph(graph) = given {
            verdict.one_sided_edges = graph.one_sided_edges.clone();
            verdict.asymmetric = !graph.one_sided_edges.is_empty();
        }
        if let Given::Graph(graph) = given
            && let Some(matrix) = graph.read.value.as_matrix()
        {
            verdict.wrong_cells = wrong_cells(matrix, &trace.end.matrix());
            verdict.asymmetric = is_asymmetric(matrix);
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

    fn first_bad_step(&self, printed: &[Printed]) -> Option<usize> {
        let step_count = self.problem.operations.len();
        let steps = self.without_input(printed);
        let mut state = self.trace.start.clone();
        for (step, &edit) in (1..).zip(&self.problem.operations) {
            state.apply(edit).ok()?;
            // With a graph for each step their order is enough, and labels such as "of operation 1" mislead.
            let graph = if steps.len() >= step_count {
                steps.get(step - 1)
            } else {
                steps.iter().find(|graph| graph.lead_in.step == Some(step))
            };
            let Some(graph) = graph else { continue };
            let is_only_the_answer = step_count == 1 && steps.len() == 1 && graph.lead_in.step.is_none();
            if !is_only_the_answer && !graph.is_abbreviated && !shows(graph, &state) {
                return Some(step);
            }
        }
        None
    }

    /// Drops a first graph that only repeats the input.
    fn without_input<'p>(&self, printed: &'p [Printed]) -> &'p [Printed] {
        let Some((first, rest)) = printed.split_first() else { return printed };
        let has_one_too_many = printed.len() > self.problem.operations.len();
        let is_input = first.lead_in.is_input
            || has_one_too_many && shows(first, &self.trace.start) && first.lead_in.step != Some(1);
        if is_input { rest } else { printed }
    }
}

/// Whether the printed graph is this one. One that lists no nodes is compared on its edges.
fn shows(printed: &Printed, state: &NumberedGraph) -> bool {
    match &printed.read.value {
        ReadValue::Matrix(rows) => rows.len() == state.graph().node_count() && *rows == state.matrix(),
        ReadValue::Answer(Answer::Graph { nodes, edges, .. }) => {
            let has_right_nodes = if printed.lists_nodes {
                *nodes == state.numbers()
            } else {
                nodes.iter().all(|&node| state.id(node).is_ok())
            };
            let is_sound = printed.read.unknown_names.is_empty() && printed.one_sided_edges.is_empty();
            has_right_nodes && is_sound && *edges == state.edges()
        }
        ReadValue::Answer(_) => false,
    }
}
