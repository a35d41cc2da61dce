use graphmoot_core::graph::Edit::{self, AddNode, RemoveNode};
use graphmoot_core::graph::generate::Shape;
use graphmoot_core::graph::layout::{NodeWidth, layout_with_room, to_segment};
use graphmoot_core::import::File;
use graphmoot_core::learn::{Change, Diff, MAX_CHANGES, Scene, export, open_graph};
use graphmoot_core::modqa::generate::Slice;
use graphmoot_core::modqa::{Encoding, Prompting};
use graphmoot_core::random::{Purpose, Stream};
use strum::VariantArray;

use super::kite_scene;
use crate::modqa::asserts::{assert_contains, assert_starts_with};

fn stream(seed: u64) -> Stream {
    Stream::new(seed, Purpose::Graph, [0, 0])
}

#[test]
fn a_removal_shows_the_leaving_node_and_the_old_numbers() {
    let mut scene = kite_scene(&[RemoveNode { node: 1 }]);
    let frame = scene.frame(1);
    let nodes: Vec<_> = frame.nodes.iter().map(|node| (node.label.as_str(), node.was.as_deref(), node.diff)).collect();
    assert_eq!(nodes[..3], [("0", None, Diff::Kept), ("1", None, Diff::Removed), ("1", Some("2"), Diff::Kept)]);
    assert_eq!(frame.size(), "4 nodes and 3 edges");
    assert_eq!(frame.renumbering().unwrap(), "The later nodes are renumbered: 2 → 1, 3 → 2, 4 → 3.");
    scene.encoding = Encoding::Friendship;
    assert_eq!(scene.frame(1).renumbering().unwrap(), "The other nodes keep their labels.");
}

#[test]
fn later_operations_keep_their_nodes_when_an_earlier_one_changes() {
    let mut scene = kite_scene(&[AddNode, Edit::add_edge(5, 4)]);
    scene.step = 0;
    scene.insert(&[Change::AddNode(scene.fresh_key()), Change::RemoveNode(0)]).unwrap();
    assert_eq!(scene.titles(), ["Add node 5", "Remove node 0", "Add node 5", "Add edge 5–3"]);
    assert_eq!(scene.swap(3), Ok(()));
    assert_eq!(scene.titles(), ["Add node 5", "Add node 6", "Remove node 0", "Add edge 5–3"]);
    scene.step = 2;
    assert_eq!(scene.delete().unwrap(), "Dropped 1 later operation that this made impossible: “Add edge 5–3”.");
    assert_eq!((scene.titles(), scene.step), (vec!["Add node 5".to_owned(), "Remove node 0".to_owned()], 1));
}

#[test]
fn an_impossible_edit_is_explained_and_changes_nothing() {
    let mut scene = kite_scene(&[AddNode, Edit::add_edge(5, 4)]);
    scene.encoding = Encoding::Expert;
    let before = scene.clone();
    let refusals = [
        (Change::AddEdge(0, 1), "A and B are already joined"),
        (Change::RemoveEdge(0, 4), "there is no edge between A and E"),
        (Change::AddEdge(2, 2), "an edge needs two different nodes"),
    ];
    for (change, why) in refusals {
        assert_eq!(scene.insert(&[change]).unwrap_err().to_string(), format!("That cannot be done: {why}."));
    }
    assert_contains(
        scene.insert(&(0..6).map(Change::RemoveNode).collect::<Vec<_>>()).unwrap_err(),
        "the last node has to stay",
    );
    assert_starts_with(scene.swap(1).unwrap_err(), "Operation 1 would be impossible: it names a node");
    assert_eq!(scene, before);
}

#[test]
fn any_run_of_edits_leaves_a_solvable_item_whose_text_leads_from_step_to_step() {
    for seed in 0..200 {
        let mut stream = stream(seed);
        let mut scene = kite_scene(&[]);
        scene.encoding = stream.choose(Encoding::PAPER).unwrap();
        for turn in 0..14 {
            scene.step = stream.below(scene.changes.len() + 1);
            match stream.below(6) {
                0 => {
                    scene.delete();
                }
                1 => {
                    // An impossible swap is refused, and changes nothing.
                    let _ = scene.swap(scene.step + 1);
                }
                _ => {
                    let change = scene.random_change(seed * 100 + turn).unwrap();
                    scene.insert(&[change]).unwrap();
                }
            }
            assert_eq!(scene.check(), Ok(()), "seed {seed}");
        }
        assert_eq!(
            scene.problem().solve().unwrap().end.graph().edge_count(),
            scene.frame(scene.changes.len()).present_edges().count()
        );
        // Under a matrix, the text after a removal is in the new numbers, which typing does not use.
        if scene.encoding == Encoding::AdjacencyMatrix {
            continue;
        }
        for step in 0..scene.changes.len() {
            let mut typed = Scene { step, ..scene.clone() };
            let wanted = scene.frame(step + 1).text;
            assert_eq!(typed.changes_to(&scene.frame(step).text), Ok(Vec::new()));
            typed.insert(&typed.changes_to(&wanted).unwrap()).unwrap();
            assert_eq!(typed.frame(typed.step).text, wanted, "seed {seed}");
        }
    }
}

