//! From a verdict to findings.

use super::finding::{Finding, Mistake};
use super::possibilities::with_possibilities;
use super::wrong_answer::answer_findings;
use super::wrong_cells::cell_findings;
use super::wrong_matrix::whole_matrix_finding;
use crate::modqa::{Answer, Outcome, Problem, Read, ReadValue, Trace, Unreadable, Verdict, fitting_slips};
use crate::wording::{counted, listed};

/// The most telling mistake first, and none for a right answer. `who` is "You", "It" or "They".
pub fn diagnose(problem: &Problem, trace: &Trace, verdict: &Verdict, who: &str) -> Vec<Finding> {
    match (verdict.outcome, &verdict.read) {
        (Outcome::Correct, _) => Vec::new(),
        (Outcome::Wrong, Some(read)) => wrong_findings(problem, trace, verdict, read, who),
        (Outcome::Unreadable, _) => vec![Finding::new(Mistake::NoAnswer, why_unreadable(problem, verdict))],
        (outcome, _) => vec![Finding::new(Mistake::NoAnswer, outcome.meaning())],
    }
}

fn wrong_findings(problem: &Problem, trace: &Trace, verdict: &Verdict, read: &Read, who: &str) -> Vec<Finding> {
    let mut lists_cells = false;
    let facts = match &read.value {
        ReadValue::Matrix(_) if !read.unknown_names.is_empty() => {
            let names = listed(&read.unknown_names);
            vec![Finding::new(
                Mistake::WrongNodes,
                format!("The headings name {names}, which the graph no longer has."),
            )]
        }
        ReadValue::Answer(_) if verdict.asymmetric && verdict.one_sided_edges.is_empty() => {
            vec![Finding::new(Mistake::WrongWeights, "An edge is listed twice, with different weights.")]
        }
        ReadValue::Answer(answer) => answer_findings(problem, trace, verdict, answer, who),
        ReadValue::Matrix(rows) => match whole_matrix_finding(problem, trace, rows, who) {
            Some(finding) => vec![finding],
            None => {
                lists_cells = true;
                cell_findings(problem, trace, rows, &verdict.wrong_cells, who)
            }
        },
    };
    let is_explained = |fact: &Finding| matches!(fact.mistake, Mistake::Unchanged | Mistake::EmptyRow);
    if facts.iter().any(is_explained) || !can_show_a_slip(verdict, read) {
        return facts;
    }
    let slips = fitting_slips(problem, trace, read);
    let Some(first) = facts.first().filter(|_| !slips.is_empty()) else { return facts };
    let shown = if lists_cells {
        // The slip says more than a list of the cells would.
        let mistake = if first.mistake == Mistake::WrongWeights { first.mistake } else { Mistake::WrongEdges };
        Finding::new(mistake, format!("The matrix has {}.", counted(verdict.wrong_cells.len(), "wrong cell")))
    } else {
        let sentences: Vec<&str> = facts.iter().map(|fact| fact.sentence.as_str()).collect();
        Finding::new(first.mistake, sentences.join(" "))
    };
    let mut finding = with_possibilities(problem, shown, slips, who);
    if matches!(&read.value, ReadValue::Answer(answer) if answer.as_number().is_some()) {
        finding.sentence.push_str(" A number can also fit by chance.");
    }
    vec![finding]
}

/// Nearly any slip would turn a yes into a no, and none gives half an edge.
fn can_show_a_slip(verdict: &Verdict, read: &Read) -> bool {
    let is_one_of_two = matches!(read.value, ReadValue::Answer(Answer::YesNo(_) | Answer::NoPath));
    let has_contradiction = verdict.asymmetric && read.value.as_matrix().is_none();
    !is_one_of_two && !has_contradiction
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
