//! Node-link JSON, as NetworkX, D3, Cytoscape, Graphology and vis.js write it.

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use super::builder::{Builder, check_count};
use super::{Fault, MAX_EDGES, MAX_NODES};
use crate::graph::NodeId;

const ID_KEYS: [&str; 3] = ["id", "key", "name"];

/// The usual form's arrays, counted and not kept: as values they take thirty times their text.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Counted {
    nodes: Vec<IgnoredAny>,
    #[serde(alias = "edges")]
    links: Vec<IgnoredAny>,
}

pub(super) fn read(text: &str, builder: &mut Builder) -> Result<(), Fault> {
    let text = without_non_numbers(text);
    let counted: Counted = serde_json::from_str(&text).unwrap_or_default();
    check_count(counted.nodes.len(), MAX_NODES, "nodes").and(check_count(counted.links.len(), MAX_EDGES, "edges"))?;
    let document: Value = serde_json::from_str(&text).map_err(|error| {
        Fault::on_line(
            error.line(),
            format!("not valid JSON: {}", error.to_string().split(" at line").next().unwrap_or("")),
        )
    })?;
    let holds_graph =
        |value: &&Value| ["nodes", "links", "edges"].iter().any(|key| value[key].is_array() || value[key].is_object());
    let graph =
        [&document, &document["elements"], &document["graph"], &document["graphs"][0]].into_iter().find(holds_graph);
    let graph = graph.ok_or_else(|| Fault::new("expected an object with `nodes` and `links` or `edges`"))?;
    let listed: Vec<(Option<String>, &Value)> = match &graph["nodes"] {
        Value::Array(nodes) => nodes.iter().map(|node| (None, fields(node))).collect(),
        Value::Object(nodes) => nodes.iter().map(|(id, node)| (Some(id.clone()), node)).collect(),
        _ => Vec::new(),
    };
    let mut in_order = Vec::new();
    for (position, (key, node)) in listed.iter().enumerate() {
        let own_id = if node.is_object() { ID_KEYS.iter().find_map(|key| id_text(&node[key])) } else { id_text(node) };
        let mut id = key.clone().or(own_id).unwrap_or_else(|| position.to_string());
        if node["id"].is_null() && node["key"].is_null() && builder.find(&id).is_some() {
            // Names need not be unique where links go by position.
            id = format!("{id} ({position})");
        }
        let added = builder.node(&id)?;
        let attributes =
            [*node, &node["attributes"], &node["metadata"]].into_iter().filter_map(Value::as_object).flatten();
        for (name, value) in attributes.filter(|(name, value)| *name != "id" && !value.is_object()) {
            id_text(value).into_iter().try_for_each(|value| builder.set(added, name, &value))?;
        }
        in_order.push(added);
    }
    let links: Vec<[&Value; 2]> = match graph["adjacency"].as_array() {
        Some(rows) => (rows.iter().zip(&listed))
            .flat_map(|(row, (_, node))| row.as_array().into_iter().flatten().map(|other| [&node["id"], &other["id"]]))
            .collect(),
        None => graph["links"].as_array().or(graph["edges"].as_array()).into_iter().flatten().map(ends).collect(),
    };
    // D3's older form, and NetworkX's before 2.0, give positions in `nodes` instead of ids.
    let is_id = |end: &&Value| id_text(end).is_some_and(|id| builder.find(&id).is_some());
    let position = |end: &Value| in_order.get(usize::try_from(end.as_u64()?).ok()?).copied();
    let by_position = !links.iter().flatten().all(is_id) && links.iter().flatten().all(|end| position(end).is_some());
    for (number, link) in (1..).zip(links) {
        let mut node = |end: &Value| -> Result<NodeId, Fault> {
            match (position(end).filter(|_| by_position), id_text(end)) {
                (Some(node), _) => Ok(node),
                (None, Some(id)) => builder.node(&id),
                (None, None) => Err(Fault::new(format!("link {number} lacks a `source` or a `target`"))),
            }
        };
        let source = node(link[0])?;
        let target = node(link[1])?;
        builder.edge(source, target)?;
    }
    Ok(())
}

/// Python writes `NaN` and `Infinity`, which JSON lacks. Outside strings they become null.
pub(super) fn without_non_numbers(mut rest: &str) -> String {
    let mut json = String::with_capacity(rest.len());
    while !rest.is_empty() {
        let (bare, quoted) = rest.split_at(rest.find('"').unwrap_or(rest.len()));
        let (string, after) = quoted.split_at(super::text::string_length(quoted).unwrap_or(quoted.len()));
        json += &bare.replace("-Infinity", "null").replace("Infinity", "null").replace("NaN", "null");
        json += string;
        rest = after;
    }
    json
}

/// Cytoscape keeps an element's fields under `data`.
fn fields(element: &Value) -> &Value {
    if element["data"].is_object() && element["id"].is_null() { &element["data"] } else { element }
}

fn ends(link: &Value) -> [&Value; 2] {
    let link = if link["source"].is_null() { fields(link) } else { link };
    [(0, "source", "from"), (1, "target", "to")].map(|(index, key, other_key)| {
        let end = [&link[key], &link[other_key]].into_iter().find(|end| !end.is_null()).unwrap_or(&link[index]);
        if end.is_object() { &end["id"] } else { end }
    })
}

fn id_text(value: &Value) -> Option<String> {
    match value {
        Value::Null => None,
        Value::String(text) => Some(text.clone()),
        other => Some(other.to_string()),
    }
}
