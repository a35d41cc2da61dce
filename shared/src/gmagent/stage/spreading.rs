//! Lays out a small graph whose nodes are boxes, so that it fills an area and no box covers another.

use std::f32::consts::TAU;

use crate::graph::layout::to_segment;

type Point = [f32; 2];

const STRESS_PASSES: i32 = 40;
const STRESS_COOLING: f32 = 0.9;
const TURNS: u8 = 24;
const SEPARATING_PASSES: usize = 60;
/// An edge this near to a box's centre looks as if it ended there.
const EDGE_CLEARANCE: f32 = 20.0;
/// A shorter edge is mostly hidden by the names at its ends.
const MIN_EDGE_LENGTH: f32 = 65.0;
/// How much worse two boxes that overlap are than an edge that is short, or goes through a box.
const OVERLAP_COST: usize = 10;

/// The boxes' centres. The graph is laid out by stress, and then tried at several angles, of which the clearest wins.
pub fn spread(starts: &[Point], sizes: &[Point], edges: &[[usize; 2]], area: Point) -> Vec<Point> {
    let shape = by_stress(starts, &hop_counts(starts.len(), edges));
    let at_angle = |turn: u8| {
        let mut centres = stretched(&turned(&shape, TAU * f32::from(turn) / f32::from(TURNS)), sizes, area);
        separate(&mut centres, sizes, area);
        centres
    };
    (0..TURNS).map(at_angle).min_by_key(|centres| clutter(centres, sizes, edges)).unwrap_or_default()
}

fn pairs(count: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..count).flat_map(|a| (0..a).map(move |b| (a, b)))
}

/// The length of the shortest path between each two nodes, by Floyd and Warshall.
fn hop_counts(count: usize, edges: &[[usize; 2]]) -> Vec<Vec<f32>> {
    let mut hops = vec![vec![count as f32; count]; count];
    for &[a, b] in edges {
        hops[a][b] = 1.0;
        hops[b][a] = 1.0;
    }
    for via in 0..count {
        for (a, b) in pairs(count) {
            let shortest = hops[a][b].min(hops[a][via] + hops[via][b]);
            hops[a][b] = shortest;
            hops[b][a] = shortest;
        }
    }
    hops
}

/// Moves each two nodes towards a distance of as many units as there are hops between them, ever more gently.
fn by_stress(starts: &[Point], hops: &[Vec<f32>]) -> Vec<Point> {
    let mut points = starts.to_vec();
    for pass in 0..STRESS_PASSES {
        let rate = 8.0 * STRESS_COOLING.powi(pass);
        for (a, b) in pairs(points.len()) {
            let offset = [0, 1].map(|axis| points[a][axis] - points[b][axis]);
            let distance = offset[0].hypot(offset[1]).max(f32::EPSILON);
            let pull = (rate / hops[a][b].powi(2)).min(1.0) * (distance - hops[a][b]) / (2.0 * distance);
            for axis in [0, 1] {
                points[a][axis] -= pull * offset[axis];
                points[b][axis] += pull * offset[axis];
            }
        }
    }
    points
}

fn turned(points: &[Point], angle: f32) -> Vec<Point> {
    let (sin, cos) = angle.sin_cos();
    points.iter().map(|[x, y]| [x * cos - y * sin, x * sin + y * cos]).collect()
}

/// Fits the points to the area. A graph under three hops across is not stretched to its edges.
fn stretched(points: &[Point], sizes: &[Point], area: Point) -> Vec<Point> {
    let mut centres = points.to_vec();
    for axis in [0, 1] {
        let low = points.iter().map(|point| point[axis]).fold(f32::INFINITY, f32::min);
        let high = points.iter().map(|point| point[axis]).fold(f32::NEG_INFINITY, f32::max);
        let mean_size = sizes.iter().map(|size| size[axis]).sum::<f32>() / sizes.len() as f32;
        let scale = (area[axis] - mean_size) / (high - low).max(2.5);
        for centre in &mut centres {
            centre[axis] = area[axis] / 2.0 + scale * (centre[axis] - (low + high) / 2.0);
        }
    }
    centres
}

/// How far two boxes reach into each other along each axis, if they do.
fn overlap(centres: &[Point], sizes: &[Point], (a, b): (usize, usize)) -> Option<Point> {
    let depth =
        [0, 1].map(|axis| (sizes[a][axis] + sizes[b][axis]) / 2.0 - (centres[a][axis] - centres[b][axis]).abs());
    depth.iter().all(|&depth| depth > 0.0).then_some(depth)
}

/// Pushes overlapping boxes apart by the shorter way, and keeps all of them inside the area.
fn separate(centres: &mut [Point], sizes: &[Point], area: Point) {
    for _ in 0..SEPARATING_PASSES {
        for (a, b) in pairs(centres.len()) {
            let Some(depth) = overlap(centres, sizes, (a, b)) else { continue };
            let axis = usize::from(depth[1] < depth[0]);
            let push = (depth[axis] / 2.0 + 1.0).copysign(centres[a][axis] - centres[b][axis]);
            centres[a][axis] += push;
            centres[b][axis] -= push;
        }
        for (centre, size) in centres.iter_mut().zip(sizes) {
            for axis in [0, 1] {
                centre[axis] = centre[axis].min(area[axis] - size[axis] / 2.0).max(size[axis] / 2.0);
            }
        }
    }
}

fn clutter(centres: &[Point], sizes: &[Point], edges: &[[usize; 2]]) -> usize {
    let overlaps = pairs(centres.len()).filter_map(|pair| overlap(centres, sizes, pair)).count();
    let mut crossed_boxes = 0;
    for &[from, to] in edges {
        let others = (0..centres.len()).filter(|&node| node != from && node != to);
        let is_crossed = |&node: &usize| to_segment(centres[node], centres[from], centres[to]) < EDGE_CLEARANCE;
        crossed_boxes += others.filter(is_crossed).count();
    }
    let length = |[from, to]: [usize; 2]| (centres[from][0] - centres[to][0]).hypot(centres[from][1] - centres[to][1]);
    let short_edges = edges.iter().filter(|&&ends| length(ends) < MIN_EDGE_LENGTH).count();
    OVERLAP_COST * overlaps + crossed_boxes + short_edges
}
