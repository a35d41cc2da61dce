//! From a verdict to findings.

use super::finding::{Finding, Mistake, short_list};
use super::slips::{Slip, possible_slips};
use super::wrong_cells::explain_cells;
use crate::graph::{Matrix, NodeId};
use crate::modqa::{Answer, Cause, Outcome, Problem, Question, ReadValue, Trace, Unreadable, Verdict, possible_causes};
use crate::wording::{clipped, counted};

/// The most telling mistake first, and none for a right answer. `who` is "You" or "It".
pub fn diagnose(problem: &Problem, trace: &Trace, verdict: &Verdict, who: &str) -> Vec<Finding> {
    let diagnosis = Diagnosis { problem, trace, verdict, who };
    match (verdict.outcome, &verdict.read) {
        (Outcome::Correct, _) => Vec::new(),
        (Outcome::Wrong, Some(read)) => match &read.value {
            ReadValue::Matrix(rows) => diagnosis.of_matrix(rows),
            ReadValue::Answer(answer) => diagnosis.of_answer(answer, &read.unknown_names),
        },
        (Outcome::Unreadable, _) => vec![Finding::new(Mistake::NoAnswer, why_unreadable(problem, verdict))],
        (outcome, _) => vec![Finding::new(Mistake::NoAnswer, outcome.meaning())],
    }
}

fn why_unreadable(problem: &Problem, verdict: &Verdict) -> String {
    let readings = match &verdict.why_unreadable {
        None => return verdict.outcome.meaning().to_owned(),
        Some(Unreadable::NoAnswer) => return "No answer was found.".to_owned(),
        Some(Unreadable::Abbreviated) => return "The answer leaves a part of the graph out.".to_owned(),
        Some(Unreadable::Conflicting { readings }) => readings,
    };
    let in_words = |value: &ReadValue| match value {
        ReadValue::Matrix(_) | ReadValue::Answer(Answer::Graph { .. }) => None,
        ReadValue::Answer(answer) => Some(format!("“{}”", problem.answer_in_words(answer))),
    };
    let answers: Option<Vec<String>> = readings.iter().map(|read| in_words(&read.value)).collect();
    let given = answers.map_or("two different graphs".to_owned(), |answers| format!("both {}", answers.join(" and ")));
    format!("The response gives {given}, and does not say which is its answer.")
}

struct Diagnosis<'a> {
    problem: &'a Problem,
    trace: &'a Trace,
    verdict: &'a Verdict,
    who: &'a str,
}

