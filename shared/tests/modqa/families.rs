//! The directed and weighted families, and the modifications that the paper lacks.

use std::collections::{BTreeMap, BTreeSet};

use graphmoot_core::graph::{Edit, EditKind, Weight};
use graphmoot_core::modqa::generate::{Family, Item, Modification, Slice};
use graphmoot_core::modqa::{Answer, Encoding, GraphSpec, Outcome, Problem, Prompting, QuestionKind};
use strum::VariantArray;

use super::grading::verdict;

const FAMILIES: [Family; 3] = [Family::Directed, Family::Weighted, Family::WeightedDirected];

fn small(family: Family) -> Slice {
    Slice { families: vec![family], graphs: Some(1), max_nodes: Some(7), seed: 3, ..Slice::default() }
}

fn printed(family: Family, encoding: Encoding) -> Slice {
    Slice {
        graphs: Some(4),
        questions: vec![QuestionKind::PrintGraph],
        encodings: vec![encoding],
        promptings: vec![Prompting::ZeroShot],
        ..small(family)
    }
}

/// FNV-1a of what `modqa generate` writes.
fn checksum(slice: &Slice) -> String {
    let mut written = Vec::new();
    slice.write_lines(&mut written).unwrap();
    let add = |sum: u64, &byte: &u8| (sum ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    format!("{:016x}", written.iter().fold(0xcbf2_9ce4_8422_2325, add))
}

/// The sums are of the output of the release before these families, with `--seed 3 --graphs 1 --max-nodes 7`.
#[test]
fn the_released_families_keep_their_items_and_their_stored_form() {
    let released = [
        (Family::Random, "d5c58ecfe63a14d3"),
        (Family::Star, "ad1668ec3171b150"),
        (Family::Path, "88459a912b38f202"),
        (Family::Complete, "748f4c17dd24884e"),
        (Family::Empty, "fad22bb5464da849"),
        (Family::Grid, "41607c3ec4df4633"),
        (Family::Static, "8c8906881f8b61a7"),
    ];
    for (family, sum) in released {
        assert_eq!(checksum(&small(family)), sum, "{family}");
    }
    let path = GraphSpec::plain(5, vec![[0, 1], [1, 2], [2, 3], [3, 4]]);
    assert_eq!(checksum(&Slice { seed: 3, graph: Some(path), ..Slice::default() }), "be8380b325400284");
    // A run's id is a hash of this text.
    assert_eq!(
        serde_json::to_string(&small(Family::Star).resolved().without_file_names()).unwrap(),
        r#"{"seed":3,"families":["star"],"graphs":1,"max_nodes":7,"modifications":["add_edge","remove_edge","add_node","remove_node","mix"],"ks":[1,2,3],"questions":["print_graph"],"encodings":["adjacency_matrix"],"promptings":["zero_shot"]}"#
    );
}

#[test]
fn the_further_families_keep_their_items() {
    let sums = FAMILIES.map(|family| checksum(&Slice { ks: vec![2], ..small(family) }));
    insta::assert_snapshot!(sums.join("\n"));
}

/// The final graph by operations on a map of edges, sharing no code with the product. Nodes keep their numbers.
fn graph_by_hand(problem: &Problem) -> Answer {
    let GraphSpec { nodes, edges, directed, weights } = &problem.graph;
    let key = |u: u32, v: u32| if *directed || u < v { [u, v] } else { [v, u] };
    let first_weights = weights.clone().unwrap_or(vec![Weight::ONE; edges.len()]);
    let mut edges: BTreeMap<[u32; 2], Weight> = edges.iter().copied().zip(first_weights).collect();
    let mut issued = *nodes;
    let mut nodes: BTreeSet<u32> = (0..issued).collect();
    for &edit in &problem.operations {
        let taken = edit.edge().and_then(|[u, v]| edges.remove(&key(u, v)));
        assert_eq!(taken.is_some(), edit.edge().is_some() && edit.kind() != EditKind::AddEdge, "{edit:?}");
        let added = match edit {
            Edit::AddEdge { u, v, weight } => vec![(key(u, v), weight.unwrap_or(Weight::ONE))],
            Edit::SetWeight { u, v, weight } => vec![(key(u, v), weight)],
            Edit::ReverseEdge { u, v } => vec![(key(v, u), taken.unwrap())],
            Edit::SubdivideEdge { u, v } => vec![(key(u, issued), taken.unwrap()), (key(issued, v), taken.unwrap())],
            Edit::ContractEdge { u, v } => {
                let moved = |end: u32| if end == v { u } else { end };
                edges.iter().map(|(&[from, to], &weight)| (key(moved(from), moved(to)), weight)).collect()
            }
            _ => Vec::new(),
        };
        for (edge, weight) in added {
            edges.entry(edge).and_modify(|old| *old = weight.min(*old)).or_insert(weight);
        }
        if edit.adds_node() {
            nodes.insert(issued);
            issued += 1;
        }
        nodes.retain(|&node| Some(node) != edit.removed_node());
        edges.retain(|&[u, v], _| u != v && nodes.contains(&u) && nodes.contains(&v));
    }
    let weights = weights.is_some().then(|| edges.values().copied().collect());
    Answer::Graph { nodes: nodes.into_iter().collect(), edges: edges.into_keys().collect(), weights }
}

#[test]
fn each_family_has_its_kind_and_every_suitable_edit_with_the_result_of_working_by_hand() {
    for family in FAMILIES {
        let items = printed(family, Encoding::Incident).items();
        let mut mixed = BTreeSet::new();
        for Item { id, problem, answer, modification, .. } in &items {
            assert_eq!(problem.kind(), family.kind(), "{id}");
            assert_eq!(*answer, graph_by_hand(problem), "{id}");
            let kinds = || problem.operations.iter().map(|edit| edit.kind());
            assert!(kinds().all(|kind| modification.unwrap().edit_kinds().contains(&kind)), "{id}");
            mixed.extend(kinds());
        }
        let suitable = EditKind::VARIANTS.iter().copied().filter(|kind| kind.suits(family.kind()));
        assert_eq!(mixed, suitable.collect(), "{family}");
    }
    let mut graphs = printed(Family::Directed, Encoding::Incident).items().into_iter().map(|item| item.problem.graph);
    let has_opposite_edges = |graph: GraphSpec| graph.edges.iter().any(|&[u, v]| graph.edges.contains(&[v, u]));
    assert!(graphs.any(has_opposite_edges));
}

#[test]
fn an_item_follows_from_its_id_alone_and_extends_the_shorter_sequence() {
    for family in FAMILIES {
        let slice = Slice { graphs: Some(1), promptings: vec![Prompting::Cot1], ..printed(family, Encoding::Got) };
        let items = slice.items();
        for item in &items {
            assert_eq!(Item::with_id(&item.id, None).as_ref(), Some(item));
        }
        for pair in items.windows(2).filter(|pair| pair[0].modification == pair[1].modification) {
            assert!(pair[1].problem.operations.starts_with(&pair[0].problem.operations), "{}", pair[1].id);
        }
    }
}

#[test]
fn worked_answers_are_right_and_an_unedited_graph_is_wrong() {
    for family in FAMILIES {
        for item in (Slice { ks: vec![2], promptings: vec![Prompting::ZeroShot], ..small(family) }).items() {
            let trace = item.problem.solve().unwrap();
            let right = item.problem.worked_answer(&trace);
            assert_eq!(verdict(&item.problem, &right).outcome, Outcome::Correct, "{}: {right}", item.id);
        }
        for item in (Slice { ks: vec![1], ..printed(family, Encoding::AdjacencyMatrix) }).items() {
            let unedited = item.problem.write_graph(&item.problem.solve().unwrap().start);
            assert_eq!(verdict(&item.problem, &unedited).outcome, Outcome::Wrong, "{}", item.id);
        }
    }
}

#[test]
fn worked_examples_make_the_items_own_kind_of_edit() {
    let slice = Slice {
        graphs: Some(1),
        modifications: vec![Modification::ReverseEdge],
        ks: vec![2],
        promptings: vec![Prompting::Cot3, Prompting::Map],
        ..printed(Family::WeightedDirected, Encoding::AdjacencyMatrix)
    };
    let [with_examples, map] = slice.items().try_into().unwrap();
    assert_eq!(with_examples.prompt.matches("a weighted directed graph").count(), 4);
    assert_eq!(with_examples.prompt.matches(": Reverse the edge from").count(), 8);
    assert!(map.prompt.ends_with("write out the entire resulting adjacency matrix.\n\nA:"), "{}", map.prompt);
}

#[test]
fn a_modification_that_no_graph_could_take_is_refused() {
    let check = |family, modification| Slice { modifications: vec![modification], ..small(family) }.check();
    let error = |family, modification| check(family, modification).unwrap_err().to_string();
    assert!(error(Family::Weighted, Modification::ReverseEdge).contains("needs directed graphs"));
    assert!(error(Family::Directed, Modification::SetWeight).contains("needs weighted graphs"));
    assert_eq!(check(Family::Star, Modification::ContractEdge), Ok(()));
}
