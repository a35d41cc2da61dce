//! A GraphModQA response as an item.

use super::ready::{CAUSE, ERROR_CLASS, READING};
use super::{Answers, Candidate, Exhibit, Item, Mark, Matrices, Origin, Role};
use crate::modqa::report::Row;
use crate::modqa::run::Answered;
use crate::modqa::{Answer, Cause, Encoding, Outcome, Problem, QuestionKind, ReadValue, Trace, Verdict};
use crate::names::Named;

impl Candidate {
    /// `None` where there is nothing to read.
    pub fn of_response(run: &str, model: &str, row: Row, matrices_only: bool) -> Option<Self> {
        let is_matrix = row.question == QuestionKind::PrintGraph && row.encoding == Encoding::AdjacencyMatrix;
        let has_text = !matches!(row.outcome, Outcome::ServiceError | Outcome::Empty);
        (has_text && (is_matrix || !matrices_only)).then(|| Self {
            is_correct: row.is_correct(),
            origin: Origin {
                run: run.to_owned(),
                id: row.item,
                model: model.to_owned(),
                operation: row.modification.map_or("none", |modification| modification.name()).to_owned(),
                outcome: row.outcome.name().to_owned(),
            },
        })
    }
}

pub fn response_item(origin: Origin, answered: &Answered, verdict: &Verdict) -> Option<Item> {
    let problem = &answered.item.problem;
    let text = answered.response.text.clone();
    let trace = problem.solve().ok()?;
    let read = verdict.read.as_ref().map(|read| &read.value);
    let matrix = read.and_then(ReadValue::as_matrix);
    let exhibit = Exhibit {
        is_debate: false,
        facts: facts(problem, &trace, read),
        background: Some(answered.item.prompt.clone())
            .filter(|prompt| !prompt.is_empty())
            .unwrap_or_else(|| problem.write_graph(&trace.start)),
        text,
        read: verdict.read.as_ref().map(|read| read.span),
        matrices: matrix.and_then(|read| Matrices::of(trace.start.matrix(), read.clone(), trace.end.matrix())),
    };
    let exhibit = exhibit.is_readable().then(|| exhibit.without_names([origin.model.as_str()]))?;
    Some(Item {
        role: Role::Task,
        exhibit,
        origin,
        machine: machine_answers(problem, verdict),
        node_labels: Vec::new(),
    })
}

fn facts(problem: &Problem, trace: &Trace, read: Option<&ReadValue>) -> Vec<[String; 2]> {
    let steps =
        (1..).zip(problem.operation_sentences(&trace.start)).map(|(step, words)| (format!("Operation {step}"), words));
    let mut facts = vec![("Question", problem.question_text())];
    let truth = ("True answer", problem.answer_in_words(&trace.answer));
    match read {
        Some(ReadValue::Matrix(_)) => {}
        Some(ReadValue::Answer(answer)) => facts.extend([("The grader read", problem.answer_in_words(answer)), truth]),
        None => facts.extend([("The grader read", "no answer".to_owned()), truth]),
    }
    if let (Some(ReadValue::Answer(Answer::Graph { edges: read, .. })), Answer::Graph { edges, .. }) =
        (read, &trace.answer)
    {
        for (name, these, those) in [("Missing edges", edges, read), ("Extra edges", read, edges)] {
            let only_here = these.iter().filter(|edge| those.binary_search(edge).is_err());
            let named: Vec<_> = only_here.map(|&[u, v]| format!("{}–{}", problem.label(u), problem.label(v))).collect();
            facts.push((name, if named.is_empty() { "none".to_owned() } else { named.join(", ") }));
        }
    }
    steps.chain(facts.into_iter().map(|(name, value)| (name.to_owned(), value))).map(Into::into).collect()
}

fn machine_answers(problem: &Problem, verdict: &Verdict) -> Answers {
    let is_correct = verdict.outcome == Outcome::Correct;
    let class = match verdict.error_class {
        _ if problem.question.kind() != QuestionKind::PrintGraph || problem.encoding != Encoding::AdjacencyMatrix => {
            None
        }
        Some(class) => Some(class.name()),
        None => Some(if is_correct { "correct" } else { "no_matrix" }),
    };
    let cause = match verdict.cause {
        Some(Cause::RemovedAnotherNode { .. }) => Some("wrong_target"),
        cause => cause.map(Cause::name).or(is_correct.then_some("none")),
    };
    let answers = [(ERROR_CLASS, class), (READING, Some("right")), (CAUSE, cause)];
    answers.into_iter().filter_map(|(field, answer)| Some((field.to_owned(), Mark::choice(answer?)))).collect()
}
