//! The curve of an edge in a drawing. An edge bends round any node in its way, or it would look like two edges.

use super::layout::to_segment;

/// Past this many nodes no one reads single edges, and all stay straight.
const MAX_NODES: usize = 30;
/// Distances are measured to this many straight pieces of the curve.
const PIECES: u8 = 8;
/// How far the control point is moved to either side, in node radii, the least first.
const BENDS: [f32; 6] = [2.0, -2.0, 3.5, -3.5, 5.0, -5.0];

/// A quadratic curve in the unit square.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct EdgeCurve {
    ends: [[f32; 2]; 2],
    control: Option<[f32; 2]>,
}

impl EdgeCurve {
    /// The least bent curve that keeps clear of all `nodes` but its own ends. If none does, a straight line.
    pub fn between(ends: [[f32; 2]; 2], nodes: &[[f32; 2]], radius: f32) -> Self {
        let [[x1, y1], [x2, y2]] = ends;
        let straight = Self { ends, control: None };
        if nodes.len() > MAX_NODES {
            return straight;
        }
        let length = (x2 - x1).hypot(y2 - y1).max(f32::EPSILON);
        let bent = |radii: f32| {
            let control = [
                (x1 + x2) / 2.0 - (y2 - y1) / length * radii * radius,
                (y1 + y2) / 2.0 + (x2 - x1) / length * radii * radius,
            ];
            Self { ends, control: Some(control) }
        };
        let is_clear =
            |curve: &Self| nodes.iter().all(|node| ends.contains(node) || curve.distance_to(*node) > 1.25 * radius);
        if is_clear(&straight) {
            return straight;
        }
        BENDS.into_iter().map(bent).find(is_clear).unwrap_or(straight)
    }

    pub fn distance_to(&self, point: [f32; 2]) -> f32 {
        let [from, to] = self.ends;
        let Some(control) = self.control else { return to_segment(point, from, to) };
        let at = |piece: u8| {
            let share = f32::from(piece) / f32::from(PIECES);
            [0, 1].map(|axis| {
                (1.0 - share) * ((1.0 - share) * from[axis] + 2.0 * share * control[axis]) + share * share * to[axis]
            })
        };
        (0..PIECES).map(|piece| to_segment(point, at(piece), at(piece + 1))).fold(f32::MAX, f32::min)
    }

    /// As SVG path data, in a square of `side` pixels.
    pub fn path(&self, side: f32) -> String {
        let pixel =
            |point: [f32; 2]| format!("{} {}", (point[0] * side).round() as i32, (point[1] * side).round() as i32);
        let [from, to] = self.ends.map(pixel);
        match self.control {
            Some(control) => format!("M{from}Q{} {to}", pixel(control)),
            None => format!("M{from}L{to}"),
        }
    }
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
