//! Answers about directed, weighted and named graphs, in forms that no encoding writes.

use graphmoot_core::graph::{Edit, GraphKind};
use graphmoot_core::learn::diagnose;
use graphmoot_core::modqa::Outcome::{self, Correct, Unreadable, Wrong};
use graphmoot_core::modqa::{Encoding, ErrorClass, Problem, Question};
use serde_json::json;

use super::grading::verdict;
use super::kinds::{GRAPH_KINDS, kite, named, weight};

const DIRECTED: GraphKind = GRAPH_KINDS[1];
const WEIGHTED: GraphKind = GRAPH_KINDS[2];
const BOTH: GraphKind = GRAPH_KINDS[3];

#[track_caller]
fn assert_outcomes(problem: &Problem, cases: &[(Outcome, &str)]) {
    let mistake = |&(expected, text): &(Outcome, &str)| {
        let found = verdict(problem, text);
        (found.outcome != expected).then(|| format!("{text:?} is {}: {}", found.outcome, json!(found.read)))
    };
    let mistakes: Vec<String> = cases.iter().filter_map(mistake).collect();
    assert!(mistakes.is_empty(), "{}", mistakes.join("\n"));
}

fn told(problem: &Problem, text: &str) -> String {
    diagnose(problem, &problem.solve().unwrap(), &verdict(problem, text), "You").remove(0).sentence
}

fn about(kind: GraphKind, question: Question) -> Problem {
    kite(kind, Encoding::Incident, &[], question)
}

