//! Feedback is never untrue: over random problems of every kind, each claim is checked against the answer.

use std::collections::{BTreeSet, HashSet};
use std::mem::discriminant;

use graphmoot_core::graph::{Matrix, Weight};
use graphmoot_core::learn::{Finding, Mistake, diagnose};
use graphmoot_core::modqa::{Encoding, Outcome, Problem, Question, ReadValue, Response, grade, write_matrix};

use super::on_purpose::answer_with;
use super::random_problems::{random_problems, slips_to_make};

/// Diagnoses the answer, and checks that each slip that is offered gives that very answer.
fn checked_findings(problem: &Problem, answer: &str) -> Vec<Finding> {
    let trace = problem.solve().unwrap();
    let verdict = grade(problem, &Response::of(answer)).unwrap();
    let findings = diagnose(problem, &trace, &verdict, "You");
    let case = format!("{}\n{answer}\n{findings:?}", serde_json::to_string(problem).unwrap());
    assert!(matches!(verdict.outcome, Outcome::Correct | Outcome::Wrong), "{case}");
    assert_eq!(findings.is_empty(), verdict.outcome == Outcome::Correct, "{case}");
    for finding in &findings {
        assert_eq!(finding.sentence.contains("may have"), !finding.slips.is_empty(), "{case}");
        assert!(!finding.mistake.title().starts_with("May") || !finding.slips.is_empty(), "{case}");
        for &slip in &finding.slips {
            assert_eq!(answer_with(problem, slip).as_deref(), Some(answer), "{slip:?}: {case}");
        }
        if finding.mistake == Mistake::Unchanged {
            assert_eq!(answer, problem.write_graph(&trace.start), "{case}");
        }
        if let Some(ReadValue::Matrix(rows)) = verdict.read.as_ref().map(|read| &read.value) {
            assert_eq!(write_matrix(rows), answer, "{case}");
            assert!(matrix_shows(problem, rows, finding), "{case}");
        }
    }
    findings
}

/// Whether what the finding states as fact is so.
fn matrix_shows(problem: &Problem, rows: &Matrix, finding: &Finding) -> bool {
    let trace = problem.solve().unwrap();
    let truth = trace.end.matrix();
    let ids = trace.end.graph().nodes();
    let at_start = |[row, column]: [usize; 2]| trace.start.graph().weight(ids[row], ids[column]).unwrap_or_default();
    let labels = problem.row_labels(&trace.end);
    let cell_and_rest = |text: &'_ str| {
        let (cell, rest) = text.split_once(')')?;
        let (row, column) = cell.split_once(", ")?;
        let [row, column] = [row, column].map(|label| labels.iter().position(|other| other == label));
        Some(([row?, column?], rest.to_owned()))
    };
    let named: Vec<_> = finding.sentence.split('(').skip(1).filter_map(cell_and_rest).collect();
    let is_wrong = |[row, column]: [usize; 2]| rows[row][column] != truth[row][column];
    let corrections_hold = named.iter().all(|(cell, rest)| match rest.strip_prefix(" should be ") {
        Some(rest) => {
            let value = rest.split([' ', ',']).next().unwrap().trim_end_matches('.');
            is_wrong(*cell) && value == truth[cell[0]][cell[1]].to_string()
        }
        None => true,
    });
    let cells: Vec<[usize; 2]> = named.iter().map(|(cell, _)| *cell).collect();
    let read = |[row, column]: [usize; 2]| rows[row][column];
    let holds = match (finding.mistake, &cells[..]) {
        (Mistake::OneSided, &[done, missed]) => {
            done == [missed[1], missed[0]]
                && !is_wrong(done)
                && read(done) != at_start(done)
                && read(missed) == at_start(missed)
        }
        (Mistake::NextCell, &[stray, changed]) => {
            read(stray) != at_start(stray) && (0..2).all(|axis| stray[axis].abs_diff(changed[axis]) <= 1)
        }
        (Mistake::Loop, &[[row, column]]) => row == column,
        (Mistake::NotZeroOrOne, &[cell]) => !problem.kind().weighted && read(cell) > Weight::ONE,
        (Mistake::ConnectedNewNode, &[cell]) => {
            cell.iter().any(|&row| ids[row].0 >= problem.graph.nodes) && !read(cell).is_zero()
        }
        (
            Mistake::OneSided | Mistake::NextCell | Mistake::Loop | Mistake::NotZeroOrOne | Mistake::ConnectedNewNode,
            _,
        ) => false,
        (Mistake::WrongNodes, _) => rows.len() != truth.len(),
        (Mistake::EmptyRow, _) => {
            let kept: Matrix = ids.iter().map(|u| ids.iter().map(|v| rows[u.index()][v.index()]).collect()).collect();
            let edge_cells = |rows: &Matrix| rows.iter().flatten().filter(|cell| !cell.is_zero()).count();
            rows.len() > truth.len() && kept == truth && edge_cells(rows) == edge_cells(&truth)
        }
        _ => true,
    };
    corrections_hold && holds
}

#[test]
fn a_slip_that_is_offered_gives_the_answer_and_one_that_was_made_is_offered() {
    let mut offered_kinds = Vec::new();
    for (problem, _) in random_problems(800) {
        for slip in slips_to_make(&problem) {
            let Some(answer) = answer_with(&problem, slip) else { continue };
            let findings = checked_findings(&problem, &answer);
            let Some(first) = findings.first() else { continue };
            offered_kinds.extend(first.slips.iter().map(|slip| discriminant(&slip.kind)));
            let needs_no_guess = matches!(first.mistake, Mistake::Unchanged | Mistake::EmptyRow);
            let says_too_little = ["yes", "no", "no path"].contains(&answer.as_str());
            if slip.step.is_some() && !needs_no_guess && !says_too_little {
                let problem = serde_json::to_string(&problem).unwrap();
                assert!(first.slips.contains(&slip), "{slip:?} is not offered: {problem}\n{answer}\n{findings:?}");
            }
        }
    }
    assert_eq!(offered_kinds.into_iter().collect::<HashSet<_>>().len(), 23);
}

#[test]
fn what_is_said_of_a_matrix_with_stray_cells_is_so() {
    let mut told = BTreeSet::new();
    for (problem, mut random) in random_problems(3000) {
        let problem = Problem { question: Question::PrintGraph, ..problem };
        if problem.encoding != Encoding::AdjacencyMatrix {
            continue;
        }
        let trace = problem.solve().unwrap();
        let mut rows = if random.below(3) == 0 { trace.start.matrix() } else { trace.end.matrix() };
        for _ in 0..=random.below(2) {
            let [row, column] = [(); 2].map(|()| random.below(rows.len()));
            rows[row][column] = Weight::from(random.below(3) as u32);
        }
        told.extend(checked_findings(&problem, &write_matrix(&rows)).iter().map(|finding| finding.mistake));
    }
    let facts = [Mistake::OneSided, Mistake::NextCell, Mistake::Loop, Mistake::NotZeroOrOne, Mistake::ConnectedNewNode];
    assert!(facts.iter().all(|fact| told.contains(fact)), "{told:?}");
}
