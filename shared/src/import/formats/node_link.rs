//! Node-link JSON, as NetworkX, D3, Cytoscape, Graphology and vis.js write it.

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use crate::graph::NodeId;
use crate::import::builder::Builder;
use crate::import::edge_details::Direction;
use crate::import::error::Fault;
use crate::import::limits::{MAX_EDGES, MAX_NODES, check_count};
use crate::import::scan::{json_error_cause, without_non_numbers};

const ID_KEYS: [&str; 3] = ["id", "key", "name"];
/// Neo4j calls them the last two.
const LINKS_KEYS: [&str; 4] = ["links", "edges", "relationships", "rels"];
const SOURCE_KEYS: [&str; 4] = ["source", "from", "start", "startNode"];
const TARGET_KEYS: [&str; 4] = ["target", "to", "end", "endNode"];

/// Counts the usual form's nodes and links without keeping them. As `Value`s they take thirty times their text.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Counted {
    nodes: Vec<IgnoredAny>,
    #[serde(alias = "edges")]
    links: Vec<IgnoredAny>,
}

struct ListedNode<'a> {
    /// Its key, where `nodes` is an object.
    key: Option<&'a str>,
    value: &'a Value,
}

pub(super) fn read(text: &str, builder: &mut Builder) -> Result<(), Fault> {
    let text = without_non_numbers(text);
    let counted: Counted = serde_json::from_str(&text).unwrap_or_default();
    check_count(counted.nodes.len(), MAX_NODES, "nodes")?;
    check_count(counted.links.len(), MAX_EDGES, "edges")?;
    let document: Value = serde_json::from_str(&text)
        .map_err(|error| Fault::on_line(error.line(), format!("not valid JSON: {}", json_error_cause(&error))))?;
    let graph =
        find_graph(&document).ok_or_else(|| Fault::new("expected an object with `nodes` and `links` or `edges`"))?;
    let listed = listed_nodes(graph);
    let mut nodes = Vec::new();
    for (position, node) in listed.iter().enumerate() {
        nodes.push(add_node(node, position, builder)?);
    }
    if links_in(graph).is_none() && graph["adjacency"].is_null() && listed.len() > 1 {
        return Err(Fault::new("there are `nodes`, but no list called `links` or `edges`"));
    }
    for link in links_in(graph).into_iter().flatten().filter_map(|link| link_fields(link).as_object()) {
        for name in link.keys().filter(|name| is_attribute(name)) {
            builder.leave_out_of_edges(name);
        }
    }
    if builder.details.is_some() {
        describe_links(&document, graph, builder);
    }
    add_links(&listed_links(graph, &listed), &nodes, builder)
}

/// Records the direction of the graph, and the attributes of each link.
fn describe_links(document: &Value, graph: &Value, builder: &mut Builder) {
    // Graphology's "mixed" leaves it to each edge, which is directed unless it is marked.
    let by_type = document["options"]["type"].as_str().map(|kind| kind != "undirected");
    if let Some(is_directed) = graph["directed"].as_bool().or(document["directed"].as_bool()).or(by_type) {
        builder.set_direction(Direction::stated(is_directed));
    }
    let links: Vec<&Value> = match graph["adjacency"].as_array() {
        Some(lists) => lists.iter().filter_map(Value::as_array).flatten().collect(),
        None => links_in(graph).into_iter().flatten().map(link_fields).collect(),
    };
    for (position, link) in links.into_iter().enumerate() {
        if link[2].is_number() {
            builder.describe_edge(position, "weight", &link[2]);
        }
        let groups = [link, &link[2], &link["attributes"], &link["metadata"], &link["properties"]];
        for (name, value) in groups.into_iter().filter_map(Value::as_object).flatten() {
            if is_attribute(name) && !value.is_object() {
                builder.describe_edge(position, name, as_text(value).unwrap_or_default());
            }
        }
    }
}

fn is_attribute(key: &str) -> bool {
    !SOURCE_KEYS.contains(&key) && !TARGET_KEYS.contains(&key) && !["id", "key"].contains(&key)
}

fn links_in(graph: &Value) -> Option<&Vec<Value>> {
    LINKS_KEYS.iter().find_map(|key| graph[key].as_array())
}

