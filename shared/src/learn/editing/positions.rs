//! Where a scene's nodes lie, in the unit square.

use super::change::{Change, Key};
use super::scene::Scene;
use crate::graph::layout::{NodeWidth, to_segment};

/// How far to the side of its edge a subdividing node may lie, the best first.
const SIDE_STEPS: [f32; 5] = [0.0, 0.06, -0.06, 0.11, -0.11];
/// The least distance between such a node and any other.
const MIN_DISTANCE: f32 = 0.11;
/// A name with more letters than this makes its node wide.
const MAX_SHORT_NAME_CHARS: usize = 3;

impl Scene {
    /// Most nodes decide it, so that renaming one seldom moves the others.
    pub fn node_width(&self) -> NodeWidth {
        let long_names = self.names.values().filter(|name| name.chars().count() > MAX_SHORT_NAME_CHARS).count();
        if 2 * long_names > self.graph.nodes as usize { NodeWidth::Wide } else { NodeWidth::Round }
    }

    /// By key. `layout` has a position for every key, which holds unless the user has moved the node, or the node
    /// subdivides an edge and there is room on that edge.
    pub fn positions(&self, mut layout: Vec<[f32; 2]>) -> Vec<[f32; 2]> {
        layout.resize(self.key_bound() as usize, [0.5; 2]);
        for (&key, place) in &self.places {
            if let Some(position) = layout.get_mut(key as usize) {
                *position = place.map(|thousandths| f32::from(thousandths.min(1000)) / 1000.0);
            }
        }
        for &change in &self.changes {
            if let Change::SubdivideEdge(u, v, key) = change
                && !self.places.contains_key(&key)
                && let Some(position) = self.room_between([u, v], key, &layout)
            {
                layout[key as usize] = position;
            }
        }
        layout
    }

    /// A scene stores whole numbers, which keeps links short.
    pub fn place(&mut self, key: Key, position: [f32; 2]) {
        self.places.insert(key, position.map(|share| (share * 1000.0).round() as u16));
    }

    fn room_between(&self, ends: [Key; 2], key: Key, positions: &[[f32; 2]]) -> Option<[f32; 2]> {
        let [[x1, y1], [x2, y2]] = ends.map(|end| positions[end as usize]);
        let length = to_segment([x1, y1], [x2, y2], [x2, y2]).max(f32::EPSILON);
        let beside =
            |step: f32| [(x1 + x2) / 2.0 - (y2 - y1) / length * step, (y1 + y2) / 2.0 + (x2 - x1) / length * step];
        let has_room = |point: &[f32; 2]| {
            let mut others = self.all_keys().take_while(|&other| other != key).map(|other| positions[other as usize]);
            let is_inside = point.iter().all(|share| (0.05..=0.95).contains(share));
            is_inside && others.all(|other| to_segment(*point, other, other) >= MIN_DISTANCE)
        };
        SIDE_STEPS.into_iter().map(beside).find(has_room)
    }
}
