//! GraphML, with yEd's labels. Nested graphs are flattened.

use std::collections::HashMap;

use super::xml::{Element, Step, walk};
use crate::graph::NodeId;
use crate::import::builder::Builder;
use crate::import::error::Fault;

#[derive(Default)]
struct Reader {
    /// The attributes' names, by key.
    names: HashMap<String, String>,
    /// The open elements that can hold data: a node, or `None` for a graph or an edge.
    owners: Vec<Option<NodeId>>,
    edges: Vec<[String; 2]>,
}

pub(super) fn read(text: &str, builder: &mut Builder) -> Result<(), Fault> {
    let mut reader = Reader::default();
    walk(text, |step| match step {
        Step::Open(element) => reader.open(element, builder),
        Step::Close(element, content) => reader.close(element, content, builder),
    })?;
    builder.edges_between(&reader.edges)
}

impl Reader {
    fn open(&mut self, element: &Element, builder: &mut Builder) -> Result<(), Fault> {
        match element.name.as_str() {
            "key" => {
                if let (Some(key), Some(name)) = (element.get("id"), element.get("attr.name")) {
                    self.names.insert(key.to_owned(), name.to_owned());
                }
            }
            "node" => self.owners.push(Some(builder.node(element.require("id")?)?)),
            "graph" => self.owners.push(None),
            "edge" => {
                self.owners.push(None);
                self.edges.push(element.source_and_target()?);
            }
            "hyperedge" => return Err(Fault::new("hyperedges cannot be read as edges")),
            _ => {}
        }
        Ok(())
    }

    fn close(&mut self, element: &Element, content: &str, builder: &mut Builder) -> Result<(), Fault> {
        if matches!(element.name.as_str(), "node" | "graph" | "edge") {
            self.owners.pop();
            return Ok(());
        }
        let Some(&Some(node)) = self.owners.last() else { return Ok(()) };
        match element.name.as_str() {
            "data" if !content.is_empty() => {
                let key = element.require("key")?;
                builder.set(node, self.names.get(key).map_or(key, String::as_str), content)
            }
            "NodeLabel" if !content.is_empty() => builder.set(node, "label", content),
            _ => Ok(()),
        }
    }
}
