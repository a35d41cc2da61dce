//! From a response to a verdict.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::read::{self, Printed};
use super::{Answer, Cause, ErrorClass, Problem, ProblemError, Question, Read, ReadValue, Trace, cause, error_class};
use crate::chat::{FinishReason, without_reasoning};
use crate::graph::{Matrix, NumberedGraph};

/// Raise this whenever a change could alter a verdict.
pub const GRADER_VERSION: u32 = 2;

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    strum::Display,
    strum::IntoStaticStr,
    strum::VariantArray,
)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Outcome {
    Correct,
    Wrong,
    Unreadable,
    Truncated,
    Empty,
    Refused,
    ServiceError,
}

impl Outcome {
    pub fn meaning(self) -> &'static str {
        match self {
            Self::Correct => "The answer is right.",
            Self::Wrong => "An answer was found, and it is not the right one.",
            Self::Unreadable => "No answer was found, or it is abbreviated.",
            Self::Truncated => "The response was cut off before it ended.",
            Self::Empty => "The response is empty.",
            Self::Refused => "The model or its provider refused to answer.",
            Self::ServiceError => "The request failed, so there is no response to grade.",
        }
    }
}

/// What came back for one item.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Response {
    #[serde(rename = "response")]
    pub text: String,
    pub finish_reason: Option<FinishReason>,
    pub error: Option<String>,
}

