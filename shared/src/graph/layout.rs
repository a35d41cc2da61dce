//! Positions for drawing a graph.

use fjadra::{Link, ManyBody, Node, PositionX, PositionY, SimulationBuilder};

use super::simple::{Graph, NodeId};
use crate::random::{Purpose, Stream};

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

/// How wide a drawing's nodes are.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum NodeWidth {
    Round,
    /// As wide as a name such as "Sheffield".
    Wide,
}

impl NodeWidth {
    /// As a multiple of a node's height.
    fn ratio(self) -> f32 {
        match self {
            Self::Round => 1.0,
            Self::Wide => 2.2,
        }
    }
}

/// Positions in the unit square for the graph's nodes, then for `spare` more, each where there is most room left.
/// Adding a node to a drawing then moves no other.
pub fn layout_with_room(graph: &Graph, spare: usize, width: NodeWidth) -> Vec<[f32; 2]> {
    const MAX_SMALL_GRAPH_NODES: usize = 24;
    let is_small = graph.node_count() <= MAX_SMALL_GRAPH_NODES;
    let layout = if is_small { small_graph_layout(graph, width) } else { force_layout(graph) };
    let margin = if is_small { 0.11 } else { 0.04 };
    let mut points: Vec<[f32; 2]> =
        layout.iter().map(|point| point.map(|share| margin + (1.0 - 2.0 * margin) * share)).collect();
    let mut spots = Spot::grid(graph, &points);
    for _ in 0..spare {
        let Some(best) = spots.iter().max_by(|a, b| a.score().total_cmp(&b.score())) else { break };
        let point = best.point;
        for spot in &mut spots {
            spot.room = spot.room.min(distance(spot.point, point));
        }
        points.push(point);
    }
    points
}

/// A place where a node could be added.
struct Spot {
    point: [f32; 2],
    /// The distance to the nearest node, or twice that to the nearest edge.
    room: f32,
}

impl Spot {
    fn grid(graph: &Graph, points: &[[f32; 2]]) -> Vec<Self> {
        const SPOTS_PER_SIDE: u16 = 23;
        // Edges are avoided only while they are few enough to be read one by one.
        let edges = if graph.edge_count() < 100 { graph.edges() } else { Vec::new() };
        let coordinate = |step: u16| 0.06 + 0.88 * f32::from(step) / f32::from(SPOTS_PER_SIDE - 1);
        let spot = |index: u16| {
            let point = [coordinate(index % SPOTS_PER_SIDE), coordinate(index / SPOTS_PER_SIDE)];
            let to_nodes = points.iter().map(|&node| distance(point, node));
            let to_edges = edges.iter().map(|[u, v]| 2.0 * to_segment(point, points[u.index()], points[v.index()]));
            Self { point, room: to_nodes.chain(to_edges).fold(f32::MAX, f32::min) }
        };
        (0..SPOTS_PER_SIDE * SPOTS_PER_SIDE).map(spot).collect()
    }

    /// Once there is enough room, nearer the middle is better than further into a corner.
    fn score(&self) -> f32 {
        self.room.min(0.24) - 0.05 * distance(self.point, [0.5, 0.5])
    }
}

fn distance(a: [f32; 2], b: [f32; 2]) -> f32 {
    to_segment(a, b, b)
}

/// The layout with places for `count` nodes in all: a new one lies beside the middle of its neighbours.
pub fn with_added_nodes(mut layout: Vec<[f32; 2]>, count: usize, edges: &[[NodeId; 2]]) -> Vec<[f32; 2]> {
    for node in layout.len()..count {
        let neighbours = edges.iter().filter(|[_, later]| later.index() == node);
        let points: Vec<[f32; 2]> =
            neighbours.filter_map(|[earlier, _]| layout.get(earlier.index()).copied()).collect();
        let middle = |axis: usize| {
            if points.is_empty() {
                0.04
            } else {
                points.iter().map(|point| point[axis]).sum::<f32>() / points.len() as f32
            }
        };
        let (sin, cos) = (node as f32).sin_cos();
        layout.push([middle(0) + 0.02 * cos, middle(1) + 0.02 * sin]);
    }
    layout
}

/// The distance from a point to the nearest point of a line segment.
pub fn to_segment([x, y]: [f32; 2], from: [f32; 2], to: [f32; 2]) -> f32 {
    let run = to[0] - from[0];
    let rise = to[1] - from[1];
    let along =
        (((x - from[0]) * run + (y - from[1]) * rise) / (run * run + rise * rise).max(f32::EPSILON)).clamp(0.0, 1.0);
    // `hypot` is several times slower in wasm, and this runs for every edge and node of a drawing.
    let across = x - from[0] - along * run;
    let down = y - from[1] - along * rise;
    (across * across + down * down).sqrt()
}

