use graphmoot_core::graph::Edit::{self, AddNode, RemoveEdge, RemoveNode};
use graphmoot_core::graph::{Matrix, Weight};
use graphmoot_core::learn::{Finding, Mistake, constructed_response, diagnose};
use graphmoot_core::modqa::generate::Slice;
use graphmoot_core::modqa::{
    Encoding, GraphSpec, Outcome, Problem, Prompting, Question, QuestionKind, Response, grade, write_matrix,
};

use crate::learn::kite;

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
        (
            &[(2, 7), (7, 2)],
            "Cell (2, 7) should be 0. It is next to (2, 8), which the operations change. Cell (2, 8) should be 1.",
        ),
        (&[(2, 8)], "You changed (2, 8) but not (8, 2). An edge has two cells."),
        (&[(1, 7), (7, 1)], "The matrix has 4 wrong cells. You may have counted from 1. The first row is node 0."),
        (&[(2, 8), (8, 2), (4, 5), (5, 4)], "Cell (4, 5) should be 0."),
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
    assert_eq!(first(&removal, matrix, &flipped(start.clone(), &[(0, 1), (1, 0), (1, 2), (2, 1)])), Mistake::EmptyRow);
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
        "The matrix has 4 wrong cells. You may have removed the wrong node (node 1, 2 or 3)."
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

#[test]
fn a_row_of_zeros_is_told_as_what_it_is_and_not_as_a_failure_to_renumber() {
    let last_removed = kite(&[RemoveNode { node: 4 }], Question::PrintGraph);
    let start = || last_removed.solve().unwrap().start.matrix();
    assert_eq!(
        told(&last_removed, &flipped(start(), &[(3, 4), (4, 3)])),
        "The matrix still has a row and a column for node 4. A row of 0s is a node with no edges. \
         A removed node has no row or column at all."
    );
    assert_eq!(
        told(&last_removed, &flipped(start(), &[(3, 4), (4, 3), (0, 1), (1, 0)])),
        "The matrix has 5 rows, but the graph ends with 4 nodes."
    );
}

#[test]
fn headings_do_not_change_the_grade_and_wrong_ones_are_mentioned() {
    let problem = kite(&[RemoveNode { node: 2 }], Question::PrintGraph);
    let remark = |[a, b, c, d]: [&str; 4]| {
        let table = format!(
            "| | {a} | {b} | {c} | {d} |\n|---|---|---|---|---|\n| {a} | 0 | 1 | 0 | 0 |\n| {b} | 1 | 0 | 0 | 0 |\n\
             | {c} | 0 | 0 | 0 | 1 |\n| {d} | 0 | 0 | 1 | 0 |"
        );
        let verdict = grade(&problem, &Response::of(&table)).unwrap();
        assert_eq!(verdict.outcome, Outcome::Correct, "{table}");
        problem.remark_on_headings(&problem.solve().unwrap(), &verdict)
    };
    assert_eq!(remark(["0", "1", "2", "3"]), None);
    assert_eq!(remark(["0", "1", "2 (was 3)", "3 (was 4)"]), None);
    assert_eq!(remark(["**0**", "**1**", "**2** (old 3)", "**3** (formerly node 4)"]), None);
    assert_eq!(remark(["Node 0", "Node 1", "Node 2 (was 3)", "Node 3 (was 4)"]), None);
    assert_eq!(
        remark(["0", "1", "3", "4"]).unwrap(),
        "The headings 0, 1, 3, and 4 were not renumbered. The nodes are now numbered from 0 to 3."
    );
    assert_eq!(
        remark(["1", "2", "3", "4"]).unwrap(),
        "The matrix is headed 1, 2, 3, and 4, but the nodes are numbered from 0 to 3."
    );
}

#[test]
fn a_list_that_is_edited_on_one_side_only_is_told_which_side_is_missing() {
    let edited = |encoding, operations: &[Edit], old: &str, new: &str| {
        let problem = Problem { encoding, ..kite(operations, Question::PrintGraph) };
        let text = problem.write_graph(&problem.solve().unwrap().end);
        assert!(text.contains(old), "{text}");
        told(&problem, &text.replace(old, new))
    };
    let removal = [RemoveEdge { u: 0, v: 1 }];
    let half_removed = "The edge 0–1 is listed under 0, but not under 1. It belongs under neither.";
    assert_eq!(
        edited(Encoding::Incident, &removal, "0 is connected to node 2", "0 is connected to nodes 1, 2"),
        half_removed
    );
    assert_eq!(edited(Encoding::NeighbourLists, &removal, "0: 2", "0: 1 2"), half_removed);
    assert_eq!(
        edited(Encoding::Incident, &[AddNode, Edit::add_edge(5, 0)], "\nNode 5 is connected to node 0.", ""),
        "The edge 0–5 is listed under 0, but not under 5. It belongs under both."
    );
}
