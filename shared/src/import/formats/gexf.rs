//! GEXF, as Gephi writes it. Time is ignored, and nested nodes are flattened.

use std::collections::HashMap;

use super::defaults::Defaults;
use super::xml::{Element, Visitor};
use crate::dataset::LABEL_SEPARATOR;
use crate::graph::NodeId;
use crate::import::builder::Builder;
use crate::import::cells::unquoted;
use crate::import::edge_details::Direction;
use crate::import::error::Fault;
use crate::import::table::records;

#[derive(Clone)]
struct Attribute {
    title: String,
    is_list_of_strings: bool,
}

#[derive(Default)]
pub(super) struct Reader {
    /// By id.
    node_attributes: HashMap<String, Attribute>,
    declares_node_attributes: bool,
    /// The nodes' attribute that is being declared.
    open_attribute: Option<Attribute>,
    /// Whether an attribute is called `label`, as a node's name also is.
    declares_label: bool,
    defaults: Defaults,
    open_nodes: Vec<NodeId>,
    /// The titles of the edges' attributes, by id.
    edge_attributes: HashMap<String, String>,
    /// The title of the edges' attribute that is being declared.
    open_edge_attribute: Option<String>,
    edge_count: usize,
}

impl Visitor for Reader {
    fn open(&mut self, element: &Element, builder: &mut Builder) -> Result<(), Fault> {
        match element.name.as_str() {
            "graph" => {
                if let Some(default) = element.get("defaultedgetype") {
                    builder.set_direction(Direction::stated(default == "directed"));
                }
            }
            "attributes" => self.declares_node_attributes = element.get("class") != Some("edge"),
            "attribute" => self.declare(element, builder),
            "node" => {
                let node = builder.node(element.require("id")?)?;
                if let Some(label) = element.get("label") {
                    builder.set(node, if self.declares_label { "node label" } else { "label" }, label)?;
                }
                self.open_nodes.push(node);
            }
            "attvalue" if self.open_nodes.is_empty() => {
                let title = element.get("for").or(element.get("id")).and_then(|key| self.edge_attributes.get(key));
                if let (Some(title), Some(value)) = (title, element.get("value")) {
                    builder.describe_edge(self.edge_count.saturating_sub(1), title, value);
                }
            }
            "attvalue" => {
                let key = element.get("for").or(element.get("id"));
                if let (Some(&node), Some(key), Some(value)) = (self.open_nodes.last(), key, element.get("value")) {
                    match self.node_attributes.get(key) {
                        Some(attribute) => builder.set(node, &attribute.title, &attribute.read(value))?,
                        None => builder.set(node, key, value)?,
                    }
                }
            }
            "edge" => {
                for name in ["weight", "label", "kind"].into_iter().filter(|name| element.get(name).is_some()) {
                    builder.leave_out_of_edges(name);
                }
                for name in ["weight", "label", "kind", "type"] {
                    if let Some(value) = element.get(name) {
                        builder.describe_edge(self.edge_count, name, value);
                    }
                }
                self.edge_count += 1;
            }
            _ => {}
        }
        Ok(())
    }

    fn close(&mut self, element: &Element, content: &str, builder: &mut Builder) -> Result<(), Fault> {
        match element.name.as_str() {
            "default" => {
                if let Some(attribute) = &self.open_attribute {
                    self.defaults.declare(&attribute.title, &attribute.read(content));
                }
                if let Some(title) = &self.open_edge_attribute {
                    builder.declare_for_edges(title, content);
                }
            }
            "attribute" => {
                self.open_attribute = None;
                self.open_edge_attribute = None;
            }
            "node" => {
                if let Some(node) = self.open_nodes.pop() {
                    self.defaults.give_to(node, builder)?;
                }
            }
            _ => {}
        }
        Ok(())
    }
}

impl Reader {
    fn declare(&mut self, element: &Element, builder: &mut Builder) {
        let id = element.get("id").unwrap_or_default();
        let title = element.get("title").unwrap_or(id);
        if !self.declares_node_attributes {
            builder.leave_out_of_edges(title);
            self.edge_attributes.insert(id.to_owned(), title.to_owned());
            self.open_edge_attribute = Some(title.to_owned());
            return;
        }
        let attribute =
            Attribute { title: title.to_owned(), is_list_of_strings: element.get("type") == Some("liststring") };
        self.declares_label |= title == "label";
        self.node_attributes.insert(id.to_owned(), attribute.clone());
        self.open_attribute = Some(attribute);
    }
}

impl Attribute {
    /// A list is `[a, b]` in GEXF 1.3. Earlier it had no brackets, and bars, semicolons or commas between its items.
    fn read(&self, value: &str) -> String {
        if !self.is_list_of_strings {
            return value.to_owned();
        }
        let inside = value.trim().strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
        let delimiter = ['|', ';'].into_iter().find(|&mark| inside.is_none() && value.contains(mark)).unwrap_or(',');
        let list = inside.unwrap_or(value);
        if list.contains('"') {
            let (_, items) = records(&list.replace(", \"", ",\""), delimiter as u8).next().unwrap_or_default();
            return items.join(LABEL_SEPARATOR);
        }
        list.split(delimiter).map(|item| unquoted(item.trim())).collect::<Vec<_>>().join(LABEL_SEPARATOR)
    }
}