#[test]
fn typed_sentences_become_operations_or_name_their_fault() {
    let scene = kite_scene(&[]);
    let text = scene.frame(0).text;
    let changes = |old: &str, new: &str| scene.changes_to(&text.replacen(old, new, 1));
    assert_eq!(changes("nodes 1, 2.", "nodes 1, 4."), Ok(vec![Change::RemoveEdge(0, 2), Change::AddEdge(0, 4)]));
    assert_eq!(changes("0, 1, 2, 3, and 4", "0, 2, 4"), Ok(vec![Change::RemoveNode(3), Change::RemoveNode(1)]));
    assert_eq!(changes("In this graph:", "5: 0"), Ok(vec![Change::AddNode(5), Change::AddEdge(0, 5)]));
    assert_eq!(
        changes("and 4", "4, 9").unwrap_err().to_string(),
        "There is no node 9. The next node to be added is called 5."
    );
    assert_eq!(
        changes("nodes 1, 2.", "nodes 1, Zoë.").unwrap_err().to_string(),
        "Line 3: “Zoë” is not a node. To add it, name it among the nodes, or give it a line of the adjacency list."
    );
    assert_eq!(
        changes("nodes 1, 2.", "nodes 0.").unwrap_err().to_string(),
        "Line 3: a node cannot be joined to itself."
    );
    assert_eq!(changes("to nodes 1, 2.", "to").unwrap_err().to_string(), "Line 3: an edge needs two nodes.");
}

#[test]
fn each_edge_is_found_in_its_sentence() {
    for (encoding, sentence, mention) in [
        (Encoding::Incident, "Node 0 is connected to nodes 1, 2.", "1"),
        (Encoding::AdjacencyList, "(0, 1)", "(0, 1)"),
        (Encoding::Expert, "A -> B", "A -> B"),
    ] {
        let frame = Scene { encoding, ..kite_scene(&[]) }.frame(0);
        let (text, first) = (&frame.text, frame.stated_edges().remove(0));
        assert_eq!((first.ends, &text[first.sentence], &text[first.mention]), ([0, 1], sentence, mention));
    }
}

#[test]
fn an_item_of_the_benchmark_opens_and_is_exported_with_the_same_prompt() {
    let slice = Slice { graphs: Some(1), ks: vec![4], promptings: vec![Prompting::ZeroShot], ..Slice::default() };
    for item in slice.items() {
        let line = serde_json::to_string(&item).unwrap();
        let opened = open_graph(File { name: "item.json", bytes: line.as_bytes() }).unwrap();
        assert_eq!(opened.prompting, Some(item.prompting));
        let exported = export::item(&opened.scene(&kite_scene(&[])).unwrap().problem(), item.prompting).unwrap();
        assert_contains(exported, &serde_json::to_string(&item.prompt).unwrap());
    }
}

#[test]
fn shapes_have_their_edges_at_any_size() {
    let edges = |shape: Shape, nodes| shape.draw(nodes, 1.0, &mut stream(0)).edge_count();
    assert_eq!(Shape::VARIANTS.iter().map(|&shape| edges(shape, 9)).collect::<Vec<_>>(), [36, 8, 8, 9, 8, 12, 36, 0]);
    for &shape in Shape::VARIANTS {
        assert_eq!(edges(shape, 1), 0, "{shape:?}");
        assert!(edges(shape, 2) <= 1, "{shape:?}");
    }
}

#[test]
fn added_nodes_have_room_of_their_own() {
    for seed in 0..10 {
        let places = layout_with_room(&Shape::Random.draw(8, 0.4, &mut stream(seed)), MAX_CHANGES, NodeWidth::Round);
        assert_eq!(places.len(), 8 + MAX_CHANGES);
        for added in 8..13 {
            let gap = places[..added].iter().map(|&other| to_segment(places[added], other, other)).fold(1.0, f32::min);
            assert!(gap > 2.5 * export::node_radius(13), "seed {seed}");
        }
    }
}
