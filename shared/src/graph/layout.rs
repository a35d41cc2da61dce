//! Positions for drawing a graph.

use fjadra::{Link, ManyBody, Node, PositionX, PositionY, SimulationBuilder};

use super::Graph;

/// A force-directed (Barnes-Hut) layout inside the unit square, indexed by node id. Costs O(n log n) a tick.
pub fn force_layout(graph: &Graph) -> Vec<[f32; 2]> {
    let node_count = graph.ids_issued() as usize;
    if node_count < 2 {
        return vec![[0.5, 0.5]; node_count];
    }
    // Large graphs cool faster, which keeps the time bounded.
    let ticks = (600_000 / node_count).clamp(20, 200);
    let edges = graph.edges();
    let mut simulation = SimulationBuilder::new()
        .with_alpha_decay(1.0 - 0.001_f64.powf(1.0 / ticks as f64))
        .build((0..node_count).map(|_| Node::default()))
        .add_force("links", Link::new(edges.iter().map(|[u, v]| (u.index(), v.index()))))
        .add_force("repulsion", ManyBody::new())
        .add_force("x", PositionX::new().strength(0.06))
        .add_force("y", PositionY::new().strength(0.06));
    simulation.tick(ticks);
    into_unit_square(&simulation.positions().collect::<Vec<_>>())
}

fn into_unit_square(positions: &[[f64; 2]]) -> Vec<[f32; 2]> {
    let [(left, right), (top, bottom)] = [0, 1].map(|axis| {
        positions.iter().fold((f64::MAX, f64::MIN), |(low, high), point| (low.min(point[axis]), high.max(point[axis])))
    });
    let side = (right - left).max(bottom - top).max(f64::EPSILON);
    let centre = [(left + right) / 2.0, (top + bottom) / 2.0];
    positions.iter().map(|point| [0, 1].map(|axis| (0.5 + (point[axis] - centre[axis]) / side) as f32)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::graph::NodeId;

    #[test]
    fn joined_nodes_lie_closer_than_separate_ones() {
        let triangles = [[0, 1], [1, 2], [0, 2], [3, 4], [4, 5], [3, 5]].map(|ends| ends.map(NodeId));
        let points = force_layout(&Graph::from_edges(6, triangles));
        let distance = |a: usize, b: usize| (points[a][0] - points[b][0]).hypot(points[a][1] - points[b][1]);
        assert!(distance(0, 1) < (3..6).map(|other| distance(0, other)).sum::<f32>() / 3.0);
        assert!(points.iter().flatten().all(|coordinate| (0.0..=1.0).contains(coordinate)));
    }

    #[test]
    fn a_graph_without_edges_is_laid_out() {
        assert!(force_layout(&Graph::with_nodes(3)).iter().flatten().all(|coordinate| coordinate.is_finite()));
    }
}
