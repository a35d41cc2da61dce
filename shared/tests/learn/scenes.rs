//! Scenes of directed, weighted and named graphs.

use graphmoot_core::graph::{Edit, GraphKind, Weight};
use graphmoot_core::learn::code::Coded;
use graphmoot_core::learn::{Change, Diff, Frame, History, Playground, Scene};
use graphmoot_core::modqa::{Encoding, GraphSpec, QuestionKind};
use graphmoot_core::random::{Purpose, Stream};
use strum::VariantArray;

use super::kite_scene;
use crate::modqa::kinds::GRAPH_KINDS;

const BOTH: GraphKind = GraphKind { directed: true, weighted: true };

fn weight(whole: u32) -> Weight {
    Weight::from(whole)
}

/// 0→1 (2), 1→0 (5) and 1→2 (3).
fn roads() -> Scene {
    let weights = Some([2, 5, 3].map(weight).into());
    let graph = GraphSpec { nodes: 3, edges: vec![[0, 1], [1, 0], [1, 2]], directed: true, weights };
    kite_scene(&[]).with_graph(graph).unwrap()
}

fn named(names: [&str; 3]) -> Scene {
    roads().with_named_graph(roads().graph, Some(names.map(str::to_owned).into())).unwrap()
}

fn labels(frame: &Frame) -> Vec<&str> {
    frame.present_nodes().map(|node| node.label.as_str()).collect()
}

#[test]
fn each_new_edit_has_its_title_and_shows_all_that_it_changed() {
    let cases = [
        (Change::ContractEdge(2, 1), Err("That cannot be done: there is no edge from 2 to 1.")),
        (Change::ReverseEdge(0, 1), Err("That cannot be done: there is already an edge from 1 to 0.")),
        (
            Change::ContractEdge(0, 1),
            Ok("Contract edge 0→1: removed [0, 1], added [0, 2], removed [1, 0], removed [1, 2]"),
        ),
        (Change::SubdivideEdge(1, 2, 3), Ok("Subdivide edge 1→2: removed [1, 2], added [1, 3], added [3, 2]")),
        (Change::ReverseEdge(1, 2), Ok("Reverse edge 1→2: removed [1, 2], added [2, 1]")),
        (Change::SetWeight(1, 0, weight(4)), Ok("Set weight of 1→0 to 4: changed [1, 0]")),
        (Change::AddWeightedEdge(2, 1, weight(7)), Ok("Add edge 2→1 with weight 7: added [2, 1]")),
    ];
    for (change, expected) in cases {
        let mut scene = roads();
        let shown = scene.insert(&[change]).map_err(|error| error.to_string()).map(|_| {
            let edges = scene.frame(1).edges.into_iter().filter(|edge| edge.diff != Diff::Kept);
            let edges: Vec<String> = edges.map(|edge| format!("{} {:?}", edge.diff.name(), edge.rows)).collect();
            format!("{}: {}", scene.titles()[0], edges.join(", "))
        });
        assert_eq!(shown.as_deref().map_err(String::as_str), expected);
    }
}

#[test]
fn any_timeline_of_any_kind_plays_as_its_item_solves_and_survives_a_link() {
    for seed in 0..120 {
        let mut stream = Stream::new(seed, Purpose::Graph, [0, 0]);
        let mut scene = Scene { encoding: stream.choose(Encoding::VARIANTS).unwrap(), ..kite_scene(&[]) };
        if seed % 2 == 0 {
            scene.rename(3, "Zoë").unwrap();
        }
        for turn in 0..12 {
            if turn % 4 == 0 {
                scene.set_kind(stream.choose(&GRAPH_KINDS).unwrap());
            }
            scene.step = stream.below(scene.changes.len() + 1);
            scene.insert(&[scene.random_change(seed * 100 + turn).unwrap()]).unwrap();
            let playback = scene.play();
            assert_eq!(playback.frame, scene.frame(scene.step), "seed {seed}");
            assert_eq!((playback.titles, playback.problem), (scene.titles(), scene.problem()), "seed {seed}");
        }
        let problem = scene.problem();
        let end = problem.solve().unwrap().end;
        let frame = scene.frame(scene.changes.len());
        let item_labels: Vec<String> = end.numbers().into_iter().map(|number| problem.label_in(&end, number)).collect();
        assert_eq!(labels(&frame), item_labels, "seed {seed}");
        let cell = |pair| frame.weight(pair).unwrap_or(weight(frame.has_edge(pair).into()));
        let row = |from| frame.present_nodes().map(|to| cell([from, to.key])).collect::<Vec<_>>();
        assert_eq!(frame.present_nodes().map(|node| row(node.key)).collect::<Vec<_>>(), end.matrix(), "seed {seed}");
        assert_eq!(Scene::of(&problem).unwrap().problem(), problem, "seed {seed}");
        let playground = Playground { scene, ..Playground::default() };
        assert_eq!(Playground::from_code(&playground.to_code()), Ok(playground));
    }
}