impl Response {
    pub fn of(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    /// Reads `response`, `finish_reason` and `error` from a line, in the forms that services and scripts write them.
    pub fn from_line(line: &Value) -> Result<Self, String> {
        let error = match &line["error"] {
            Value::Null | Value::Bool(false) => None,
            Value::String(message) => Some(message.clone()).filter(|message| !message.is_empty()),
            other => Some(other["message"].as_str().map_or_else(|| other.to_string(), str::to_owned)),
        };
        let finish_reason = line["finish_reason"].as_str().map(FinishReason::from_service);
        let text = match line.get("response") {
            Some(Value::String(text)) => text.clone(),
            Some(Value::Null) => String::new(),
            None if error.is_some() || finish_reason.is_some() => String::new(),
            None => return Err("missing field `response`".to_owned()),
            Some(_) => return Err("`response` must be a string".to_owned()),
        };
        Ok(Self { text, finish_reason, error })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct WrongCell {
    pub row: usize,
    pub column: usize,
    pub read: u32,
    pub expected: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Verdict {
    pub outcome: Outcome,
    pub error_class: Option<ErrorClass>,
    pub read: Option<Read>,
    /// Of the cells that both the matrix read and the true one have.
    pub wrong_cells: Vec<WrongCell>,
    pub asymmetric: bool,
    pub cause: Option<Cause>,
    /// Where the response prints the graph after each operation: the first of those that is wrong, counting from 1.
    pub first_bad_step: Option<usize>,
    pub grader_version: u32,
}

impl Verdict {
    fn of(outcome: Outcome) -> Self {
        Self {
            outcome,
            error_class: None,
            read: None,
            wrong_cells: Vec::new(),
            asymmetric: false,
            cause: None,
            first_bad_step: None,
            grader_version: GRADER_VERSION,
        }
    }
}

/// One line of JSON Lines as an object, or why it is none.
pub fn parse_line(line: &str) -> Result<Value, String> {
    let line: Value = serde_json::from_str(line).map_err(|error| {
        format!(
            "not valid JSON at column {}: {}",
            error.column(),
            error.to_string().split(" at line").next().unwrap_or("")
        )
    })?;
    if line.is_object() { Ok(line) } else { Err("not a JSON object".to_owned()) }
}

/// Grades one line of JSON: an item with its `response`. Returns the line's `id` with the verdict.
pub fn grade_line(line: &str) -> Result<(Value, Verdict), String> {
    let mut line = parse_line(line)?;
    let verdict =
        grade(&Problem::from_line(&line)?, &Response::from_line(&line)?).map_err(|error| error.to_string())?;
    Ok((line["id"].take(), verdict))
}

pub fn grade(problem: &Problem, response: &Response) -> Result<Verdict, ProblemError> {
    let trace = problem.solve()?;
    let outcome = match (response.finish_reason, without_reasoning(&response.text)) {
        _ if response.error.is_some() => Outcome::ServiceError,
        (Some(FinishReason::Refusal | FinishReason::ContentFilter), _) => Outcome::Refused,
        (Some(FinishReason::Length), _) | (_, None) => Outcome::Truncated,
        (_, Some(visible)) if visible.trim().is_empty() => Outcome::Empty,
        (_, Some(visible)) => return Ok(verdict_on(problem, &trace, &visible)),
    };
    Ok(Verdict::of(outcome))
}

/// An answer that comes before a further problem is the one that counts. Without one there, what looks like a further
/// problem is the given one in other words.
fn verdict_on(problem: &Problem, trace: &Trace, text: &str) -> Verdict {
    let verdict = |text| Grader { problem, trace, text }.verdict();
    let earlier = read::before_further_problem(problem, &trace.start, text).map(verdict);
    earlier.filter(|earlier| earlier.outcome != Outcome::Unreadable).unwrap_or_else(|| verdict(text))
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
        let final_graph = read::final_graph(&printed, problem.operations.len());
        let found = match problem.question {
            Question::PrintGraph => final_graph.map(|graph| graph.read.clone()),
            _ => read::stated_answer(problem, text),
        };
        let Some(found) = found else { return Verdict::of(Outcome::Unreadable) };
        let reproduces = |state: &NumberedGraph, answer: &Answer| match (problem.question, final_graph) {
            (Question::PrintGraph, Some(graph)) => shows(graph, state),
            _ => found.unknown_names.is_empty() && matches!(&found.value, ReadValue::Answer(value) if value == answer),
        };
        let forgets_a_node = problem.question == Question::PrintGraph
            && final_graph.is_some_and(|graph| !graph.lists_nodes && self.leaves_a_lone_node_unsaid());
        let mut verdict = Verdict { first_bad_step: self.first_bad_step(&printed), ..Verdict::of(Outcome::Correct) };
        if !reproduces(&trace.end, &trace.answer) {
            verdict.outcome = Outcome::Wrong;
            let old_numbers = cause::neighbours_by_old_numbers(problem, trace);
            verdict.cause = match old_numbers.filter(|answer| reproduces(&trace.end, answer)) {
                Some(_) => Some(Cause::DidNotRenumber),
                None => cause::find(problem, trace, reproduces),
            };
            if let Some(matrix) = found.value.as_matrix() {
                verdict.wrong_cells = wrong_cells(matrix, &trace.end.matrix());
                verdict.asymmetric = is_asymmetric(matrix);
                verdict.error_class =
                    Some(error_class::classify(matrix, &verdict.wrong_cells, &problem.operations, trace));
            }
        } else if forgets_a_node {
            verdict.outcome = Outcome::Wrong;
        }
        Verdict { read: Some(found), ..verdict }
    }

    /// Whether a node that the edits added or left without edges is mentioned nowhere.
    fn leaves_a_lone_node_unsaid(&self) -> bool {
        let start = self.trace.start.graph();
        let end = self.trace.end.graph();
        let mentioned = read::mentioned_nodes(self.problem, self.text);
        let is_newly_alone = |&node: &_| end.degree(node) == 0 && (!start.has_node(node) || start.degree(node) > 0);
        end.nodes().into_iter().filter(is_newly_alone).any(|node| !mentioned.contains(&node.0))
    }

    fn first_bad_step(&self, printed: &[Printed]) -> Option<usize> {
        let step_count = self.problem.operations.len();
        let is_echo = |graph: &Printed| {
            graph.lead_in.is_input
                || printed.len() > step_count && shows(graph, &self.trace.start) && graph.lead_in.step != Some(1)
        };
        let steps = if printed.first().is_some_and(is_echo) { &printed[1..] } else { printed };
        let mut state = self.trace.start.clone();
        (1..).zip(&self.problem.operations).find_map(|(step, &edit)| {
            state.apply(edit).ok()?;
            // With a graph for each step their order is enough, and labels such as "of operation 1" mislead.
            let graph = if steps.len() >= step_count {
                &steps[step - 1]
            } else {
                steps.iter().find(|graph| graph.lead_in.step == Some(step))?
            };
            let is_a_step = step_count > 1 || graph.lead_in.step.is_some() || steps.len() > 1;
            (is_a_step && !graph.is_abbreviated && !shows(graph, &state)).then_some(step)
        })
    }
}

/// Whether the printed graph is this one. One that lists no nodes is compared on its edges.
fn shows(printed: &Printed, state: &NumberedGraph) -> bool {
    match &printed.read.value {
        ReadValue::Matrix(rows) => rows.len() == state.graph().node_count() && *rows == state.matrix(),
        ReadValue::Answer(Answer::Graph { nodes, edges }) => {
            let has_right_nodes = if printed.lists_nodes {
                *nodes == state.numbers()
            } else {
                nodes.iter().all(|&node| state.id(node).is_ok())
            };
            has_right_nodes && printed.read.unknown_names.is_empty() && *edges == state.edges()
        }
        ReadValue::Answer(_) => false,
    }
}

/// Of the cells that both have.
pub fn wrong_cells(read: &Matrix, truth: &Matrix) -> Vec<WrongCell> {
    let rows = read.iter().zip(truth).enumerate();
    rows.flat_map(|(row, (read, truth))| {
        let cells = read.iter().zip(truth).enumerate();
        cells.map(move |(column, (&read, &expected))| WrongCell { row, column, read, expected })
    })
    .filter(|cell| cell.read != cell.expected)
    .collect()
}

fn is_asymmetric(rows: &Matrix) -> bool {
    let mirror = |row: usize, column: usize| rows.get(column).and_then(|other| other.get(row));
    (rows.iter().enumerate()).any(|(row, cells)| {
        cells.iter().enumerate().any(|(column, cell)| mirror(row, column).is_some_and(|other| other != cell))
    })
}
