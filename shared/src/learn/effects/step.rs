//! All the effects of the edit that led to a scene's step.

use super::effect::{Effect, Property};
use super::properties::{bridges, components, cycles, degrees, shortest_path};
use super::snapshot::Snapshot;
use crate::graph::NodeId;
use crate::learn::editing::{Key, Scene};

/// More would bury the news.
const MOST_SENTENCES: usize = 2;

#[derive(Clone, Debug, PartialEq)]
pub struct StepEffects {
    /// The most far-reaching come first.
    pub effects: Vec<Effect>,
    /// The ends of the shortest path. Where a chosen node is not there, another has taken its place.
    pub path_ends: [Key; 2],
    /// At the start there is no edit, and each effect's `before` is its `after`.
    pub is_start: bool,
}

impl StepEffects {
    pub fn of(scene: &Scene, path_ends: [Key; 2]) -> Self {
        let before = Snapshot::of(scene, scene.step.saturating_sub(1));
        let after = Snapshot::of(scene, scene.step);
        let last_node = after.graph.nodes().last().copied().unwrap_or(NodeId(0));
        let ends = [after.node(path_ends[0]).unwrap_or(NodeId(0)), after.node(path_ends[1]).unwrap_or(last_node)];
        let mut effects = vec![components(Property::Components, &before, &after)];
        if after.graph.kind().directed {
            effects.push(components(Property::StrongComponents, &before, &after));
        }
        effects.push(shortest_path(&before, &after, ends));
        effects.extend([cycles, bridges, degrees].map(|compare| compare(&before, &after)));
        Self { effects, path_ends: ends.map(|end| after.key(end)), is_start: scene.step == 0 }
    }

    pub fn summary(&self) -> String {
        if self.is_start {
            return "This is the graph before any edit.".to_owned();
        }
        let changes = self.effects.iter().filter_map(|effect| effect.change.as_deref());
        let sentences: Vec<&str> = changes.take(MOST_SENTENCES).collect();
        if sentences.is_empty() { "This edit changed none of these.".to_owned() } else { sentences.join(" ") }
    }

    /// The effect on the chosen property, or with no choice the first that is a change.
    pub fn shown(&self, chosen: Option<Property>) -> Option<&Effect> {
        let chosen = self.effects.iter().find(|effect| Some(effect.property) == chosen);
        chosen.or(self.effects.iter().find(|effect| effect.change.is_some())).or(self.effects.first())
    }
}
