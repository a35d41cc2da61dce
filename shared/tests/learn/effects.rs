//! What the panel "What did the edit change?" says and marks.

use graphmoot_core::graph::Edit;
use graphmoot_core::learn::{Effect, Property, Scene, StepEffects};
use graphmoot_core::modqa::{GraphSpec, Problem, Question};

use super::{kite, kite_scene};

fn effect(step: &StepEffects, property: Property) -> &Effect {
    step.effects.iter().find(|effect| effect.property == property).unwrap()
}

fn changed(step: &StepEffects) -> Vec<Property> {
    step.effects.iter().filter(|effect| effect.change.is_some()).map(|effect| effect.property).collect()
}

#[test]
fn removing_a_bridge_splits_the_graph_and_cuts_the_path() {
    let step = StepEffects::of(&kite_scene(&[Edit::RemoveEdge { u: 2, v: 3 }]), [0, 4]);
    assert_eq!(step.summary(), "The graph now has 2 components, where it had 1. No path leads from 0 to 4 any more.");
    assert_eq!(changed(&step), [Property::Components, Property::ShortestPath, Property::Bridges, Property::Degrees]);
    let letters: Vec<&str> = step.shown(None).unwrap().marks.notes.iter().map(|(_, note)| note.as_str()).collect();
    assert_eq!(letters, ["A", "A", "A", "B", "B"]);
    assert_eq!(effect(&step, Property::ShortestPath).before, "0–2–3–4 (length 3)");
    let degrees = effect(&step, Property::Degrees);
    assert_eq!([&degrees.before, &degrees.after], ["2 has 3; 3 has 2", "2 has 2; 3 has 1"]);
}

#[test]
fn the_cycle_that_is_marked_is_one_that_the_edit_closed() {
    let step = StepEffects::of(&kite_scene(&[Edit::add_edge(2, 4)]), [0, 1]);
    assert_eq!(step.summary(), "The cycle 2–4–3–2 is new. The graph now has 0 bridges, where it had 2.");
    assert_eq!(step.shown(None).unwrap().marks.edges, [[2, 4], [3, 4], [2, 3]]);
}

#[test]
fn renumbering_changes_no_property_and_a_removed_end_is_replaced() {
    let step = StepEffects::of(&kite_scene(&[Edit::RemoveNode { node: 0 }]), [0, 4]);
    assert_eq!(step.path_ends, [1, 4]);
    assert_eq!(step.summary(), "No cycle is left. 0–1 is now a bridge.");
    let path = effect(&step, Property::ShortestPath);
    assert_eq!([&path.before, &path.after], ["1–2–3–4 (length 3)", "0–1–2–3 (length 3)"]);
    assert_eq!(path.change, None);
}

#[test]
fn directions_weights_and_names_count() {
    let weights = Some(["0.1", "0.2", "5"].map(|weight| weight.parse().unwrap()).into());
    let graph = GraphSpec { nodes: 3, edges: vec![[0, 1], [1, 2], [0, 2]], directed: true, weights };
    let names = Some(["Ann", "Bo", "Cy"].map(str::to_owned).into());
    let after = |edits: &[Edit]| {
        let problem = Problem { graph: graph.clone(), names: names.clone(), ..kite(edits, Question::PrintGraph) };
        StepEffects::of(&Scene::of(&problem).unwrap(), [0, 2])
    };
    let set_weight = |weight: &str| Edit::SetWeight { u: 0, v: 2, weight: weight.parse().unwrap() };

    let start = after(&[]);
    assert_eq!(changed(&start), []);
    assert_eq!(effect(&start, Property::ShortestPath).after, "Ann→Bo→Cy (length 0.3)");
    assert_eq!(after(&[set_weight("4")]).summary(), "This edit changed none of these.");
    let shorter = "The shortest path from Ann to Cy now has length -1, where it had 0.3.";
    assert_eq!(after(&[set_weight("-1")]).summary(), shorter);

    let reverse = Edit::ReverseEdge { u: 0, v: 2 };
    let cycle = "The graph now has 1 strong component, where it had 3. The graph now has a cycle: Cy→Ann→Bo→Cy.";
    assert_eq!(after(&[reverse]).summary(), cycle);
    let negative = after(&[set_weight("-1"), reverse]);
    let sentence = "A cycle of negative length now lies on the way from Ann to Cy.";
    assert_eq!(effect(&negative, Property::ShortestPath).change.as_deref(), Some(sentence));
}
