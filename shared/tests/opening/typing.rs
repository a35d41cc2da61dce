use graphmoot_core::learn::Scene;
use graphmoot_core::modqa::Encoding;
use strum::VariantArray;

use super::round_trips::random_scene;
use super::{in_short, scene_of};

/// The operations that replacing a part of the scene's text makes, or the error.
fn typed(scene: &Scene, old: &str, new: &str) -> String {
    let text = scene.frame(0).text;
    assert!(text.contains(old), "{text}");
    let mut scene = scene.clone();
    match scene.apply_text(&text.replacen(old, new, 1)) {
        Ok(_) => scene.titles().join(", "),
        Err(error) => error.to_string(),
    }
}

#[test]
fn the_text_of_any_graph_states_each_edge_and_changes_nothing() {
    for &encoding in Encoding::VARIANTS {
        for seed in 0..48 {
            let scene = random_scene(seed, encoding);
            let frame = scene.frame(scene.step);
            assert_eq!(scene.changes_to(&frame.text), Ok(Vec::new()), "{}", frame.text);
            let stated = frame.stated_edges();
            assert!(
                stated.iter().all(|edge| frame.has_edge(edge.ends) && frame.weight(edge.ends) == edge.weight),
                "{}",
                frame.text
            );
            assert!(stated.len() >= frame.present_edges().count(), "{}", frame.text);
        }
    }
}

#[test]
fn an_adjacency_list_is_edited() {
    let scene = scene_of("0 - 1: 2\n1 - 2: 3", Encoding::NeighbourLists);
    assert_eq!(scene.frame(0).text, "0: 1 (2)\n1: 0 (2) 2 (3)\n2: 1 (3)");
    assert_eq!(typed(&scene, "0: 1 (2)", "0: 1 (2.5)"), "Set weight of 0–1 to 2.5");
    assert_eq!(typed(&scene, "0: 1 (2)", "0: 2 (-4)"), "Remove edge 0–1, Add edge 0–2 with weight -4");
    assert_eq!(typed(&scene, "\n2: 1 (3)", ""), "Remove node 2");
    assert_eq!(typed(&scene, "2: 1 (3)", "2: 1 (3)\n3: 0"), "Add node 3, Add edge 0–3 with weight 1");
    assert_eq!(
        typed(&scene, "(2)\n1: 0 (2)", "(4)\n1: 0 (5)"),
        "The text gives the edge between 1 and 0 two different weights."
    );
    assert!(typed(&scene, "(2)", "(0)").starts_with("Line 1: "));
    assert!(
        typed(&scene_of("0 - 1", Encoding::NeighbourLists), "0: 1", "0: 1 (2)")
            .starts_with("This graph has no weights.")
    );
}

#[test]
fn directed_sentences_with_names_are_edited() {
    let scene = scene_of("Ann Lee -> Bo: 2\nBo -> Cy: 3", Encoding::Friendship);
    assert_eq!(typed(&scene, "Ann Lee likes Bo", "bo likes ann lee"), "Reverse edge Ann Lee→Bo");
    assert_eq!(typed(&scene, "(weight 3).", "(weight 3). Cy -> Bo: 7"), "Add edge Cy→Bo with weight 7");
    assert!(typed(&scene, "likes Cy", "likes Zoë").starts_with("Line 4: “Zoë” is not a node."));
    assert!(typed(&scene, "Bo likes Cy", "Bo <- Cy").starts_with("Line 4: an arrow must point to the right"));

    let mut named = scene.clone();
    named.apply_text(&(scene.frame(0).text.replace("and Cy.", "Cy, and Zoë Fox.") + "\nZoë Fox likes Bo.")).unwrap();
    assert_eq!(in_short(&named), "Ann Lee Bo Cy Zoë Fox | Ann Lee>Bo:2 Bo>Cy:3 Zoë Fox>Bo:1");
}