#[test]
fn a_weighted_directed_graph_is_read_in_any_usual_notation() {
    assert_outcomes(
        &about(BOTH, Question::PrintGraph),
        &[
            (Correct, "0 -> 1 (2.5)\n0 -> 2 (4)\n1 -> 2 (1)\n2 -> 3 (3)"),
            (Correct, "0 → 1: 2.50\n0 → 2: 4\n1 → 2: 1\n2 → 3: 3.0"),
            (Correct, "0 -2.5-> 1, 0 --4--> 2, 1 -(1)-> 2, 2 --(3)--> 3"),
            (Correct, "Nodes: 0, 1, 2, 3\nEdges: (0, 1, 2.5), (0, 2, 4), (1, 2, 1), (2, 3, 3)"),
            (Correct, r#"{"nodes": [0, 1, 2, 3], "edges": [[0, 1, 2.5], [0, 2, 4], [1, 2, 1], [2, 3, 3]]}"#),
            (Correct, "- (0, 1): 2.5\n- (0, 2): 4\n- (1, 2), weight 1\n- (2, 3) with a weight of 3"),
            (Correct, "0: [(1, 2.5), (2, 4)]\n1: [(2, 1)]\n2: [(3, 3)]\n3: []"),
            (Correct, "0: {1: 2.5, 2: 4}\n1: {2: 1}\n2: {3: 3}\n3: {}"),
            (
                Correct,
                "| from | to | weight |\n|---|---|---|\n| 0 | 1 | 2.5 |\n| 0 | 2 | 4 |\n| 1 | 2 | 1 |\n| 2 | 3 | 3 |",
            ),
            (
                Correct,
                "An edge from 0 to 1 with weight 2.5.\nAn edge of weight 4 from 0 to 2.\n1 -> 2 (w=1)\n2 -> 3 [3]",
            ),
            (Wrong, "1 -> 0 (2.5)\n0 -> 2 (4)\n1 -> 2 (1)\n2 -> 3 (3)"),
            (Wrong, "0 <-> 1 (2.5)\n0 -> 2 (4)\n1 -> 2 (1)\n2 -> 3 (3)"),
            (Wrong, "0 -> 1 (-2.5)\n0 -> 2 (4)\n1 -> 2 (1)\n2 -> 3 (3)"),
            (Wrong, "0 -> 1 (2.5)\n0 -> 2 (4)\n1 -> 2\n2 -> 3 (3)"),
        ],
    );
}

#[test]
fn an_adjacency_list_needs_every_node_and_one_weight_for_each_edge() {
    let right = "0: 1 (2.5) 2 (4)\n1: 0 (2.5) 2 (1)\n2: 0 (4) 1 (1) 3 (3)\n3: 2 (3)\n4:";
    let problem = kite(WEIGHTED, Encoding::NeighbourLists, &[Edit::AddNode], Question::PrintGraph);
    let two_weights = right.replace("3: 2 (3)", "3: 2 (5)");
    assert_outcomes(&problem, &[(Correct, right), (Wrong, &right.replace("\n4:", "")), (Wrong, &two_weights)]);
    assert_eq!(told(&problem, &two_weights), "An edge is listed twice, with different weights.");

    let edits = [Edit::RemoveEdge { u: 0, v: 1 }, Edit::RemoveEdge { u: 0, v: 2 }, Edit::RemoveEdge { u: 1, v: 2 }];
    let steps = "After step 2:\n0:\n1: 2\n2: 3\n3:\n\nAfter step 3:\n0:\n1:\n2: 3\n3:";
    assert_outcomes(&kite(DIRECTED, Encoding::NeighbourLists, &edits, Question::PrintGraph), &[(Correct, steps)]);
}

#[test]
fn a_weighted_matrix_is_told_from_its_headings() {
    let edits = [
        Edit::SetWeight { u: 2, v: 3, weight: weight("-3") },
        Edit::AddEdge { u: 0, v: 3, weight: Some(weight("10")) },
    ];
    let problem = kite(BOTH, Encoding::AdjacencyMatrix, &edits, Question::PrintGraph);
    let bare = "0 2.5 4 10\n0 0 1 0\n0 0 0 -3\n0 0 0 0";
    assert_outcomes(
        &problem,
        &[
            (Correct, bare),
            (
                Correct,
                "[[ 0.   2.5  4.  10. ]\n [ 0.   0.   1.   0. ]\n [ 0.   0.   0.  -3. ]\n [ 0.   0.   0.   0. ]]",
            ),
            (
                Correct,
                "| | 0 | 1 | 2 | 3 |\n|-|-|-|-|-|\n| 0 | 0 | 2.5 | 4 | 10 |\n| 1 | 0 | 0 | 1 | 0 |\n| 2 | 0 | 0 | 0 | −3 |\n| 3 | 0 | 0 | 0 | 0 |",
            ),
            (
                Correct,
                r"\begin{bmatrix} 0 & 2.5 & 4 & 10 \\ 0 & 0 & 1 & 0 \\ 0 & 0 & 0 & -3 \\ 0 & 0 & 0 & 0 \end{bmatrix}",
            ),
            (Wrong, &bare.replace('-', "")),
            (Wrong, &bare.replace("2.5", "2")),
        ],
    );
    let counting_up = [Edit::RemoveNode { node: 3 }, Edit::SetWeight { u: 0, v: 1, weight: weight("2") }];
    let problem = kite(WEIGHTED, Encoding::AdjacencyMatrix, &counting_up, Question::PrintGraph);
    assert_outcomes(&problem, &[(Correct, "0 2 4\n2 0 1\n4 1 0"), (Correct, "  0 1 2\n0 0 2 4\n1 2 0 1\n2 4 1 0")]);
}

#[test]
fn names_may_head_a_matrix_in_any_order() {
    let problem =
        named(kite(DIRECTED, Encoding::AdjacencyMatrix, &[Edit::RemoveNode { node: 1 }], Question::PrintGraph));
    assert_outcomes(
        &problem,
        &[
            (Correct, "     Anna Cy Dora\nAnna 0 1 0\nCy   0 0 1\nDora 0 0 0"),
            (
                Correct,
                "| | Dora | Anna | Cy |\n|---|---|---|---|\n| **Dora** | 0 | 0 | 0 |\n| **Anna** | 0 | 0 | 1 |\n| **Cy** | 1 | 0 | 0 |",
            ),
            (Correct, "Cy: [0, 0, 1]\nAnna: [1, 0, 0]\nDora: [0, 0, 0]"),
            (Wrong, "Cy: [0, 1, 0]\nAnna: [0, 0, 1]\nDora: [0, 0, 0]"),
        ],
    );
    let kept_name = "Anna 0 1 0\nBen 0 0 1\nDora 0 0 0";
    assert_eq!(told(&problem, kept_name), "The headings name Ben, which the graph no longer has.");
}

#[test]
fn a_symmetric_answer_to_a_directed_graph_is_wrong_and_asymmetry_is_no_fault() {
    let problem = kite(DIRECTED, Encoding::AdjacencyMatrix, &[Edit::ReverseEdge { u: 2, v: 3 }], Question::PrintGraph);
    assert_eq!(verdict(&problem, "[[0 1 1 0] [1 0 1 0] [1 1 0 1] [0 0 1 0]]").outcome, Wrong);
    let kept_both = verdict(&problem, "[[0 1 1 0] [0 0 1 0] [0 0 0 1] [0 0 1 0]]");
    assert_eq!((kept_both.error_class, kept_both.asymmetric), (Some(ErrorClass::MissedEdit), false));
}

#[test]
fn a_length_may_be_a_decimal_or_no_path() {
    assert_outcomes(
        &about(BOTH, Question::ShortestPath { u: 0, v: 3 }),
        &[
            (Correct, "6.50"),
            (Correct, "The shortest path is 0 -> 1 -> 2 -> 3, with length 2.5 + 1 + 3 = 6.5."),
            (Correct, "The path 0, 2, 3 has length 7. The path 0, 1, 2, 3 has length 6.5. The shortest is 6.5."),
            (Correct, "There is no direct edge from 0 to 3. The distance is \\boxed{6.5}"),
            (Wrong, "7"),
            (Wrong, "-6.5"),
            (Wrong, "No path."),
            (Unreadable, "The shortest path is 0 -> 1 -> 2 -> 3."),
            (Unreadable, "The length is 6.5 or 7."),
        ],
    );
    assert_outcomes(
        &about(BOTH, Question::ShortestPath { u: 3, v: 0 }),
        &[(Correct, "Node 0 is not reachable from node 3."), (Correct, "∞"), (Correct, "none"), (Wrong, "0")],
    );
    assert_outcomes(&about(DIRECTED, Question::ShortestPath { u: 0, v: 3 }), &[(Correct, "It takes two steps.")]);
    assert_outcomes(
        &about(BOTH, Question::EdgeWeight { u: 1, v: 0 }),
        &[(Correct, "The edge from 0 to 1 has weight 2.5. There is no edge from 1 to 0."), (Wrong, ".5")],
    );
}

#[test]
fn a_direction_or_a_part_is_not_taken_for_another() {
    let degrees = "Node 2 has in-degree 2 and out-degree 1.";
    let edges = "Node 2 has 2 incoming edges and 1 outgoing edge.";
    for question in [Question::InDegree { node: 2 }, Question::OutDegree { node: 2 }] {
        assert_outcomes(&about(DIRECTED, question), &[(Correct, degrees), (Correct, edges)]);
    }
    assert_outcomes(&about(DIRECTED, Question::EdgeCount), &[(Correct, "The directed graph has 4 directed edges.")]);
    assert_outcomes(
        &about(DIRECTED, Question::EdgeExistence { u: 1, v: 0 }),
        &[
            (Correct, "There is an edge from 0 to 1. There is no edge from 1 to 0."),
            (Wrong, "Node 1 has an edge to node 0."),
        ],
    );
    assert_outcomes(
        &about(BOTH, Question::ConnectedNodes { node: 2 }),
        &[
            (Correct, "Node 2 has edges from nodes 0 and 1. Node 2 has an edge to node 3 (weight 3)."),
            (Wrong, "0, 1, 3"),
        ],
    );
    let parts = "The graph has 4 nodes, 4 edges, one connected component and no bridges.";
    assert_outcomes(
        &about(DIRECTED, Question::ComponentCount),
        &[(Correct, parts), (Correct, "Number of connected components: 1")],
    );
    assert_outcomes(
        &about(DIRECTED, Question::BridgeCount),
        &[(Wrong, parts), (Correct, "There is 1 bridge: (2, 3).")],
    );
}
