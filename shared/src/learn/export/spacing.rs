//! Makes room in a picture. A layout knows nothing of names, so wide nodes may cover each other and the edges.

use crate::graph::Outline;
use crate::learn::editing::Frame;

const MAX_MOVED_NODES: usize = 30;
const ROUNDS: usize = 80;
/// In radii: between two nodes, between two that have an arrow and a weight between them, and beside an edge.
const NODE_GAP: f32 = 0.9;
const WEIGHTED_GAP: f32 = 3.4;
const EDGE_GAP: f32 = 0.7;

/// The places, by key, with each node moved until it is clear of the others and of their edges, as far as it can be.
pub fn moved_apart(frame: &Frame, places: &[[f32; 2]], radius: f32) -> Vec<[f32; 2]> {
    let mut places = places.to_vec();
    if frame.nodes.len() > MAX_MOVED_NODES {
        return places;
    }
    let mut outlines: Vec<Outline> = frame.shapes(&places, radius).nodes.into_iter().map(|node| node.outline).collect();
    let wanted_gap = |first: usize, second: usize| {
        let is_joined = frame.edges.iter().any(|edge| edge.rows == [first, second] || edge.rows == [second, first]);
        radius * if is_joined && frame.kind.weighted { WEIGHTED_GAP } else { NODE_GAP }
    };
    let pairs = (0..outlines.len()).flat_map(|first| (0..first).map(move |second| (first, second)));
    let pairs: Vec<_> = pairs.map(|(first, second)| (first, second, wanted_gap(first, second))).collect();
    // In a dense graph no node can be clear of all edges.
    let avoided_edges = if frame.edges.len() <= 2 * outlines.len() { &frame.edges[..] } else { &[] };
    for _ in 0..ROUNDS {
        for edge in avoided_edges {
            move_off_edge(&mut outlines, edge.rows, radius * EDGE_GAP);
        }
        for &(first, second, gap) in &pairs {
            let [x, y] = separation(outlines[first], outlines[second], gap);
            shift(&mut outlines[first], [x, y]);
            shift(&mut outlines[second], [-x, -y]);
        }
    }
    for (node, outline) in frame.nodes.iter().zip(outlines) {
        if let Some(place) = places.get_mut(node.key as usize) {
            *place = outline.centre;
        }
    }
    places
}

/// Moves the other nodes and the edge's ends away from each other.
fn move_off_edge(outlines: &mut [Outline], ends: [usize; 2], gap: f32) {
    for node in (0..outlines.len()).filter(|node| !ends.contains(node)) {
        let [from, to] = ends.map(|end| outlines[end].centre);
        let outline = outlines[node];
        let [run, rise] = [to[0] - from[0], to[1] - from[1]];
        let length = run.hypot(rise).max(f32::EPSILON);
        let [x, y] = [outline.centre[0] - from[0], outline.centre[1] - from[1]];
        let along = (x * run + y * rise) / length;
        let across = (y * run - x * rise) / length;
        let lacking = outline.radius + outline.stretch * (rise / length).abs() + gap - across.abs();
        if lacking > 0.0 && (0.0..length).contains(&along) {
            let push = lacking.copysign(across) / 4.0;
            let [x, y] = [-rise / length * push, run / length * push];
            shift(&mut outlines[node], [x, y]);
            ends.into_iter().for_each(|end| shift(&mut outlines[end], [-x / 2.0, -y / 2.0]));
        }
    }
}

/// How `first` must move, while `second` moves the opposite way, to leave the `gap` between them.
fn separation(first: Outline, second: Outline, gap: f32) -> [f32; 2] {
    let run = first.centre[0] - second.centre[0];
    let across = (run.abs() - first.stretch - second.stretch).max(0.0).copysign(run);
    let rise = first.centre[1] - second.centre[1];
    let distance = across.hypot(rise);
    let lacking = (first.radius + second.radius + gap - distance).max(0.0) / 2.0;
    if distance == 0.0 { [0.0, lacking] } else { [across / distance * lacking, rise / distance * lacking] }
}

fn shift(outline: &mut Outline, by: [f32; 2]) {
    let margins = [outline.stretch, 0.0].map(|stretch| (stretch + 1.2 * outline.radius).min(0.5));
    outline.centre = [0, 1].map(|axis| (outline.centre[axis] + by[axis]).clamp(margins[axis], 1.0 - margins[axis]));
}
