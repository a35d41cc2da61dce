//! The graph as a picture in black on white, for slides, printouts and learning platforms.

use std::fmt::Write;

use quick_xml::escape::escape;

use crate::graph::{Outline, Weight};
use crate::learn::editing::{Diff, Frame, Shapes};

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
    let radius = node_radius(frame.nodes.len());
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

/// A layout knows nothing of names, so wide nodes may cover each other, or leave no room for an arrow and a weight.
fn moved_apart(frame: &Frame, places: &[[f32; 2]], radius: f32) -> Vec<[f32; 2]> {
    const MAX_MOVED_NODES: usize = 30;
    const ROUNDS: usize = 60;
    let mut places = places.to_vec();
    if frame.nodes.len() > MAX_MOVED_NODES {
        return places;
    }
    let mut outlines: Vec<Outline> = frame.shapes(&places, radius).nodes.into_iter().map(|node| node.outline).collect();
    let wanted_gap = |first: usize, second: usize| {
        let is_joined = frame.edges.iter().any(|edge| edge.rows == [first, second] || edge.rows == [second, first]);
        radius * if is_joined && frame.kind.weighted { 2.4 } else { 0.9 }
    };
    let pairs = (0..outlines.len()).flat_map(|first| (0..first).map(move |second| (first, second)));
    let pairs: Vec<_> = pairs.map(|(first, second)| (first, second, wanted_gap(first, second))).collect();
    for _ in 0..ROUNDS {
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

fn write_edges(svg: &mut String, frame: &Frame, shapes: &Shapes, radius: f32) {
    svg.push_str("<g fill=\"none\" stroke=\"#667\">\n");
    for (edge, curve) in frame.edges.iter().zip(&shapes.edges) {
        if frame.kind.directed {
            let arrow = curve.arrow(shapes.nodes[edge.rows[1]].outline, radius * ARROW_LENGTH);
            let _ = write!(svg, "<path d=\"{}\"/>", arrow.shaft.path(SIDE));
            let _ = writeln!(svg, "<path d=\"{}\" fill=\"#334\" stroke=\"none\"/>", arrow.head_path(SIDE));
        } else {
            let _ = writeln!(svg, "<path d=\"{}\"/>", curve.path(SIDE));
        }
    }
    svg.push_str("</g>\n");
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