#[test]
fn a_change_of_kind_keeps_what_it_can_and_names_the_rest() {
    let mut scene = kite_scene(&[Edit::RemoveEdge { u: 4, v: 3 }]);
    scene.set_kind(BOTH);
    assert_eq!(scene.titles(), ["Remove edge 3→4"]);

    let mut scene = Scene { question: QuestionKind::InDegree, ..roads() };
    scene.insert(&[Change::ReverseEdge(1, 2), Change::SetWeight(2, 1, weight(9))]).unwrap();
    assert_eq!(
        scene.set_kind(GraphKind { directed: false, weighted: true }).unwrap(),
        "Made one edge of 1 pair of opposite edges, with the lower weight. \
         Dropped 1 operation that this made impossible: “Reverse edge 1→2”."
    );
    assert_eq!(scene.graph.weights, Some(vec![weight(2), weight(3)]));
    assert_eq!((scene.titles(), scene.step), (vec!["Set weight of 2–1 to 9".to_owned()], 1));
    assert_eq!(scene.question, QuestionKind::PrintGraph);
}

#[test]
fn names_stay_with_their_nodes_and_new_nodes_fit_in() {
    for (names, added) in [(["A", "B", "D"], "E"), (["1", "2", "3"], "4"), (["Anna", "Ben", "New1"], "New2")] {
        let mut scene = named(names);
        scene.insert(&[Change::RemoveNode(0), Change::AddNode(3)]).unwrap();
        assert_eq!(labels(&scene.frame(2)), [names[1], names[2], added]);
        assert!(scene.frame(2).text.contains(&format!("{} has an edge to {}", names[1], names[2])));
        scene.rename(3, "Gone").unwrap();
        scene.delete();
        scene.insert(&[Change::AddNode(scene.fresh_key())]).unwrap();
        assert_eq!(labels(&scene.frame(2))[2], added);
    }
    let mut scene = roads();
    assert_eq!(scene.rename(0, "2").unwrap_err().to_string(), "Two nodes cannot both be called “2”.");
    assert!(scene.rename(0, "two\nlines").is_err());
    scene.rename(0, " Anna ").unwrap();
    assert_eq!(labels(&scene.frame(0)), ["Anna", "1", "2"]);
    scene.rename(0, "").unwrap();
    assert_eq!(scene, roads());
}

#[test]
fn the_text_view_keeps_the_drawings_labels_and_leaves_the_item_alone() {
    let scene = Scene { encoding: Encoding::Expert, ..roads() };
    let viewed = Scene { text_view: Some(Encoding::NeighbourLists), ..scene.clone() };
    assert_eq!(viewed.frame(0).text, "A: B (2)\nB: A (5), C (3)\nC:");
    assert_eq!(viewed.problem(), scene.problem());
}

#[test]
fn undo_takes_back_edits_and_opened_items_but_no_choices() {
    let mut history = History::default();
    let mut scene = kite_scene(&[Edit::AddNode]);
    history.record(kite_scene(&[]), &scene);
    let choose = |scene| Scene { encoding: Encoding::Got, question: QuestionKind::NodeDegree, asked: [3, 2], ..scene };
    scene = choose(scene);
    history.undo(&mut scene);
    assert_eq!(scene, choose(kite_scene(&[])));
    history.redo(&mut scene);
    assert_eq!(scene, choose(kite_scene(&[Edit::AddNode])));

    let mut opened = roads();
    history.record(scene.clone(), &opened);
    history.undo(&mut opened);
    assert_eq!(opened, scene);
    history.redo(&mut opened);
    assert_eq!(opened, roads());
}

#[test]
fn opposite_arrows_part_and_touch_their_nodes_and_a_subdividing_node_lies_on_its_edge() {
    let mut scene = named(["Christopher", "B", "C"]);
    scene.insert(&[Change::SubdivideEdge(1, 2, 3)]).unwrap();
    let positions = scene.positions(vec![[0.25, 0.25], [0.75, 0.25], [0.75, 0.75]]);
    assert_eq!(positions[3], [0.75, 0.5]);
    let frame = scene.frame(1);
    let shapes = frame.shapes(&positions, 0.04);
    assert!(shapes.edges[0].distance_to(shapes.weights[1]) > 0.05);
    for (edge, curve) in frame.edges.iter().zip(&shapes.edges) {
        let target = shapes.nodes[edge.rows[1]].outline;
        let [tip, ..] = curve.arrow(target, 0.03).head;
        assert!((0.0..0.002).contains(&target.gap_to(tip)), "{edge:?}");
    }
}
