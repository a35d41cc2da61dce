//! The graph at a step, as files. Labels are the encodings' own, letters and digits only, so none needs escaping.

use std::collections::BTreeSet;

use super::editing::{Frame, FrameNode};
use crate::graph::EdgeCurve;
use crate::modqa::generate::{Examples, Item, Modification};
use crate::modqa::{Problem, ProblemError, Prompting};

const PICTURE_SIDE: f32 = 800.0;

fn each_node(frame: &Frame, line: impl Fn(&FrameNode) -> String) -> String {
    frame.present_nodes().map(line).collect()
}

pub fn graphml(frame: &Frame) -> String {
    let nodes = each_node(frame, |node| format!("    <node id=\"{}\"/>\n", node.label));
    let edge = |[u, v]: [&FrameNode; 2]| format!("    <edge source=\"{}\" target=\"{}\"/>\n", u.label, v.label);
    let edges: String = frame.present_edges().map(edge).collect();
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<graphml xmlns=\"http://graphml.graphdrawing.org/xmlns\">\n  \
         <graph id=\"G\" edgedefault=\"undirected\">\n{nodes}{edges}  </graph>\n</graphml>\n"
    )
}

pub fn dot(frame: &Frame) -> String {
    let nodes = each_node(frame, |node| format!("  \"{}\";\n", node.label));
    let edges: String =
        frame.present_edges().map(|[u, v]| format!("  \"{}\" -- \"{}\";\n", u.label, v.label)).collect();
    format!("graph G {{\n{nodes}{edges}}}\n")
}

/// With the nodes' labels along both margins.
pub fn adjacency_matrix(frame: &Frame) -> Vec<Vec<String>> {
    let edges: BTreeSet<_> = frame.present_edges().flat_map(|[u, v]| [[u.key, v.key], [v.key, u.key]]).collect();
    let mut header = vec![String::new()];
    header.extend(frame.present_nodes().map(|node| node.label.clone()));
    let mut rows = vec![header];
    for node in frame.present_nodes() {
        let mut row = vec![node.label.clone()];
        row.extend(frame.present_nodes().map(|other| u8::from(edges.contains(&[node.key, other.key])).to_string()));
        rows.push(row);
    }
    rows
}

/// The radius of a node's circle, as a share of the drawing's side.
pub fn node_radius(node_count: usize) -> f32 {
    (0.17 / (node_count as f32).sqrt()).min(0.042)
}

/// Black on white, for slides and print. `places` is by key, in the unit square.
pub fn svg(frame: &Frame, places: &[[f32; 2]]) -> String {
    let place = |node: &FrameNode| places.get(node.key as usize).copied().unwrap_or_default();
    let obstacles: Vec<[f32; 2]> = frame.present_nodes().map(place).collect();
    let radius = PICTURE_SIDE * node_radius(obstacles.len());
    let line = |ends| {
        format!("<path d=\"{}\"/>\n", EdgeCurve::between(ends, &obstacles, radius / PICTURE_SIDE).path(PICTURE_SIDE))
    };
    let lines: String = frame.present_edges().map(|ends| line(ends.map(place))).collect();
    let nodes = each_node(frame, |node| {
        let [x, y] = place(node).map(|share| share * PICTURE_SIDE);
        format!(
            "<circle cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"{radius:.1}\" fill=\"#fff\" stroke=\"#222\"/>\
             <text x=\"{x:.1}\" y=\"{y:.1}\" dy=\".35em\" font-size=\"{:.1}\">{}</text>\n",
            radius * node.label_scale(),
            node.label
        )
    });
    let stroke_width = radius / 12.0;
    let size = frame.size();
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{PICTURE_SIDE}\" height=\"{PICTURE_SIDE}\" \
         viewBox=\"0 0 {PICTURE_SIDE} {PICTURE_SIDE}\" font-family=\"sans-serif\" text-anchor=\"middle\" \
         stroke-width=\"{stroke_width:.1}\">\n\
         <title>A graph of {size}</title>\n\
         <rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n\
         <g fill=\"none\" stroke=\"#667\">\n{lines}</g>\n\
         {nodes}</svg>\n"
    )
}

/// One line in the form that `modqa generate` writes.
pub fn item(problem: &Problem, prompting: Prompting) -> Result<String, ProblemError> {
    let trace = problem.solve()?;
    let nodes_ever = 0..trace.end.graph().ids_issued();
    let names = problem.encoding.has_names().then(|| nodes_ever.map(|number| problem.label(number)).collect());
    let item = Item {
        id: "playground".to_owned(),
        graph_id: "playground".to_owned(),
        modification: Modification::of(&problem.operations),
        prompt: Examples::new(0).prompt(problem, &trace, prompting),
        problem: Problem { names, ..problem.clone() },
        answer: trace.answer,
        prompting,
    };
    Ok(serde_json::to_string(&item).unwrap_or_default() + "\n")
}
