use std::collections::BTreeSet;

use graphmoot_core::graph::Edit;
use graphmoot_core::modqa::generate::{Examples, Family, Item, Modification, Slice};
use graphmoot_core::modqa::{Answer, Encoding, GraphSpec, Problem, Prompting, Question, QuestionKind};
use strum::VariantArray;

use crate::modqa::asserts::{assert_ends_with, assert_starts_with};

fn zero_shot(graphs: u32) -> Slice {
    Slice { graphs: Some(graphs), promptings: vec![Prompting::ZeroShot], ..Slice::default() }
}

/// The answer by row and column operations on a plain matrix, sharing no code with the product.
fn answer_by_hand(problem: &Problem) -> Answer {
    let mut labels: Vec<u32> = (0..problem.graph.nodes).collect();
    let mut rows = vec![vec![false; labels.len()]; labels.len()];
    let mut issued = problem.graph.nodes;
    let row_of = |labels: &[u32], label: u32| labels.iter().position(|&other| other == label).unwrap();
    let inputs = problem.graph.edges.iter().map(|&[u, v]| Edit::add_edge(u, v));
    for edit in inputs.chain(problem.operations.iter().copied()) {
        match edit {
            Edit::AddEdge { u, v, .. } | Edit::RemoveEdge { u, v } => {
                let u = row_of(&labels, u);
                let v = row_of(&labels, v);
                let joins = matches!(edit, Edit::AddEdge { .. });
                assert_ne!(u, v);
                assert_ne!(rows[u][v], joins);
                rows[u][v] = joins;
                rows[v][u] = joins;
            }
            Edit::AddNode => {
                labels.push(issued);
                issued += 1;
                for row in &mut rows {
                    row.push(false);
                }
                rows.push(vec![false; labels.len()]);
            }
            Edit::RemoveNode { node } => {
                let gone = row_of(&labels, node);
                labels.remove(gone);
                rows.remove(gone);
                for row in &mut rows {
                    row.remove(gone);
                }
            }
            other => panic!("the paper has no {other:?}"),
        }
        if problem.encoding == Encoding::AdjacencyMatrix {
            labels = (0..rows.len() as u32).collect();
        }
    }
    let neighbours = |node| -> Vec<u32> {
        labels
            .iter()
            .zip(&rows[row_of(&labels, node)])
            .filter(|(_, joined)| **joined)
            .map(|(label, _)| *label)
            .collect()
    };
    let edges: Vec<[u32; 2]> =
        labels.iter().flat_map(|&u| neighbours(u).into_iter().filter(move |&v| v > u).map(move |v| [u, v])).collect();
    match problem.question {
        Question::NodeCount => Answer::Count(labels.len() as i64),
        Question::EdgeCount => Answer::Count(edges.len() as i64),
        Question::NodeDegree { node } => Answer::Count(neighbours(node).len() as i64),
        Question::ConnectedNodes { node } => Answer::Nodes(neighbours(node)),
        Question::EdgeExistence { u, v } => Answer::YesNo(neighbours(u).contains(&v)),
        Question::PrintGraph => Answer::Graph { nodes: labels.clone(), edges, weights: None },
        Question::Cycle => {
            // Whatever survives the pruning of leaves lies on a cycle.
            let mut left = edges;
            for _ in 0..labels.len() {
                let all = left.clone();
                left.retain(|edge| edge.iter().all(|end| all.iter().filter(|other| other.contains(end)).count() > 1));
            }
            Answer::YesNo(!left.is_empty())
        }
        other => panic!("the paper has no {other:?}"),
    }
}

#[test]
fn every_answer_is_what_working_by_hand_gives() {
    let families = Family::VARIANTS.iter().copied().take_while(|&family| family != Family::Own).collect();
    let slice = Slice { families, ks: vec![0, 1, 3, 8], questions: QuestionKind::PAPER.to_vec(), ..zero_shot(2) };
    let items = slice.items();
    assert!(items.len() > 9000, "{} items", items.len());
    for item in items {
        assert_eq!(item.answer, answer_by_hand(&item.problem), "{}", item.id);
    }
}

