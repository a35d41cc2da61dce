//! The graph as a picture in black on white, for slides, printouts and learning platforms.

use std::fmt::Write;

use quick_xml::escape::escape;

use super::spacing::moved_apart;
use crate::graph::{Arrow, EdgeCurve, Outline, Weight};
use crate::learn::editing::{Diff, Frame, FrameEdge, Shapes};

const SIDE: f32 = 800.0;
/// In node radii.
const ARROW_LENGTH: f32 = 0.62;
const WEIGHT_SIZE: f32 = 0.8;
const NOTE_SIZE: f32 = 20.0;
const NOTE_HEIGHT: f32 = 26.0;

/// The radius of a node's circle, as a share of the drawing's side.
pub fn node_radius(node_count: usize) -> f32 {
    (0.17 / (node_count as f32).sqrt()).min(0.042)
}

/// `places` is by key, in the unit square. Names that are too long for their nodes are given in full underneath.
pub fn svg(frame: &Frame, places: &[[f32; 2]]) -> String {
    let mut frame = without_removed(frame);
    let radius = picture_radius(&frame);
    let mut notes = shorten_names(&mut frame, places, radius);
    let shapes = frame.shapes(&moved_apart(&frame, places, radius), radius);
    if frame.kind.weighted && shapes.weights.len() < shapes.edges.len() {
        notes.push("There are too many edges to show their weights.".to_owned());
    }

    let height = SIDE + notes.len() as f32 * NOTE_HEIGHT;
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{SIDE}\" height=\"{height}\" viewBox=\"0 0 {SIDE} {height}\" \
         font-family=\"sans-serif\" text-anchor=\"middle\" stroke-width=\"{:.1}\">\n\
         <title>A drawing of {}, with {}</title>\n\
         <rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n",
        radius * SIDE / 12.0,
        frame.kind.in_words(),
        frame.size()
    );
    write_edges(&mut svg, &frame, &shapes, radius);
    for (edge, &place) in frame.edges.iter().zip(&shapes.weights) {
        write_weight(&mut svg, edge.weight.unwrap_or(Weight::ONE), place, radius * WEIGHT_SIZE);
    }
    write_arrowheads(&mut svg, &frame, &shapes, radius);
    for node in &shapes.nodes {
        write_outline(&mut svg, node.outline, "#222");
        write_text(&mut svg, &node.text, node.outline.centre, node.font_size);
    }
    for (line, note) in notes.iter().enumerate() {
        let y = SIDE + (line as f32 + 0.6) * NOTE_HEIGHT;
        let _ = writeln!(
            svg,
            "<text x=\"12\" y=\"{y}\" font-size=\"{NOTE_SIZE}\" text-anchor=\"start\">{}</text>",
            escape(note)
        );
    }
    svg + "</svg>\n"
}

/// Names and weights need room, so a graph that has many of them gets smaller nodes.
fn picture_radius(frame: &Frame) -> f32 {
    let has_long_names = frame.nodes.iter().any(|node| node.label.chars().count() > 3);
    let needs_room = has_long_names || frame.kind.weighted;
    node_radius(frame.nodes.len() * if needs_room { 2 } else { 1 })
}

fn without_removed(frame: &Frame) -> Frame {
    let mut present = frame.clone();
    let removed_above = |row: usize| frame.nodes[..row].iter().filter(|node| node.diff == Diff::Removed).count();
    present.nodes.retain(|node| node.diff != Diff::Removed);
    present.edges.retain(|edge| edge.diff != Diff::Removed);
    for edge in &mut present.edges {
        edge.rows = edge.rows.map(|row| row - removed_above(row));
    }
    present
}

/// Numbers the names that a drawing would cut short, since two may start alike. Returns a line that explains each.
fn shorten_names(frame: &mut Frame, places: &[[f32; 2]], radius: f32) -> Vec<String> {
    const KEPT_CHARS: usize = 8;
    let shapes = frame.shapes(places, radius);
    let mut notes = Vec::new();
    for (node, _) in frame.nodes.iter_mut().zip(shapes.nodes).filter(|(node, shape)| node.label != shape.text) {
        let start: String = node.label.chars().take(KEPT_CHARS).collect();
        let short = format!("{}…{}", start.trim_end(), notes.len() + 1);
        notes.push(format!("{short} is {}", node.label));
        node.label = short;
    }
    notes
}

fn arrows<'a>(frame: &'a Frame, shapes: &'a Shapes, radius: f32) -> impl Iterator<Item = Arrow> + 'a {
    let arrow = move |(edge, curve): (&FrameEdge, &EdgeCurve)| {
        curve.arrow(shapes.nodes[edge.rows[1]].outline, radius * ARROW_LENGTH)
    };
    frame.edges.iter().zip(&shapes.edges).filter(|_| frame.kind.directed).map(arrow)
}

fn write_edges(svg: &mut String, frame: &Frame, shapes: &Shapes, radius: f32) {
    let shafts: Vec<EdgeCurve> = arrows(frame, shapes, radius).map(|arrow| arrow.shaft).collect();
    svg.push_str("<g fill=\"none\" stroke=\"#667\">\n");
    for curve in if frame.kind.directed { &shafts } else { &shapes.edges } {
        let _ = writeln!(svg, "<path d=\"{}\"/>", curve.path(SIDE));
    }
    svg.push_str("</g>\n");
}

/// After the weights, whose ground would otherwise hide the head of a short edge.
fn write_arrowheads(svg: &mut String, frame: &Frame, shapes: &Shapes, radius: f32) {
    for arrow in arrows(frame, shapes, radius) {
        let _ = writeln!(svg, "<path d=\"{}\" fill=\"#334\"/>", arrow.head_path(SIDE));
    }
}

/// On a white ground, so that no edge strikes it through.
fn write_weight(svg: &mut String, weight: Weight, centre: [f32; 2], font_size: f32) {
    let text = weight.to_string().replace('-', "−");
    let stretch = (text.chars().count() - 1) as f32 * font_size * 0.26;
    write_outline(svg, Outline { centre, radius: font_size * 0.52, stretch }, "none");
    write_text(svg, &text, centre, font_size);
}

fn write_outline(svg: &mut String, Outline { centre: [x, y], radius, stretch }: Outline, stroke: &str) {
    let [left, top, width, height] =
        [x - stretch - radius, y - radius, 2.0 * (stretch + radius), 2.0 * radius].map(|share| share * SIDE);
    let _ = write!(
        svg,
        "<rect x=\"{left:.1}\" y=\"{top:.1}\" width=\"{width:.1}\" height=\"{height:.1}\" rx=\"{:.1}\" fill=\"#fff\" \
         stroke=\"{stroke}\"/>",
        height / 2.0
    );
}

fn write_text(svg: &mut String, text: &str, [x, y]: [f32; 2], font_size: f32) {
    let [x, y, font_size] = [x, y, font_size].map(|share| share * SIDE);
    let _ = writeln!(
        svg,
        "<text x=\"{x:.1}\" y=\"{y:.1}\" dy=\".35em\" font-size=\"{font_size:.1}\">{}</text>",
        escape(text)
    );
}
