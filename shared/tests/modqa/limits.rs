//! Items and answers at the limits of size and precision.

use graphmoot_core::api::AskItem;
use graphmoot_core::graph::Edit;
use graphmoot_core::learn::{MAX_CHANGES, MAX_NODES};
use graphmoot_core::modqa::{Cause, Encoding, GraphSpec, Outcome, Problem, Prompting, Question};

use super::grading::verdict;
use super::kinds::{GRAPH_KINDS, kite, weight};

/// A directed graph with each edge that `has_edge` allows, all of one weight.
fn dense(nodes: u32, each: &str, has_edge: fn(&[u32; 2]) -> bool) -> Problem {
    let edges: Vec<_> = (0..nodes).flat_map(|u| (0..nodes).map(move |v| [u, v])).filter(has_edge).collect();
    let weights = Some(vec![weight(each); edges.len()]);
    let graph = GraphSpec { nodes, edges, directed: true, weights };
    let question = Question::ShortestPath { u: 0, v: 1 };
    Problem { graph, encoding: Encoding::Incident, operations: Vec::new(), question, names: None }
}

#[test]
fn the_server_takes_the_playgrounds_largest_item() {
    let longest = "-999999999.999999";
    let mut problem = dense(MAX_NODES, longest, |[u, v]| u != v);
    problem.operations = vec![Edit::SetWeight { u: 298, v: 299, weight: weight(longest) }; MAX_CHANGES];
    problem.names = Some(vec!["𝒜".repeat(100); MAX_NODES as usize + MAX_CHANGES]);
    let item = AskItem { model: "a model".to_owned(), problem, prompting: Prompting::ZeroShot };
    let size = serde_json::to_vec(&item).unwrap().len();
    assert!(size < AskItem::MAX_BYTES.min(3 << 20), "{size}");
}

#[test]
fn slips_are_not_searched_where_each_shortest_path_could_be_slow() {
    let cause = |nodes, new_weight| {
        let operations = vec![Edit::SetWeight { u: 0, v: 1, weight: weight(new_weight) }];
        verdict(&Problem { operations, ..dense(nodes, "5", |[u, v]| u < v) }, "5").cause
    };
    let skipped = Some(Cause::SkippedStep { step: 1 });
    assert_eq!([cause(10, "-2"), cause(350, "2"), cause(350, "-2")], [skipped, skipped, None]);
}

#[test]
fn a_cell_with_more_than_six_decimals_is_rounded() {
    let problem = kite(GRAPH_KINDS[3], Encoding::AdjacencyMatrix, &[], Question::PrintGraph);
    let graded = |cell: &str| verdict(&problem, &format!("[[0 {cell} 4 0]\n [0 0 1 0]\n [0 0 0 3]\n [0 0 0 0]]"));
    assert_eq!(graded("2.5000000000000004").outcome, Outcome::Correct);
    let read = graded("-0.33333333").read.unwrap();
    assert_eq!(read.value.as_matrix().unwrap()[0][1], weight("-0.333333"));
}
