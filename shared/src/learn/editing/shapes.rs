//! Where a frame's nodes, edges and weights are drawn, in the unit square.

use super::frame::{Frame, FrameEdge, FrameNode};
use crate::graph::{EdgeCurve, Outline};
use crate::wording::clipped;

/// In a larger graph, nodes that were as wide as their names would cover each other.
const MAX_WIDENED_NODES: usize = 30;
/// A drawing with more edges has no room for their weights.
const MAX_WEIGHTS: usize = 120;
const MAX_CIRCLE_CHARS: usize = 2;
const MAX_LABEL_CHARS: usize = 12;
/// The font size of a name in a widened node, in radii.
const NAME_SCALE: f32 = 0.8;
/// The width of an average letter, as a share of the font size.
const LETTER_WIDTH: f32 = 0.65;
/// How far along an edge its weight may stand, the best first.
const WEIGHT_SHARES: [f32; 5] = [0.5, 0.38, 0.62, 0.28, 0.72];

#[derive(Clone, Debug, PartialEq)]
pub struct NodeShape {
    pub outline: Outline,
    /// The label, cut short if it is long.
    pub text: String,
    pub font_size: f32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Shapes {
    /// One for each of [`Frame::nodes`].
    pub nodes: Vec<NodeShape>,
    /// One for each of [`Frame::edges`], from centre to centre.
    pub edges: Vec<EdgeCurve>,
    /// Where each edge's weight stands. It is empty if there are no weights, or too many to draw.
    pub weights: Vec<[f32; 2]>,
}

impl Frame {
    /// `places` is by key.
    pub fn shapes(&self, places: &[[f32; 2]], radius: f32) -> Shapes {
        let may_widen = self.nodes.len() <= MAX_WIDENED_NODES;
        let shape = |node: &FrameNode| {
            node_shape(node, places.get(node.key as usize).copied().unwrap_or_default(), radius, may_widen)
        };
        let nodes: Vec<NodeShape> = self.nodes.iter().map(shape).collect();
        let centres: Vec<[f32; 2]> = nodes.iter().map(|node| node.outline.centre).collect();
        let curve = |&FrameEdge { rows: [from, to], .. }: &FrameEdge| {
            let ends = [centres[from], centres[to]];
            let has_opposite =
                self.kind.directed && self.edges.binary_search_by_key(&[to, from], |edge| edge.rows).is_ok();
            if has_opposite {
                EdgeCurve::beside_opposite(ends, &centres, radius)
            } else {
                EdgeCurve::between(ends, &centres, radius)
            }
        };
        let edges: Vec<EdgeCurve> = self.edges.iter().map(curve).collect();
        let shows_weights = self.kind.weighted && edges.len() <= MAX_WEIGHTS;
        let weights = if shows_weights { weight_places(&edges, &nodes, radius) } else { Vec::new() };
        Shapes { nodes, edges, weights }
    }
}

fn node_shape(node: &FrameNode, [x, y]: [f32; 2], radius: f32, may_widen: bool) -> NodeShape {
    let text = clipped(&node.label, MAX_LABEL_CHARS);
    let letters = text.chars().count();
    if letters <= MAX_CIRCLE_CHARS || !may_widen {
        let outline = Outline { centre: [x, y], radius, stretch: 0.0 };
        return NodeShape { outline, text, font_size: radius * node.label_scale() };
    }
    let font_size = radius * NAME_SCALE;
    let stretch = (letters as f32 * font_size * LETTER_WIDTH - radius) / 2.0;
    // A wide node near the side moves in, so that its whole name is in the drawing.
    let margin = (stretch + radius * 1.2).min(0.5);
    NodeShape { outline: Outline { centre: [x.clamp(margin, 1.0 - margin), y], radius, stretch }, text, font_size }
}

/// Each weight takes the first place on its edge that is clear of the nodes, the other edges and the weights before it.
fn weight_places(edges: &[EdgeCurve], nodes: &[NodeShape], radius: f32) -> Vec<[f32; 2]> {
    const MAX_AVOIDED_EDGES: usize = 40;
    let avoided_edges = if edges.len() <= MAX_AVOIDED_EDGES { edges } else { &[] };
    let mut labels: Vec<Outline> = Vec::new();
    for edge in edges {
        let is_clear = |&point: &[f32; 2]| {
            let mut outlines = nodes.iter().map(|node| &node.outline).chain(&labels);
            outlines.all(|outline| outline.gap_to(point) > radius * 0.6)
        };
        let is_unambiguous = |&point: &[f32; 2]| {
            avoided_edges.iter().all(|other| other == edge || other.distance_to(point) > radius * 0.6)
        };
        let mut clear = WEIGHT_SHARES.into_iter().map(|share| edge.point_at(share)).filter(is_clear);
        let centre = clear.clone().find(is_unambiguous).or_else(|| clear.next()).unwrap_or(edge.point_at(0.5));
        labels.push(Outline { centre, radius: radius * 0.5, stretch: 0.0 });
    }
    labels.into_iter().map(|label| label.centre).collect()
}
