//! The curve of an edge in a drawing. An edge bends round any node in its way, or it would look like two edges.

use std::fmt::Write;

use super::layout::to_segment;
use super::outline::Outline;

/// Past this many nodes no one reads single edges, and none bends round a node.
const MAX_NODES: usize = 30;
/// Distances are measured to this many straight pieces of the curve.
const PIECES: u8 = 8;
/// How far the control point is moved to either side, in node radii, the least first.
const BENDS: [f32; 7] = [0.0, 2.0, -2.0, 3.5, -3.5, 5.0, -5.0];
/// Two opposite edges each bend to their own right, and so part.
const ONE_SIDED_BENDS: [f32; 3] = [1.8, 3.5, 5.0];
/// How near a curve may come to the centre of a node, in radii.
const CLEARANCE: f32 = 1.25;

/// A quadratic curve in the unit square.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct EdgeCurve {
    ends: [[f32; 2]; 2],
    control: Option<[f32; 2]>,
}

/// The end of a directed edge.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Arrow {
    /// The edge as far as the head.
    pub shaft: EdgeCurve,
    /// The tip, and then the two other corners.
    pub head: [[f32; 2]; 3],
}

fn between_points(from: [f32; 2], to: [f32; 2], share: f32) -> [f32; 2] {
    [from[0] + (to[0] - from[0]) * share, from[1] + (to[1] - from[1]) * share]
}

impl EdgeCurve {
    /// The least bent curve that keeps clear of all `nodes` but its own ends. If none does, a straight line.
    pub fn between(ends: [[f32; 2]; 2], nodes: &[[f32; 2]], radius: f32) -> Self {
        Self::first_clear(ends, nodes, radius, &BENDS)
    }

    /// As [`Self::between`], for a directed edge that has another going the opposite way.
    pub fn beside_opposite(ends: [[f32; 2]; 2], nodes: &[[f32; 2]], radius: f32) -> Self {
        Self::first_clear(ends, nodes, radius, &ONE_SIDED_BENDS)
    }

    fn first_clear(ends: [[f32; 2]; 2], nodes: &[[f32; 2]], radius: f32, bends: &[f32]) -> Self {
        let [[x1, y1], [x2, y2]] = ends;
        let length = ((x2 - x1) * (x2 - x1) + (y2 - y1) * (y2 - y1)).sqrt().max(f32::EPSILON);
        let [run, rise] = [(x2 - x1) / length, (y2 - y1) / length];
        // Measured along the edge and across it, the curve is a parabola, whose distance from a node is cheap to find.
        let is_clear_of = |bend: f32, &[x, y]: &[f32; 2]| {
            let share = ((x - x1) * run + (y - y1) * rise) / length;
            if share <= 0.001 || share >= 0.999 {
                return true;
            }
            let gap = (y - y1) * run - (x - x1) * rise - 2.0 * share * (1.0 - share) * bend;
            let slope = 2.0 * (1.0 - 2.0 * share) * bend / length;
            gap * gap > (CLEARANCE * radius) * (CLEARANCE * radius) * (1.0 + slope * slope)
        };
        let obstacles = if nodes.len() > MAX_NODES { &[] } else { nodes };
        let clear = bends.iter().find(|&&radii| obstacles.iter().all(|node| is_clear_of(radii * radius, node)));
        let bend = clear.unwrap_or(&bends[0]) * radius;
        let control = (bend != 0.0).then_some([(x1 + x2) / 2.0 - rise * bend, (y1 + y2) / 2.0 + run * bend]);
        Self { ends, control }
    }

    /// `share` is 0 at the start, and 1 at the end.
    pub fn point_at(&self, share: f32) -> [f32; 2] {
        let [from, to] = self.ends;
        let Some(control) = self.control else { return between_points(from, to, share) };
        between_points(between_points(from, control, share), between_points(control, to, share), share)
    }

    pub fn distance_to(&self, point: [f32; 2]) -> f32 {
        if self.control.is_none() {
            return to_segment(point, self.ends[0], self.ends[1]);
        }
        let at = |piece: u8| self.point_at(f32::from(piece) / f32::from(PIECES));
        (0..PIECES).map(|piece| to_segment(point, at(piece), at(piece + 1))).fold(f32::MAX, f32::min)
    }

    /// The edge as an arrow whose tip touches `target`, the node at its end.
    pub fn arrow(&self, target: Outline, head_length: f32) -> Arrow {
        let tip = self.point_at(self.share_at_gap(target, 0.0));
        let share = self.share_at_gap(target, head_length);
        let [x, y] = self.point_at(share);
        let [across_x, across_y] = [(tip[1] - y) * 0.42, (x - tip[0]) * 0.42];
        let control = self.control.map(|control| between_points(self.ends[0], control, share));
        Arrow {
            shaft: Self { ends: [self.ends[0], [x, y]], control },
            head: [tip, [x + across_x, y + across_y], [x - across_x, y - across_y]],
        }
    }

    /// How far along it is when it has come within `gap` of `target`, by bisection.
    fn share_at_gap(&self, target: Outline, gap: f32) -> f32 {
        let [mut outside, mut inside] = [0.0, 1.0];
        for _ in 0..10 {
            let middle = (outside + inside) / 2.0;
            if target.gap_to(self.point_at(middle)) > gap {
                outside = middle;
            } else {
                inside = middle;
            }
        }
        outside
    }

    /// As SVG path data, in a square of `side` pixels.
    pub fn path(&self, side: f32) -> String {
        let mut path = String::with_capacity(32);
        write_point(&mut path, 'M', self.ends[0], side);
        if let Some(control) = self.control {
            write_point(&mut path, 'Q', control, side);
        }
        write_point(&mut path, if self.control.is_some() { ' ' } else { 'L' }, self.ends[1], side);
        path
    }
}

impl Arrow {
    /// The head as closed SVG path data, in a square of `side` pixels.
    pub fn head_path(&self, side: f32) -> String {
        let mut path = String::with_capacity(32);
        for (command, corner) in ['M', 'L', 'L'].into_iter().zip(self.head) {
            write_point(&mut path, command, corner, side);
        }
        path + "z"
    }
}

fn write_point(path: &mut String, command: char, [x, y]: [f32; 2], side: f32) {
    let _ = write!(path, "{command}{} {}", (x * side).round() as i32, (y * side).round() as i32);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_edge_bends_only_round_a_node_in_its_way() {
        let nodes = [[0.1, 0.5], [0.9, 0.5], [0.4, 0.5]];
        assert_eq!(EdgeCurve::between([nodes[0], nodes[2]], &nodes, 0.04).path(100.0), "M10 50L40 50");
        let bent = EdgeCurve::between([nodes[0], nodes[1]], &nodes, 0.04);
        assert!(bent.distance_to(nodes[2]) > 0.05, "{bent:?}");
        assert_eq!(bent.path(100.0), "M10 50Q50 64 90 50", "{bent:?}");
    }
}
