//! What is pasted, typed or dropped on the playground opens as the graph that was meant.

mod files;
mod notations;
mod round_trips;
mod typing;

use graphmoot_core::import::File;
use graphmoot_core::learn::{Opened, Scene, open_graph};
use graphmoot_core::modqa::{Encoding, GraphSpec, Problem, Question};

fn try_open(text: &str) -> Result<Opened, String> {
    open_graph(File { name: "pasted", bytes: text.as_bytes() }).map_err(|error| error.to_string())
}

fn open(text: &str) -> Opened {
    try_open(text).unwrap_or_else(|error| panic!("{error}\n{text}"))
}

fn blank_scene(encoding: Encoding) -> Scene {
    let graph = GraphSpec::plain(1, Vec::new());
    Scene::of(&Problem { graph, encoding, operations: Vec::new(), question: Question::NodeCount, names: None }).unwrap()
}

fn scene_of(text: &str, encoding: Encoding) -> Scene {
    open(text).scene(&blank_scene(encoding)).unwrap()
}

/// The nodes in order, and then the edges: `a b c | a>b:2 b>c:1`.
fn in_short(scene: &Scene) -> String {
    let frame = scene.frame(scene.step);
    let link = if frame.kind.directed { '>' } else { '-' };
    let edge = |[u, v]: [&graphmoot_core::learn::FrameNode; 2]| {
        let weight = frame.weight([u.key, v.key]).map(|weight| format!(":{weight}")).unwrap_or_default();
        format!("{}{link}{}{weight}", u.label, v.label)
    };
    let nodes: Vec<String> = frame.present_nodes().map(|node| node.label.clone()).collect();
    format!("{} | {}", nodes.join(" "), frame.present_edges().map(edge).collect::<Vec<_>>().join(" "))
}

/// Each text must open as its graph, which ends in `?` if the direction is assumed. All failures are shown together.
fn assert_open_as(cases: &[(&str, &str)]) {
    let outcome = |text: &str| {
        let opened = try_open(text)?;
        let scene = opened.scene(&blank_scene(Encoding::AdjacencyMatrix)).map_err(|error| error.to_string())?;
        Ok::<_, String>(in_short(&Scene { step: 0, ..scene }) + if opened.other.is_some() { " ?" } else { "" })
    };
    let wrong = cases.iter().filter(|(text, expected)| outcome(text).as_deref() != Ok(expected));
    let wrong: Vec<String> =
        wrong.map(|(text, expected)| format!("{text:?}\n  is {:?}\n  not {expected}", outcome(text))).collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

/// Each text must be refused with, or open with a remark that has, these words.
fn assert_told(cases: &[(&str, &str)]) {
    let told = |text: &str| {
        try_open(text).map_or_else(|error| format!("Refused: {error}"), |opened| opened.first.remarks.join(" "))
    };
    let wrong = cases.iter().filter(|(text, words)| !told(text).contains(words));
    let wrong: Vec<String> =
        wrong.map(|(text, words)| format!("{text:?}\n  says {}\n  not {words}", told(text))).collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