#[test]
fn the_default_set_is_the_papers_size_and_skips_nothing() {
    assert_eq!(Slice::default().most_items(), 468_750);
    assert_eq!(Slice { families: vec![Family::Static], ..Slice::default() }.most_items(), 30_000);
    let slice = Slice {
        questions: vec![QuestionKind::NodeDegree],
        encodings: vec![Encoding::Incident],
        ks: vec![5],
        ..zero_shot(250)
    };
    let items = slice.items();
    assert_eq!(items.len(), 1250);
    let mean = |measure: fn(&GraphSpec) -> usize| {
        items.iter().map(|item| measure(&item.problem.graph)).sum::<usize>() as f64 / 1250.0
    };
    // The authors' set has 13.8 nodes and 44.6 edges on average.
    let nodes = mean(|graph| graph.nodes as usize);
    assert!((nodes - 13.8).abs() < 1.0, "{nodes} nodes");
    let edges = mean(|graph| graph.edges.len());
    assert!((edges - 44.6).abs() < 8.0, "{edges} edges");
}

#[test]
fn a_slice_holds_the_very_items_of_the_whole() {
    let whole = Slice { graphs: Some(2), seed: 7, ..Slice::default() }.items();
    assert_eq!(whole.iter().map(|item| &item.id).collect::<BTreeSet<_>>().len(), 3750);
    let part = Slice {
        modifications: vec![Modification::Mix],
        ks: vec![4],
        questions: vec![QuestionKind::ConnectedNodes],
        encodings: vec![Encoding::Coauthorship],
        promptings: vec![Prompting::Cot2],
        graphs: Some(2),
        seed: 7,
        ..Slice::default()
    };
    assert_eq!(part.items().iter().filter(|item| whole.contains(item)).count(), 2);
}

#[test]
fn a_limit_on_nodes_takes_the_first_graphs_that_are_small_enough() {
    let few_items = |family, graphs| Slice {
        families: vec![family],
        modifications: vec![Modification::AddNode],
        ks: vec![1],
        questions: vec![QuestionKind::NodeCount],
        encodings: vec![Encoding::Incident],
        ..zero_shot(graphs)
    };
    for (family, count) in [(Family::Random, 3), (Family::Star, 3), (Family::Static, 3), (Family::Grid, 9)] {
        let small = Slice { max_nodes: Some(8), ..few_items(family, 3) };
        let whole = few_items(family, if family == Family::Grid { 3 } else { 100 }).items();
        let expected: Vec<_> = whole.into_iter().filter(|item| item.problem.graph.nodes <= 8).take(count).collect();
        assert_eq!((small.items(), small.most_items()), (expected, count as u64), "{family}");
    }
    let too_small = Slice { max_nodes: Some(6), ..Slice::default() };
    assert_eq!(
        too_small.check().unwrap_err().to_string(),
        "the limit is 6 nodes, and the smallest `random` graphs have 7"
    );
    assert_eq!(too_small.items(), []);
}

#[test]
fn an_item_is_made_again_from_its_id() {
    let graph = GraphSpec::plain(3, vec![[0, 1]]);
    let slice = Slice {
        seed: 3,
        graphs: Some(2),
        ks: vec![0, 2],
        families: vec![Family::Grid, Family::Own],
        graph: Some(graph),
        ..Slice::default()
    };
    for item in slice.items() {
        assert_eq!(Item::with_id(&item.id, slice.graph.as_ref()), Some(item));
    }
    assert_eq!(Item::with_id("own-s3-0/mix/k1/cycle/got/map", None), None);
    assert_eq!(Item::with_id("random-s0-0/none/k1/cycle/got/map", None), None);
}

#[test]
fn a_longer_sequence_extends_the_shorter_one() {
    let items =
        Slice { questions: vec![QuestionKind::NodeCount], encodings: vec![Encoding::AdjacencyMatrix], ..zero_shot(10) }
            .items();
    for pair in items.chunks(5).flat_map(|sequence| sequence.windows(2)) {
        let shorter = &pair[0].problem.operations;
        let longer = &pair[1].problem.operations;
        assert!(longer.starts_with(shorter), "{longer:?} does not extend {shorter:?}");
    }
}