/// A layout in which every edge can be followed. It is the first of several force layouts in which no node touches
/// another node or an edge, or else the clearest of those and a ring. Each attempt costs O(n × m).
fn small_graph_layout(graph: &Graph, width: NodeWidth) -> Vec<[f32; 2]> {
    const CLEAR_ENOUGH: f32 = 0.1;
    let attempts = if width == NodeWidth::Wide { 24 } else { 8 };
    let count = graph.ids_issued();
    let edges = graph.edges();
    // The simulation starts from the order of the nodes, so another order gives another layout.
    let attempt = |attempt: u64| {
        let mut renamed: Vec<NodeId> = (0..count).map(NodeId).collect();
        Stream::new(attempt, Purpose::Pivots, [1, 0]).shuffle(&mut renamed);
        let points =
            force_layout(&Graph::from_edges(count, edges.iter().map(|ends| ends.map(|node| renamed[node.index()]))));
        renamed.iter().map(|node| points[node.index()]).collect::<Vec<_>>()
    };
    let on_ring = |node: u32| (std::f32::consts::TAU * node as f32 / count as f32).sin_cos();
    let ring: Vec<[f32; 2]> = (0..count).map(on_ring).map(|(sin, cos)| [0.5 + sin / 2.0, 0.5 - cos / 2.0]).collect();
    let mut best_gap = clearance(&ring, &edges, width);
    let mut best = ring;
    for points in (0..attempts).map(attempt) {
        let gap = clearance(&points, &edges, width);
        if gap >= CLEAR_ENOUGH {
            return points;
        }
        if gap > best_gap {
            best_gap = gap;
            best = points;
        }
    }
    best
}

/// The least distance from a node to an edge that is not its own, or half that to another node.
fn clearance(points: &[[f32; 2]], edges: &[[NodeId; 2]], width: NodeWidth) -> f32 {
    // Squeezed like this, wide nodes are round.
    let squeezed: Vec<[f32; 2]> = points.iter().map(|&[x, y]| [x / width.ratio(), y]).collect();
    let points = &squeezed;
    let gaps = points.iter().enumerate().flat_map(|(node, &point)| {
        let foreign = edges.iter().map(|ends| ends.map(NodeId::index)).filter(move |ends| !ends.contains(&node));
        let to_nodes = points[..node].iter().map(move |&other| distance(point, other) / 2.0);
        foreign.map(move |[u, v]| to_segment(point, points[u], points[v])).chain(to_nodes)
    });
    gaps.fold(f32::MAX, f32::min)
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

    #[test]
    fn joined_nodes_lie_closer_than_separate_ones() {
        let triangles = [[0, 1], [1, 2], [0, 2], [3, 4], [4, 5], [3, 5]].map(|ends| ends.map(NodeId));
        let points = force_layout(&Graph::from_edges(6, triangles));
        let distance = |a: usize, b: usize| (points[a][0] - points[b][0]).hypot(points[a][1] - points[b][1]);
        assert!(distance(0, 1) < (3..6).map(|other| distance(0, other)).sum::<f32>() / 3.0);
        assert!(points.iter().flatten().all(|coordinate| (0.0..=1.0).contains(coordinate)));
    }

    #[test]
    fn in_a_small_drawing_no_edge_runs_through_a_node() {
        for seed in 0..20 {
            let graph = crate::graph::generate::erdos_renyi(8, 0.4, &mut Stream::new(seed, Purpose::Graph, [0, 0]));
            let points = small_graph_layout(&graph, NodeWidth::Round);
            assert!(clearance(&points, &graph.edges(), NodeWidth::Round) >= 0.1, "seed {seed}");
        }
    }

    #[test]
    fn wide_nodes_get_more_room_than_a_layout_for_round_ones_would_leave_them() {
        let total_room = |width: NodeWidth| -> f32 {
            let room = |seed| {
                let graph = crate::graph::generate::erdos_renyi(8, 0.3, &mut Stream::new(seed, Purpose::Graph, [0, 0]));
                clearance(&small_graph_layout(&graph, width), &graph.edges(), NodeWidth::Wide)
            };
            (0..10).map(room).sum()
        };
        assert!(total_room(NodeWidth::Wide) > total_room(NodeWidth::Round));
    }

    #[test]
    fn a_graph_without_edges_is_laid_out() {
        assert!(force_layout(&Graph::with_nodes(3)).iter().flatten().all(|coordinate| coordinate.is_finite()));
    }
}
