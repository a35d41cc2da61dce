//! A verdict as the particular mistakes behind it, in the same words for a learner and for a model.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::graph::{Edit, Matrix, NodeId};
use crate::modqa::{Answer, Cause, Outcome, Problem, Question, ReadValue, Trace, Verdict};
use crate::wording::{clipped, counted, listed};

/// More than this of one list, and nobody reads on.
const MOST_NAMED: usize = 4;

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
pub enum Mistake {
    NoAnswer,
    Unchanged,
    DidNotRenumber,
    CountedFromOne,
    SkippedStep,
    RemovedAnotherNode,
    NotSquare,
    WrongNodes,
    NextCell,
    OneSided,
    ConnectedNewNode,
    WrongEdges,
    CountedTwice,
    WrongAnswer,
}

impl Mistake {
    pub fn title(self) -> &'static str {
        match self {
            Self::NoAnswer => "Gave no readable answer",
            Self::Unchanged => "Left the graph unchanged",
            Self::DidNotRenumber => "Did not renumber",
            Self::CountedFromOne => "Counted from 1",
            Self::SkippedStep => "Skipped an operation",
            Self::RemovedAnotherNode => "Removed the wrong node",
            Self::NotSquare => "Matrix not square",
            Self::WrongNodes => "Missing or extra nodes",
            Self::NextCell => "Changed the cell next to the right one",
            Self::OneSided => "Changed only one of an edge's two cells",
            Self::ConnectedNewNode => "Gave a new node edges",
            Self::WrongEdges => "Missing or extra edges",
            Self::CountedTwice => "Counted each edge twice",
            Self::WrongAnswer => "Another wrong answer",
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    pub mistake: Mistake,
    pub sentence: String,
}

/// The most telling mistake first, and none for a right answer. `who` is "You" or "It".
pub fn diagnose(problem: &Problem, trace: &Trace, verdict: &Verdict, who: &str) -> Vec<Finding> {
    let case = Case { problem, trace, verdict, who };
    let found = match (verdict.outcome, &verdict.read) {
        (Outcome::Correct, _) => Vec::new(),
        (Outcome::Wrong, Some(read)) => match &read.value {
            ReadValue::Matrix(rows) => case.of_matrix(rows),
            ReadValue::Answer(answer) => case.of_answer(answer, &read.unknown_names),
        },
        (outcome, _) => vec![(Mistake::NoAnswer, outcome.meaning().to_owned())],
    };
    found.into_iter().map(|(mistake, sentence)| Finding { mistake, sentence }).collect()
}

type Found = (Mistake, String);

struct Case<'a> {
    problem: &'a Problem,
    trace: &'a Trace,
    verdict: &'a Verdict,
    who: &'a str,
}

fn some_of(names: impl IntoIterator<Item = String>) -> Option<String> {
    let mut names: Vec<String> = names.into_iter().collect();
    if names.len() > MOST_NAMED + 1 {
        let rest = names.len() - MOST_NAMED;
        names.splice(MOST_NAMED.., [format!("{rest} more")]);
    }
    (!names.is_empty()).then(|| listed(&names))
}

