//! Recognises a graph in the standard prompt's words. It reads the graph back and writes it again, so that only the
//! exact words pass.

use strum::VariantArray;

use crate::graph::{GraphKind, NumberedGraph, Weight};
use crate::modqa::encoding::Encoding;
use crate::modqa::graph_spec::GraphSpec;
use crate::modqa::labels::Labels;

const INCIDENT_VERBS: [&str; 3] = [" is connected to ", " has an edge to ", " has edges to "];

/// Whether the text ends with the standard introduction of any graph, in any encoding.
pub(super) fn ends_with_standard_graph(text: &str) -> bool {
    let kinds = [false, true].map(|directed| [false, true].map(|weighted| GraphKind { directed, weighted }));
    let is_standard = |encoding: Encoding, kind: GraphKind| {
        let Some(start) = text.rfind(&encoding.opening_words(kind)) else { return false };
        rewritten(&text[start..], encoding, kind).is_some_and(|standard| standard == text[start..])
    };
    Encoding::VARIANTS.iter().any(|&encoding| kinds.iter().flatten().any(|&kind| is_standard(encoding, kind)))
}

fn rewritten(text: &str, encoding: Encoding, kind: GraphKind) -> Option<String> {
    let (heading, body) = text.split_once('\n')?;
    let body = body.trim_start();
    let names = names_in(heading, body, encoding)?;
    let edges = match encoding {
        Encoding::AdjacencyMatrix => matrix_edges(body)?,
        _ => listed_edges(body, encoding, kind, &names)?,
    };
    let (edges, weights) = edges.into_iter().unzip();
    let nodes = names.len() as u32;
    let graph = GraphSpec { nodes, edges, directed: kind.directed, weights: kind.weighted.then_some(weights) };
    let state = NumberedGraph::new(graph.build().ok()?, encoding.numbering());
    let labels = if are_numbers(&names) { Labels::Numbers } else { Labels::Given { names: &names, row_edits: &[] } };
    Some(encoding.introduce(&state, labels))
}

fn are_numbers(names: &[String]) -> bool {
    names.iter().enumerate().all(|(number, name)| *name == number.to_string())
}

fn names_in(heading: &str, body: &str, encoding: Encoding) -> Option<Vec<String>> {
    let list = match (encoding, heading.split_once("in order, to ")) {
        (Encoding::NeighbourLists, _) => {
            return body.lines().map(|line| Some(line.split_once(':')?.0.to_owned())).collect();
        }
        (Encoding::AdjacencyMatrix, None) => return Some((0..body.lines().count()).map(|it| it.to_string()).collect()),
        (Encoding::AdjacencyMatrix, Some((_, rest))) => {
            [". Each entry", ". An entry", ":"].iter().find_map(|end| rest.rsplit_once(end))?.0
        }
        _ => heading.split_once(" among ")?.1.trim_start_matches("nodes ").strip_suffix('.')?,
    };
    let (most, last) = list.rsplit_once(" and ").unwrap_or(("", list));
    let names = most.trim_end_matches(',').split(", ").chain([last]);
    Some(names.filter(|name| !name.is_empty()).map(str::to_owned).collect())
}

fn matrix_edges(body: &str) -> Option<Vec<([u32; 2], Weight)>> {
    let mut edges = Vec::new();
    for (u, row) in (0..).zip(body.lines()) {
        for (v, cell) in (0..).zip(row.trim_matches(['[', ']', ' ']).split_whitespace()) {
            if cell != "0" {
                edges.push(([u, v], cell.parse().ok()?));
            }
        }
    }
    Some(edges)
}

fn listed_edges(body: &str, encoding: Encoding, kind: GraphKind, names: &[String]) -> Option<Vec<([u32; 2], Weight)>> {
    let number = |name: &str| names.iter().position(|known| known == name.trim()).map(|number| number as u32);
    let statements: Vec<&str> = match encoding {
        Encoding::NeighbourLists => body.lines().collect(),
        Encoding::AdjacencyList => body.split(" (").skip(1).collect(),
        _ => body.lines().skip(1).collect(),
    };
    let mut edges = Vec::new();
    for statement in statements {
        let (source, targets) = ends_in(statement, encoding, kind, names)?;
        for target in targets.split(", ").filter(|target| !target.is_empty()) {
            let (target, weight) = if kind.weighted { target.rsplit_once('(')? } else { (target, "1") };
            let weight = weight.trim_start_matches("weight ").trim_end_matches(')').parse().ok()?;
            edges.push(([number(source)?, number(target)?], weight));
        }
    }
    Some(edges)
}

/// A statement's source, and its targets with commas between them and any weights in parentheses.
fn ends_in<'a>(statement: &'a str, encoding: Encoding, kind: GraphKind, names: &[String]) -> Option<(&'a str, String)> {
    let statement = statement.strip_suffix('.').unwrap_or(statement);
    if let Some([joint, ending]) = encoding.edge_words(kind.directed) {
        let (source, target) = statement.split_once(joint)?;
        return Some((source, target.replacen(ending, "", 1)));
    }
    match encoding {
        Encoding::AdjacencyList => {
            let (source, target) = statement.strip_suffix(')')?.split_once(", ")?;
            Some((source, target.replace(", ", "(")))
        }
        Encoding::Incident => {
            let (source, targets) = INCIDENT_VERBS.iter().find_map(|verb| statement.split_once(verb))?;
            let targets = targets.trim_start_matches("nodes ").trim_start_matches("node ");
            Some((source.trim_start_matches("Node "), targets.to_owned()))
        }
        _ => {
            let (source, targets) = statement.split_once(':')?;
            let separator = if are_numbers(names) { ", " } else { " " };
            Some((source, targets.trim().replace(" (", "(").replace(' ', separator)))
        }
    }
}
