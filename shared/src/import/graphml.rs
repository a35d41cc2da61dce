//! GraphML, with yEd's labels. Nested graphs are flattened.

use std::collections::HashMap;

use super::Fault;
use super::builder::Builder;
use super::xml::{Step, walk};

pub(super) fn read(text: &str, builder: &mut Builder) -> Result<(), Fault> {
    let mut key_names: HashMap<String, String> = HashMap::new();
    // Whose data is being read: a node, or something else.
    let mut owners = Vec::new();
    let mut edges = Vec::new();
    walk(text, |step| {
        match step {
            Step::Open(element) => match element.name.as_str() {
                "key" => key_names
                    .extend(element.get("id").zip(element.get("attr.name")).map(|(id, name)| (id.into(), name.into()))),
                "node" => owners.push(Some(builder.node(element.require("id")?)?)),
                "graph" => owners.push(None),
                "edge" => {
                    owners.push(None);
                    edges.push([element.require("source")?, element.require("target")?].map(str::to_owned));
                }
                "hyperedge" => return Err(Fault::new("hyperedges cannot be read as edges")),
                _ => {}
            },
            Step::Close(element, content) => match (element.name.as_str(), owners.last().copied().flatten()) {
                ("node" | "graph" | "edge", _) => drop(owners.pop()),
                ("data", Some(node)) if !content.is_empty() => {
                    let key = element.require("key")?;
                    builder.set(node, key_names.get(key).map_or(key, String::as_str), content)?;
                }
                ("NodeLabel", Some(node)) if !content.is_empty() => builder.set(node, "label", content)?,
                _ => {}
            },
        }
        Ok(())
    })?;
    // Edges go last, so that nodes are numbered in the order of their own elements.
    edges.iter().try_for_each(|[source, target]| builder.edge_between(source, target))
}
