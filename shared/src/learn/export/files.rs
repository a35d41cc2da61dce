//! Files for other programs. Each keeps the names, directions and weights, and opens again as the same graph.

use std::fmt::Write;

use quick_xml::escape::escape;

use crate::graph::{GraphKind, Weight};
use crate::learn::editing::{Diff, Frame};
use crate::modqa::generate::{Examples, Item, Modification};
use crate::modqa::{Problem, ProblemError, Prompting};

/// The labels of each edge's ends, and its weight.
fn edges(frame: &Frame) -> impl Iterator<Item = ([&str; 2], Option<Weight>)> {
    let present = frame.edges.iter().filter(|edge| edge.diff != Diff::Removed);
    present.map(|edge| (edge.rows.map(|row| frame.nodes[row].label.as_str()), edge.weight))
}

pub fn graphml(frame: &Frame) -> String {
    let mut text = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n".to_owned();
    text += "<graphml xmlns=\"http://graphml.graphdrawing.org/xmlns\">\n";
    if frame.kind.weighted {
        text += "  <key id=\"weight\" for=\"edge\" attr.name=\"weight\" attr.type=\"double\"/>\n";
    }
    let direction = if frame.kind.directed { "directed" } else { "undirected" };
    let _ = writeln!(text, "  <graph id=\"G\" edgedefault=\"{direction}\">");
    for node in frame.present_nodes() {
        let _ = writeln!(text, "    <node id=\"{}\"/>", escape(&node.label));
    }
    for ([source, target], weight) in edges(frame) {
        let _ = write!(text, "    <edge source=\"{}\" target=\"{}\"", escape(source), escape(target));
        let _ = match weight {
            Some(weight) => writeln!(text, "><data key=\"weight\">{weight}</data></edge>"),
            None => writeln!(text, "/>"),
        };
    }
    text + "  </graph>\n</graphml>\n"
}

/// Graphviz draws an edge's `label`, and other programs read its `weight`.
pub fn dot(frame: &Frame) -> String {
    let quoted = |label: &str| format!("\"{}\"", label.replace('\\', "\\\\").replace('"', "\\\""));
    let (keyword, link) = if frame.kind.directed { ("digraph", "->") } else { ("graph", "--") };
    let mut text = format!("{keyword} G {{\n");
    if frame.kind.weighted {
        text += "  edge [weight=1];\n";
    }
    for node in frame.present_nodes() {
        let _ = writeln!(text, "  {};", quoted(&node.label));
    }
    for ([source, target], weight) in edges(frame) {
        let attributes = weight.map(|weight| format!(" [weight={weight}, label=\"{weight}\"]")).unwrap_or_default();
        let _ = writeln!(text, "  {} {link} {}{attributes};", quoted(source), quoted(target));
    }
    text + "}\n"
}

/// With the nodes' labels along both margins. The corner says whether rows are sources, and whether cells are weights.
pub fn adjacency_matrix(frame: &Frame) -> Vec<Vec<String>> {
    let corner = match frame.kind {
        GraphKind { directed: false, weighted: false } => "",
        GraphKind { directed: false, weighted: true } => "weight",
        GraphKind { directed: true, weighted: false } => "from/to",
        GraphKind { directed: true, weighted: true } => "weight from/to",
    };
    let mut cells = vec![vec![Weight::ZERO; frame.nodes.len()]; frame.nodes.len()];
    for edge in frame.edges.iter().filter(|edge| edge.diff != Diff::Removed) {
        let [from, to] = edge.rows;
        cells[from][to] = edge.weight.unwrap_or(Weight::ONE);
        if !frame.kind.directed {
            cells[to][from] = cells[from][to];
        }
    }
    let present: Vec<usize> = (0..frame.nodes.len()).filter(|&row| frame.nodes[row].diff != Diff::Removed).collect();
    let mut header = vec![corner.to_owned()];
    header.extend(frame.present_nodes().map(|node| node.label.clone()));
    let mut rows = vec![header];
    for &row in &present {
        let mut line = vec![frame.nodes[row].label.clone()];
        line.extend(present.iter().map(|&column| cells[row][column].to_string()));
        rows.push(line);
    }
    rows
}

/// One line in the form that `modqa generate` writes.
pub fn item(problem: &Problem, prompting: Prompting) -> Result<String, ProblemError> {
    let trace = problem.solve()?;
    let nodes_ever = 0..trace.end.graph().ids_issued();
    let names = problem.has_names().then(|| nodes_ever.map(|number| problem.label(number)).collect());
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
