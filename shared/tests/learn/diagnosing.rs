use graphmoot_core::graph::Edit::{self, AddNode, RemoveEdge, RemoveNode};
use graphmoot_core::graph::{Matrix, Weight};
use graphmoot_core::learn::{Finding, Mistake, constructed_response, diagnose};
use graphmoot_core::modqa::generate::Slice;
use graphmoot_core::modqa::{
    Encoding, GraphSpec, Outcome, Problem, Prompting, Question, QuestionKind, Response, grade, write_matrix,
};

use super::kite;

fn findings(problem: &Problem, answer: &str) -> Vec<Finding> {
    diagnose(problem, &problem.solve().unwrap(), &grade(problem, &Response::of(answer)).unwrap(), "You")
}

fn told(problem: &Problem, answer: &str) -> String {
    findings(problem, answer).into_iter().map(|found| found.sentence).collect::<Vec<_>>().join(" ")
}

fn flipped(mut rows: Matrix, cells: &[(usize, usize)]) -> String {
    for &(row, column) in cells {
        rows[row][column] = Weight::ONE - rows[row][column];
    }
    write_matrix(&rows)
}

#[test]
fn a_wrong_cell_is_told_by_what_it_is_beside() {
    let problem =
        Problem { graph: GraphSpec::plain(10, vec![[0, 1]]), ..kite(&[Edit::add_edge(2, 8)], Question::PrintGraph) };
    let start = || problem.solve().unwrap().start.matrix();
    let cases: [(&[_], _); 6] = [
        (&[(2, 8), (8, 2)], ""),
        (&[], "You left the graph as it was at the start."),
        (&[(2, 7), (7, 2)], "(2, 7) is next to the cell you wanted, (2, 8). (2, 8) should be 1."),
        (&[(2, 8)], "You changed (2, 8) but not (8, 2). An edge has two cells."),
        (&[(1, 7), (7, 1)], "You may have counted from 1. The first row is node 0."),
        (&[(2, 8), (8, 2), (4, 5), (5, 4)], "(4, 5) should be 0."),
    ];
    for (cells, sentence) in cases {
        assert_eq!(told(&problem, &flipped(start(), cells)), sentence);
    }
}

#[test]
fn mistakes_with_nodes_are_named() {
    let first = |operations: &[_], question, answer: &str| findings(&kite(operations, question), answer)[0].mistake;
    let start = kite(&[], Question::PrintGraph).solve().unwrap().start.matrix();
    let matrix = Question::PrintGraph;
    let removal = [RemoveNode { node: 1 }];
    assert_eq!(
        first(&removal, matrix, &flipped(start.clone(), &[(0, 1), (1, 0), (1, 2), (2, 1)])),
        Mistake::DidNotRenumber
    );
    assert_eq!(first(&removal, matrix, &write_matrix(&start[1..].to_vec())), Mistake::NotSquare);
    assert_eq!(first(&removal, matrix, "[[0 1 1 0]\n[1 0 1 0]\n[1 1 0 1]\n[0 0 1 0]]"), Mistake::RemovedAnotherNode);
    assert_eq!(first(&removal, Question::ConnectedNodes { node: 1 }, "0, 3"), Mistake::DidNotRenumber);
    assert_eq!(first(&[], Question::EdgeCount, "10"), Mistake::CountedTwice);
    assert_eq!(first(&removal, Question::EdgeCount, " "), Mistake::NoAnswer);
    let grown = kite(&[AddNode], matrix).solve().unwrap().end.matrix();
    assert_eq!(first(&[AddNode], matrix, &flipped(grown, &[(5, 0), (0, 5)])), Mistake::ConnectedNewNode);
}

#[test]
fn a_slip_is_only_a_possibility_and_all_that_fit_are_named() {
    let two_edges = [Edit::add_edge(0, 3), AddNode, Edit::add_edge(0, 4)];
    assert_eq!(
        told(&kite(&two_edges, Question::EdgeCount), "6"),
        "6 is too few. You may have skipped operation 1 or 3. A number can also fit by chance."
    );
    assert_eq!(told(&kite(&two_edges, Question::EdgeCount), "2"), "2 is too few.");

    let pair = GraphSpec::plain(3, vec![[0, 1], [1, 2]]);
    let halved = Problem { graph: pair, ..kite(&[RemoveEdge { u: 0, v: 1 }], Question::EdgeCount) };
    let found = &findings(&halved, "2")[0];
    assert_eq!(found.mistake, Mistake::WrongAnswer);
    assert_eq!(
        found.sentence,
        "2 is too many. You may have counted each edge twice, once from each of its ends, or skipped operation 1. \
         A number can also fit by chance."
    );

    let star = GraphSpec::plain(4, vec![[0, 1], [0, 2], [0, 3]]);
    let without_centre = Problem { graph: star, ..kite(&[RemoveNode { node: 0 }], Question::PrintGraph) };
    assert_eq!(
        told(&without_centre, "[[0 1 1]\n[1 0 0]\n[1 0 0]]"),
        "You may have removed the wrong node in operation 1 (node 1, 2 or 3)."
    );
}

#[test]
fn an_answer_in_words_is_told_what_it_lacks_and_what_is_too_much() {
    let problem = Problem { encoding: Encoding::Expert, ..kite(&[RemoveEdge { u: 0, v: 1 }], Question::PrintGraph) };
    assert_eq!(told(&problem, "A -> C\nB -> C\nC -> D\nA -> E"), "Missing edges: D–E. Edges that do not belong: A–E.");
    assert_eq!(
        told(&kite(&[], Question::ConnectedNodes { node: 2 }), "0, 4"),
        "Missing nodes: 1 and 3. Nodes that do not belong: 4."
    );
}

#[test]
fn constructed_responses_are_graded_as_they_were_meant_and_every_wrong_one_has_a_finding() {
    let promptings = vec![Prompting::ZeroShot, Prompting::Cot1, Prompting::Map];
    let questions = QuestionKind::PAPER.to_vec();
    let encodings = Encoding::PAPER.to_vec();
    let mut slipped = 0;
    for item in
        (Slice { seed: 357, graphs: Some(1), ks: vec![0, 1, 3], promptings, questions, encodings, ..Slice::default() })
            .items()
    {
        for (slips, outcome) in [(false, Outcome::Correct), (true, Outcome::Wrong)] {
            let Some(text) = constructed_response(&item.problem, item.prompting, slips) else { continue };
            assert_eq!(grade(&item.problem, &Response::of(&text)).unwrap().outcome, outcome, "{}: {text}", item.id);
            assert_eq!(findings(&item.problem, &text).is_empty(), !slips, "{}", item.id);
            if slips {
                slipped += 1;
            }
        }
    }
    assert!(slipped > 500, "{slipped}");
}