impl Case<'_> {
    fn cause(&self) -> Option<Found> {
        // One number can fit a slip by chance.
        let who = if matches!(self.trace.answer, Answer::Count(_)) {
            format!("{} probably", self.who)
        } else {
            self.who.to_owned()
        };
        Some(match self.verdict.cause? {
            Cause::DidNotRenumber => (
                Mistake::DidNotRenumber,
                format!("{who} did not renumber. Once a node is removed, each later node's number is one less."),
            ),
            Cause::CountedFromOne => {
                (Mistake::CountedFromOne, format!("{who} counted from 1. The first row is node 0."))
            }
            Cause::SkippedStep { step } => (Mistake::SkippedStep, format!("{who} skipped operation {step}.")),
            Cause::RemovedAnotherNode { step, node } => (
                Mistake::RemovedAnotherNode,
                format!("{who} removed the wrong node in operation {step}: {}.", self.problem.label(node)),
            ),
        })
    }

    fn unchanged(&self) -> Found {
        (Mistake::Unchanged, format!("{} left the graph as it was at the start.", self.who))
    }

    fn of_matrix(&self, rows: &Matrix) -> Vec<Found> {
        let who = self.who;
        let size = self.trace.end.graph().node_count();
        if let Some(row) = rows.iter().position(|row| row.len() != rows.len()) {
            let height = counted(rows.len(), "row");
            let width = counted(rows[row].len(), "cell");
            let sentence =
                format!("The matrix has {height}, but row {row} has {width}. Each node has a row and a column.");
            return vec![(Mistake::NotSquare, sentence)];
        }
        if *rows == self.trace.start.matrix() {
            return vec![self.unchanged()];
        }
        if self.keeps_emptied_rows(rows) {
            let sentence = format!(
                "{who} did not renumber. A removed node's row and column are not set to 0: they go, and the later nodes move up."
            );
            return vec![(Mistake::DidNotRenumber, sentence)];
        }
        self.cause().map(|cause| vec![cause]).unwrap_or_else(|| {
            if rows.len() == size {
                self.of_cells(rows)
            } else {
                let read = counted(rows.len(), "row");
                let wanted = counted(size, "node");
                vec![(Mistake::WrongNodes, format!("The matrix has {read}, but the graph ends with {wanted}."))]
            }
        })
    }

    /// Whether the matrix still has a row for every node there ever was, with nothing in those of the removed ones.
    fn keeps_emptied_rows(&self, rows: &Matrix) -> bool {
        let end = self.trace.end.graph();
        let mut gone = (0..end.ids_issued()).filter(|&id| !end.has_node(NodeId(id))).peekable();
        let is_empty = |id: u32| rows[id as usize].iter().all(|&cell| cell == 0);
        rows.len() == end.ids_issued() as usize && gone.peek().is_some() && gone.all(is_empty)
    }

    /// The cells of the final matrix that edge operations name.
    fn named_cells(&self) -> BTreeSet<(usize, usize)> {
        let mut state = self.trace.start.clone();
        let ids = self.trace.end.graph().nodes();
        let mut cells = BTreeSet::new();
        for &edit in &self.problem.operations {
            let row = |number| ids.binary_search(&state.id(number).ok()?).ok();
            if let Edit::AddEdge { u, v } | Edit::RemoveEdge { u, v } = edit
                && let (Some(u), Some(v)) = (row(u), row(v))
            {
                cells.extend([(u, v), (v, u)]);
            }
            let _ = state.apply(edit);
        }
        cells
    }

    fn of_cells(&self, rows: &Matrix) -> Vec<Found> {
        let who = self.who;
        let named = self.named_cells();
        let ids = self.trace.end.graph().nodes();
        let wrong: BTreeSet<(usize, usize)> =
            self.verdict.wrong_cells.iter().map(|cell| (cell.row, cell.column)).collect();
        let is_new = |row: usize| !self.trace.start.graph().has_node(ids[row]);
        let mut found = Vec::new();
        let mut unexplained = Vec::new();
        // A mistake in both of an edge's cells is told once.
        for cell in self
            .verdict
            .wrong_cells
            .iter()
            .filter(|cell| cell.row <= cell.column || !wrong.contains(&(cell.column, cell.row)))
        {
            let row = cell.row;
            let column = cell.column;
            let is_named = named.contains(&(row, column));
            let beside =
                named.iter().filter(|other| !is_named && other.0.abs_diff(row).max(other.1.abs_diff(column)) == 1);
            let wanted =
                beside.min_by_key(|other| (!wrong.contains(other), other.0.abs_diff(row) + other.1.abs_diff(column)));
            found.push(match wanted {
                Some((r, c)) => (
                    Mistake::NextCell,
                    format!("({row}, {column}) is next to the cell {} wanted, ({r}, {c}).", who.to_lowercase()),
                ),
                None if is_named && rows[column][row] == cell.expected => (
                    Mistake::OneSided,
                    format!("{who} changed ({column}, {row}) but not ({row}, {column}). An edge has two cells."),
                ),
                None if !is_named && (is_new(row) || is_new(column)) => (
                    Mistake::ConnectedNewNode,
                    format!("({row}, {column}) should be 0. An added node starts with no edges."),
                ),
                None => {
                    unexplained.push(format!("({row}, {column}) should be {}", cell.expected));
                    continue;
                }
            });
        }
        found.dedup_by_key(|found| found.0);
        found.truncate(MOST_NAMED);
        found.extend(some_of(unexplained).map(|cells| (Mistake::WrongEdges, format!("{cells}."))));
        found
    }

    fn of_answer(&self, answer: &Answer, unknown_names: &[String]) -> Vec<Found> {
        let who = self.who;
        let is_input = || self.problem.question.answer(&self.trace.start).is_ok_and(|input| input == *answer);
        match (answer, &self.trace.answer, self.cause()) {
            (Answer::Graph { .. }, truth, _) if answer != truth && is_input() => vec![self.unchanged()],
            (Answer::Count(read), Answer::Count(truth), _)
                if self.problem.question == Question::EdgeCount && *read == 2 * truth =>
            {
                vec![(Mistake::CountedTwice, format!("{who} counted each edge twice, once from each of its ends."))]
            }
            (_, _, Some(cause)) => vec![cause],
            (Answer::Count(read), Answer::Count(truth), None) => {
                vec![(Mistake::WrongAnswer, format!("{read} is too {}.", if read < truth { "few" } else { "many" }))]
            }
            _ => self.differences(answer, unknown_names),
        }
    }

    fn differences(&self, answer: &Answer, unknown_names: &[String]) -> Vec<Found> {
        fn only_in<'a, T: Ord>(these: &'a [T], those: &'a [T]) -> impl Iterator<Item = &'a T> {
            these.iter().filter(|value| those.binary_search(value).is_err())
        }
        let parts = |answer: &Answer| match answer.clone() {
            Answer::Graph { nodes, edges } => (nodes, edges),
            Answer::Nodes(nodes) => (nodes, Vec::new()),
            Answer::Count(_) | Answer::YesNo(_) => (Vec::new(), Vec::new()),
        };
        let (nodes, edges) = parts(answer);
        let (true_nodes, true_edges) = parts(&self.trace.answer);
        let node = |&node: &u32| self.problem.label(node);
        let edge = |[u, v]: &[u32; 2]| format!("{}–{}", node(u), node(v));
        let extra_nodes =
            only_in(&nodes, &true_nodes).map(node).chain(unknown_names.iter().map(|name| clipped(name, 30)));
        let kinds = [
            (Mistake::WrongEdges, "Missing edges", some_of(only_in(&true_edges, &edges).map(edge))),
            (Mistake::WrongEdges, "Edges that do not belong", some_of(only_in(&edges, &true_edges).map(edge))),
            (Mistake::WrongNodes, "Missing nodes", some_of(only_in(&true_nodes, &nodes).map(node))),
            (Mistake::WrongNodes, "Nodes that do not belong", some_of(extra_nodes)),
        ];
        let found: Vec<Found> = kinds
            .into_iter()
            .filter_map(|(mistake, kind, names)| Some((mistake, format!("{kind}: {}.", names?))))
            .collect();
        if found.is_empty() {
            vec![(Mistake::WrongAnswer, "That is not the answer for the final graph.".to_owned())]
        } else {
            found
        }
    }
}
