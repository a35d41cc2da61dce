use graphmoot_core::graph::generate::{Shape, with_kind};
use graphmoot_core::graph::{GraphKind, Weight};
use graphmoot_core::learn::{Scene, export};
use graphmoot_core::modqa::generate::Examples;
use graphmoot_core::modqa::{Encoding, GraphSpec, Prompting, QuestionKind};
use graphmoot_core::random::{Purpose, Stream};
use graphmoot_core::wording::csv_text;
use strum::VariantArray;

use super::{blank_scene, in_short, open, scene_of};

/// Among them are names that start others, the sentences' own words, numbers, and marks that a format must escape.
const NAMES: [[&str; 7]; 4] = [
    ["a", "b", "A", "node", "to", "weight", "s"],
    ["New York", "New", "York", "St. Louis", "Zoë", "Jean-Luc", "東京"],
    ["3", "1", "2", "10", "7", "5", "4"],
    ["<b>&", "O'Brien", "say \"hi\"", "=1+1", "C:\\new", "Paris (Nord)", "x_1"],
];

/// A scene of any kind under the encoding, with up to four operations.
pub fn random_scene(seed: u64, encoding: Encoding) -> Scene {
    let mut stream = Stream::new(seed, Purpose::Graph, [0, 0]);
    let kind = GraphKind { directed: seed & 1 == 1, weighted: seed & 2 == 2 };
    let nodes = 1 + stream.below(7);
    let mut graph = GraphSpec::of(&with_kind(&Shape::Random.draw(nodes as u32, 0.5, &mut stream), kind, &mut stream));
    for weight in graph.weights.iter_mut().flatten() {
        *weight = stream.choose(&["1", "1", "2", "-3", "0.25", "10"]).unwrap().parse::<Weight>().unwrap();
    }
    let names =
        NAMES.get(seed as usize / 4 % 6).map(|names| names[..nodes].iter().map(|&name| name.to_owned()).collect());
    let mut scene = blank_scene(encoding).with_named_graph(graph, names).unwrap();
    for turn in 0..stream.below(5) {
        let change = scene.random_change(seed * 10 + turn as u64).unwrap();
        scene.insert(&[change]).unwrap();
    }
    let questions: Vec<_> = QuestionKind::VARIANTS.iter().copied().filter(|question| question.suits(kind)).collect();
    scene.question = stream.choose(&questions).unwrap();
    scene
}

#[test]
fn every_prompt_pastes_back_as_the_same_graph_and_task() {
    let mut examples = Examples::new(0);
    for &encoding in Encoding::VARIANTS {
        for seed in 0..96 {
            let scene = random_scene(seed, encoding);
            let problem = scene.problem();
            let Ok(trace) = problem.solve() else { continue };
            let prompting = Prompting::VARIANTS[seed as usize % Prompting::VARIANTS.len()];
            let prompt = examples.prompt(&problem, &trace, prompting);
            let opened = open(&prompt);
            assert_eq!((&opened.first.graph, &opened.other), (&scene.graph, &None), "{prompt}");
            let pasted = opened.scene(&blank_scene(Encoding::Got)).unwrap();
            assert_eq!(in_short(&pasted), in_short(&scene), "{prompt}");
            assert_eq!(pasted.titles(), scene.titles(), "{prompt}");
            assert_eq!(pasted.problem().question_text(), problem.question_text(), "{prompt}");
            assert_eq!(opened.prompting, Some(prompting), "{prompt}");
        }
    }
}

#[test]
fn every_export_opens_as_the_same_graph() {
    for seed in 0..240 {
        let scene = random_scene(seed, Encoding::VARIANTS[seed as usize % Encoding::VARIANTS.len()]);
        let frame = scene.frame(scene.step);
        for text in [export::graphml(&frame), export::dot(&frame), csv_text(export::adjacency_matrix(&frame))] {
            let opened = scene_of(&text, Encoding::AdjacencyMatrix);
            assert_eq!((in_short(&opened), opened.graph.kind()), (in_short(&scene), frame.kind), "{text}");
        }
        let Ok(item) = export::item(&scene.problem(), Prompting::Map) else { continue };
        assert_eq!(scene_of(&item, Encoding::Got).problem(), scene.problem(), "{item}");
    }
}

#[test]
fn a_prompt_with_other_words_or_a_response_still_gives_its_graph() {
    let opening =
        "G describes a graph among Portland, OR, Salem, and Bend.\nIn this graph:\nPortland, OR is connected to Salem.";
    let opened = open(&format!("{opening}\n\nQ: Is it planar?\n\nA: G describes a graph among Salem."));
    assert_eq!(opened.names.unwrap(), ["Portland, OR", "Salem", "Bend"]);
    assert_eq!(opened.first.graph.edges, [[0, 1]]);
    assert!(opened.first.remarks[0].starts_with("Read only the graph"), "{:?}", opened.first.remarks);
}

#[test]
fn the_picture_has_each_name_arrow_and_weight_as_text() {
    let scene = scene_of(
        "\"<b>\" -> University of Leeds: -2.5\nUniversity of Leeds -> University of York: 4",
        Encoding::Incident,
    );
    let svg = export::svg(&scene.frame(0), &[[0.5, 0.5]; 3]);
    for text in [">&lt;b&gt;<", ">−2.5<", ">4<", ">Universi…1<", ">Universi…2 is University of York<"] {
        assert!(svg.contains(text), "{text} in {svg}");
    }
    assert_eq!(svg.matches("z\" fill=").count(), 2, "{svg}");
    // The three nodes were given one place.
    let tops: std::collections::BTreeSet<&str> =
        svg.lines().filter(|line| line.contains("#222")).filter_map(|line| line.split('"').nth(3)).collect();
    assert_eq!(tops.len(), 3, "{svg}");
}