impl Diagnosis<'_> {
    fn causes(&self) -> Vec<Cause> {
        let Some(read) = &self.verdict.read else { return Vec::new() };
        possible_causes(self.problem, self.trace, &read.value, self.verdict.cause)
    }

    /// The slips that would give the answer, if there are any.
    fn cause(&self) -> Option<Finding> {
        possible_slips(self.who, &Slip::of_causes(self.problem, &self.causes()))
    }

    fn unchanged(&self) -> Finding {
        Finding::new(Mistake::Unchanged, format!("{} left the graph as it was at the start.", self.who))
    }

    fn of_matrix(&self, rows: &Matrix) -> Vec<Finding> {
        match self.of_whole_matrix(rows) {
            Some(finding) => vec![finding],
            None => explain_cells(self.problem, self.trace, rows, &self.verdict.wrong_cells, self.who),
        }
    }

    /// A mistake that accounts for the whole matrix. Without one, the matrix is square and of the right size.
    fn of_whole_matrix(&self, rows: &Matrix) -> Option<Finding> {
        let height = counted(rows.len(), "row");
        if let Some(row) = rows.iter().position(|row| row.len() != rows.len()) {
            let width = counted(rows[row].len(), "cell");
            let sentence =
                format!("The matrix has {height}, but row {row} has {width}. Each node has a row and a column.");
            return Some(Finding::new(Mistake::NotSquare, sentence));
        }
        if *rows == self.trace.start.matrix() {
            return Some(self.unchanged());
        }
        if self.keeps_emptied_rows(rows) {
            let sentence = format!(
                "{} did not renumber. A removed node's row and column are not set to 0: they go, and the later nodes \
                 move up.",
                self.who
            );
            return Some(Finding::new(Mistake::DidNotRenumber, sentence));
        }
        if let Some(cause) = self.cause() {
            return Some(cause);
        }
        let size = self.trace.end.graph().node_count();
        if rows.len() != size {
            let sentence = format!("The matrix has {height}, but the graph ends with {}.", counted(size, "node"));
            return Some(Finding::new(Mistake::WrongNodes, sentence));
        }
        None
    }

    /// Whether the matrix still has a row for every node there ever was, with nothing in those of the removed ones.
    fn keeps_emptied_rows(&self, rows: &Matrix) -> bool {
        let end = self.trace.end.graph();
        let removed: Vec<u32> = (0..end.ids_issued()).filter(|&id| !end.has_node(NodeId(id))).collect();
        let is_empty = |&id: &u32| rows[id as usize].iter().all(|cell| cell.is_zero());
        rows.len() == end.ids_issued() as usize && !removed.is_empty() && removed.iter().all(is_empty)
    }

    fn of_answer(&self, answer: &Answer, unknown_names: &[String]) -> Vec<Finding> {
        let truth = &self.trace.answer;
        let is_input = || self.problem.question.answer(&self.trace.start).is_ok_and(|input| input == *answer);
        if matches!(answer, Answer::Graph { .. }) && answer != truth && is_input() {
            return vec![self.unchanged()];
        }
        if let (Answer::Count(read), Answer::Count(truth)) = (answer, truth) {
            return vec![self.of_count(*read, *truth)];
        }
        match self.cause() {
            Some(cause) => vec![cause],
            None => self.differences(answer, unknown_names),
        }
    }

    fn of_count(&self, read: i64, truth: i64) -> Finding {
        let direction = if read < truth { "few" } else { "many" };
        let fact = format!("{read} is too {direction}.");
        let mut slips = Slip::of_causes(self.problem, &self.causes());
        if self.problem.question == Question::EdgeCount && read == 2 * truth {
            slips.insert(0, Slip::counted_twice());
        }
        let Some(possible) = possible_slips(self.who, &slips) else { return Finding::new(Mistake::WrongAnswer, fact) };
        // A class's results count a number under a mistake only if no other kind fits it.
        let mistake = if slips.len() == 1 { possible.mistake } else { Mistake::WrongAnswer };
        Finding::new(mistake, format!("{fact} {} A number can also fit by chance.", possible.sentence))
    }

    fn differences(&self, answer: &Answer, unknown_names: &[String]) -> Vec<Finding> {
        let (nodes, edges) = nodes_and_edges(answer);
        let (true_nodes, true_edges) = nodes_and_edges(&self.trace.answer);
        let node = |&node: &u32| self.problem.label(node);
        let edge = |[u, v]: &[u32; 2]| format!("{}–{}", node(u), node(v));
        let mut extra_nodes = names_only_in(nodes, true_nodes, node);
        extra_nodes.extend(unknown_names.iter().map(|name| clipped(name, 30)));
        let differences = [
            (Mistake::WrongEdges, "Missing edges", names_only_in(true_edges, edges, edge)),
            (Mistake::WrongEdges, "Edges that do not belong", names_only_in(edges, true_edges, edge)),
            (Mistake::WrongNodes, "Missing nodes", names_only_in(true_nodes, nodes, node)),
            (Mistake::WrongNodes, "Nodes that do not belong", extra_nodes),
        ];
        let mut findings = Vec::new();
        for (mistake, heading, names) in differences {
            if let Some(names) = short_list(names) {
                findings.push(Finding::new(mistake, format!("{heading}: {names}.")));
            }
        }
        if self.verdict.asymmetric {
            let sentence = "An edge is listed under one of its nodes, and is missing under the other.";
            findings.push(Finding::new(Mistake::WrongEdges, sentence));
        }
        if findings.is_empty() {
            findings.push(Finding::new(Mistake::WrongAnswer, "That is not the answer for the final graph."));
        }
        findings
    }
}

fn nodes_and_edges(answer: &Answer) -> (&[u32], &[[u32; 2]]) {
    match answer {
        Answer::Graph { nodes, edges, .. } => (nodes, edges),
        Answer::Nodes(nodes) => (nodes, &[]),
        Answer::Count(_) | Answer::Decimal(_) | Answer::YesNo(_) | Answer::NoPath => (&[], &[]),
    }
}

/// `those` is sorted.
fn names_only_in<T: Ord>(these: &[T], those: &[T], name: impl Fn(&T) -> String) -> Vec<String> {
    these.iter().filter(|value| those.binary_search(value).is_err()).map(name).collect()
}