fn find_graph(document: &Value) -> Option<&Value> {
    let is_collection = |value: &Value| value.is_array() || value.is_object();
    let holds_graph = |value: &&Value| ["nodes", "links", "edges"].iter().any(|key| is_collection(&value[key]));
    [document, &document["elements"], &document["graph"], &document["graphs"][0]].into_iter().find(holds_graph)
}

fn listed_nodes(graph: &Value) -> Vec<ListedNode<'_>> {
    match &graph["nodes"] {
        Value::Array(nodes) => nodes.iter().map(|node| ListedNode { key: None, value: fields(node) }).collect(),
        Value::Object(nodes) => nodes.iter().map(|(key, value)| ListedNode { key: Some(key), value }).collect(),
        _ => Vec::new(),
    }
}

fn add_node(listed: &ListedNode, position: usize, builder: &mut Builder) -> Result<NodeId, Fault> {
    let node = listed.value;
    let own_id = if node.is_object() { ID_KEYS.iter().find_map(|key| as_text(&node[key])) } else { as_text(node) };
    let mut id = listed.key.map(str::to_owned).or(own_id).unwrap_or_else(|| position.to_string());
    if node["id"].is_null() && node["key"].is_null() && builder.find(&id).is_some() {
        // Names need not be unique where links go by position.
        id = format!("{id} ({position})");
    }
    let added = builder.node(&id)?;
    let attributes = [node, &node["attributes"], &node["metadata"], &node["properties"]]
        .into_iter()
        .filter_map(Value::as_object)
        .flatten();
    for (name, value) in attributes.filter(|(name, value)| *name != "id" && !value.is_object()) {
        if let Some(text) = as_text(value) {
            builder.set(added, name, &text)?;
        }
    }
    Ok(added)
}

/// Each link's two ends, from a list of links or from NetworkX's adjacency lists.
fn listed_links<'a>(graph: &'a Value, nodes: &[ListedNode<'a>]) -> Vec<[&'a Value; 2]> {
    let Some(adjacency) = graph["adjacency"].as_array() else {
        return links_in(graph).into_iter().flatten().map(ends).collect();
    };
    let mut links = Vec::new();
    for (neighbours, node) in adjacency.iter().zip(nodes) {
        for neighbour in neighbours.as_array().into_iter().flatten() {
            links.push([&node.value["id"], &neighbour["id"]]);
        }
    }
    links
}

/// `nodes` are in the file's order.
fn add_links(links: &[[&Value; 2]], nodes: &[NodeId], builder: &mut Builder) -> Result<(), Fault> {
    // D3's older form, and NetworkX's before 2.0, give positions in `nodes` in place of ids.
    let is_id = |end: &&Value| as_text(end).is_some_and(|id| builder.find(&id).is_some());
    let node_at = |end: &Value| nodes.get(usize::try_from(end.as_u64()?).ok()?).copied();
    let by_position = !links.iter().flatten().all(is_id) && links.iter().flatten().all(|end| node_at(end).is_some());
    for (number, [source, target]) in (1..).zip(links) {
        let mut node = |end: &Value| {
            if by_position && let Some(node) = node_at(end) {
                return Ok(node);
            }
            let id = as_text(end).ok_or_else(|| Fault::new(format!("link {number} lacks a `source` or a `target`")))?;
            builder.end_of_edge(&id)
        };
        let source = node(source)?;
        let target = node(target)?;
        builder.edge(source, target)?;
    }
    Ok(())
}

/// Cytoscape keeps an element's fields under `data`.
fn fields(element: &Value) -> &Value {
    if element["data"].is_object() && element["id"].is_null() { &element["data"] } else { element }
}

fn link_fields(link: &Value) -> &Value {
    if link["source"].is_null() { fields(link) } else { link }
}

/// A link is an object with `source` and `target` or with `from` and `to`, or an array of two.
fn ends(link: &Value) -> [&Value; 2] {
    let link = link_fields(link);
    let end = |keys: [&str; 4], index: usize| {
        let end = keys.into_iter().map(|key| &link[key]).find(|end| !end.is_null()).unwrap_or(&link[index]);
        if end.is_object() { &end["id"] } else { end }
    };
    [end(SOURCE_KEYS, 0), end(TARGET_KEYS, 1)]
}

pub(super) fn as_text(value: &Value) -> Option<String> {
    match value {
        Value::Null => None,
        Value::String(text) => Some(text.clone()),
        other => Some(other.to_string()),
    }
}
