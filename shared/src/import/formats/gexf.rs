//! GEXF, as Gephi writes it. Time is ignored, and nested nodes are flattened.

use std::collections::HashMap;

use super::xml::{Element, Step, walk};
use crate::graph::NodeId;
use crate::import::builder::Builder;
use crate::import::error::Fault;

#[derive(Default)]
struct Reader {
    /// The titles of the nodes' attributes, by id.
    titles: HashMap<String, String>,
    declares_node_attributes: bool,
    open_nodes: Vec<NodeId>,
    edges: Vec<[String; 2]>,
}

pub(super) fn read(text: &str, builder: &mut Builder) -> Result<(), Fault> {
    let mut reader = Reader::default();
    walk(text, |step| match step {
        Step::Open(element) => reader.open(element, builder),
        Step::Close(element, _) => {
            if element.name == "node" {
                reader.open_nodes.pop();
            }
            Ok(())
        }
    })?;
    builder.edges_between(&reader.edges)
}

impl Reader {
    fn open(&mut self, element: &Element, builder: &mut Builder) -> Result<(), Fault> {
        match element.name.as_str() {
            "attributes" => self.declares_node_attributes = element.get("class") != Some("edge"),
            "attribute" if self.declares_node_attributes => {
                if let (Some(id), Some(title)) = (element.get("id"), element.get("title")) {
                    self.titles.insert(id.to_owned(), title.to_owned());
                }
            }
            "node" => {
                let node = builder.node(element.require("id")?)?;
                if let Some(label) = element.get("label") {
                    builder.set(node, "label", label)?;
                }
                self.open_nodes.push(node);
            }
            "attvalue" => {
                let key = element.get("for").or(element.get("id"));
                if let (Some(&node), Some(key), Some(value)) = (self.open_nodes.last(), key, element.get("value")) {
                    builder.set(node, self.titles.get(key).map_or(key, String::as_str), value)?;
                }
            }
            "edge" => self.edges.push(element.source_and_target()?),
            _ => {}
        }
        Ok(())
    }
}