#[test]
fn impossible_sequences_are_skipped_and_counted() {
    let slice = Slice { families: vec![Family::Complete], graphs: Some(4), ..Slice::default() };
    let counts = slice.write_lines(&mut std::io::sink()).unwrap();
    assert_eq!((counts.items, counts.skipped), (48, 12));
}

#[test]
fn written_lines_are_the_serialised_items_and_never_change() {
    let slice = Slice { graphs: Some(1), encodings: Encoding::PAPER.to_vec(), ks: vec![0, 2], ..Slice::default() };
    let mut written = Vec::new();
    slice.write_lines(&mut written).unwrap();
    let serialised: String = slice.items().iter().map(|item| serde_json::to_string(item).unwrap() + "\n").collect();
    for (line, expected) in str::from_utf8(&written).unwrap().split('\n').zip(serialised.split('\n')) {
        assert_eq!(line, expected);
    }
    assert_eq!(written.len(), serialised.len());
    let first: Item = serde_json::from_str(serialised.lines().next().unwrap()).unwrap();
    assert_eq!(first, slice.items()[0]);
    // A seed is a promise: this FNV-1a sum changes only if the benchmark does.
    let sum = written
        .iter()
        .fold(0xcbf2_9ce4_8422_2325_u64, |sum, &byte| (sum ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3));
    insta::assert_snapshot!(format!("{sum:016x}"));
}

#[test]
fn the_matrix_prompt_has_the_form_of_the_papers_figures() {
    let problem = Problem {
        graph: GraphSpec::plain(3, vec![[0, 1]]),
        encoding: Encoding::AdjacencyMatrix,
        operations: vec![Edit::add_edge(2, 1), Edit::add_edge(0, 2)],
        question: Question::PrintGraph,
        names: None,
    };
    let trace = problem.solve().unwrap();
    let prompt = |prompting| Examples::new(0).prompt(&problem, &trace, prompting);
    let task = "The following matrix represents the adjacency matrix of an undirected graph, where the first row \
        corresponds to node 0, the second row corresponds to node 1, and so on:\n\n[[0 1 0]\n [1 0 0]\n [0 0 0]]\n\n\
        Perform the following operations on the graph:\n\n1: Add an edge between node 2 and node 1.\n\
        2: Add an edge between node 0 and node 2 in the resulting graph of operation 1.\n\n\
        Q: What is the final resulting adjacency matrix?";
    assert_eq!(prompt(Prompting::ZeroShot), format!("{task}\n\nA:"));
    assert_eq!(
        prompt(Prompting::Map),
        format!("{task} For each operation, write out the entire resulting adjacency matrix.\n\nA:")
    );
    assert_ends_with(prompt(Prompting::Cot3), &format!("]]\n\n{task}\n\nA:"));
    assert_eq!(
        prompt(Prompting::Cot3)
            .matches("Write out the entire final resulting adjacency matrix.\n\nA: After changing")
            .count(),
        3
    );
    assert_starts_with(
        problem.worked_answer(&trace),
        "After changing both entries [2, 1] and [1, 2] from 0 to 1 and both entries [0, 2] and [2, 0] from 0 to 1, \
         the resulting adjacency matrix is as defined below:",
    );
}

#[test]
fn each_encoding_reads_as_intended() {
    let prompt = |&encoding: &Encoding| {
        let problem = Problem {
            graph: GraphSpec::plain(4, vec![[0, 1], [1, 2]]),
            encoding,
            operations: vec![Edit::RemoveNode { node: 0 }, Edit::AddNode, Edit::RemoveEdge { u: 1, v: 2 }],
            question: Question::NodeDegree { node: 2 },
            names: None,
        };
        let problem = Problem {
            operations: problem.operations[..if encoding == Encoding::AdjacencyMatrix { 2 } else { 3 }].to_vec(),
            ..problem
        };
        format!(
            "== {encoding}\n{}\n",
            Examples::new(0).prompt(&problem, &problem.solve().unwrap(), Prompting::ZeroShot)
        )
    };
    insta::assert_snapshot!(Encoding::PAPER.iter().map(prompt).collect::<String>());
}
