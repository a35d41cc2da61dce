//! Tells an item, a prompt and a graph file apart, and reads each.

use serde_json::Value;
use unicode_normalization::UnicodeNormalization;

use super::opened::{OpenError, Opened, OpenedGraph};
use super::prompt::read_prompt;
use super::prose::as_links;
use crate::import::{DetailedGraph, File, Reading, decode, read_detailed_graph, unfenced};
use crate::learn::editing::scene_error::MAX_NODES;
use crate::modqa::{GraphSpec, Problem, Prompting, parse_line};
use crate::names::Named;

/// Reads a file, or pasted text.
pub fn open_graph(file: File) -> Result<Opened, OpenError> {
    // The file readers say why bytes are not text.
    let text = decode(file.bytes).unwrap_or_default();
    let text: String = text.replace('\u{a0}', " ").nfc().collect();
    let (block, _) = unfenced(&text);
    if let Some(opened) = read_item(block.trim()).or_else(|| read_prompt(&text)) {
        return opened;
    }
    let links = as_links(&block);
    let bytes = links.as_ref().map_or(file.bytes, String::as_bytes);
    Ok(opened_file(read_detailed_graph(File { bytes, ..file }, MAX_NODES)?))
}

fn opened_file(DetailedGraph { node_count, names, reading, other_reading, remarks }: DetailedGraph) -> Opened {
    let opened = |reading: Reading| OpenedGraph {
        graph: GraphSpec {
            nodes: node_count,
            edges: reading.edges.keys().copied().collect(),
            directed: reading.kind.directed,
            weights: reading.kind.weighted.then(|| reading.edges.into_values().collect()),
        },
        remarks: [&remarks[..], &reading.remarks].concat(),
    };
    Opened { first: opened(reading), other: other_reading.map(opened), names, ..Opened::default() }
}

/// An item, or its `graph` alone. Of several items in JSON Lines, the first.
fn read_item(text: &str) -> Option<Result<Opened, OpenError>> {
    let whole = parse_line(text);
    let is_one_of_several = whole.is_err();
    let item = whole.or_else(|_| parse_line(text.lines().next().unwrap_or(""))).ok()?;
    let mut opened = if item.get("operations").is_some() { opened_item(&item) } else { Ok(opened_graph_of(&item)?) };
    if let Some(opened) = opened.as_mut().ok().filter(|_| is_one_of_several) {
        opened.first.remarks.push("Read only the first line.".to_owned());
    }
    Some(opened)
}

fn opened_item(item: &Value) -> Result<Opened, OpenError> {
    let problem = Problem::from_line(item).map_err(OpenError::Item)?;
    Ok(Opened {
        first: OpenedGraph { graph: problem.graph.clone(), remarks: Vec::new() },
        other: None,
        names: problem.names.clone(),
        problem: Some(problem),
        prompting: item["prompting"].as_str().and_then(|name| Prompting::from_name(name).ok()),
    })
}

fn opened_graph_of(item: &Value) -> Option<Opened> {
    let graph = serde_json::from_value(item.get("graph").unwrap_or(item).clone()).ok()?;
    let names = serde_json::from_value(item["names"].clone()).unwrap_or_default();
    Some(Opened { first: OpenedGraph { graph, remarks: Vec::new() }, names, ..Opened::default() })
}
