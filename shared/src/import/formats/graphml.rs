//! GraphML, with yEd's labels. Nested graphs are flattened.

use std::collections::HashMap;

use super::defaults::Defaults;
use super::xml::{Element, Visitor};
use crate::graph::NodeId;
use crate::import::builder::Builder;
use crate::import::edge_details::Direction;
use crate::import::error::Fault;

#[derive(Default)]
pub(super) struct Reader {
    /// The attributes' names, by key.
    names: HashMap<String, String>,
    /// The name that the open `<key>` declares, if it is for nodes.
    open_key: Option<String>,
    /// The same, if it is for edges.
    open_edge_key: Option<String>,
    edge_count: usize,
    /// Whether the nodes have a `label` of their own, beside the one that yEd draws.
    declares_label: bool,
    defaults: Defaults,
    /// The open elements that can hold data.
    owners: Vec<Owner>,
}

#[derive(Clone, Copy)]
enum Owner {
    Graph,
    /// With its position among the edges.
    Edge(usize),
    Node(NodeId),
}

impl Visitor for Reader {
    fn open(&mut self, element: &Element, builder: &mut Builder) -> Result<(), Fault> {
        match element.name.as_str() {
            "key" => self.declare(element, builder),
            "node" => self.owners.push(Owner::Node(builder.node(element.require("id")?)?)),
            "graph" => {
                if let Some(default) = element.get("edgedefault").filter(|_| self.owners.is_empty()) {
                    builder.set_direction(Direction::stated(default.eq_ignore_ascii_case("directed")));
                }
                self.owners.push(Owner::Graph);
            }
            "edge" => {
                if let Some(is_directed) = element.get("directed") {
                    builder.describe_edge(self.edge_count, "directed", is_directed);
                }
                self.owners.push(Owner::Edge(self.edge_count));
                self.edge_count += 1;
            }
            "hyperedge" => return Err(Fault::new("hyperedges cannot be read as edges")),
            _ => {}
        }
        Ok(())
    }

    fn close(&mut self, element: &Element, content: &str, builder: &mut Builder) -> Result<(), Fault> {
        match (element.name.as_str(), self.owners.last().copied()) {
            ("node" | "graph" | "edge", owner) => {
                self.owners.pop();
                if let Some(Owner::Node(node)) = owner {
                    self.defaults.give_to(node, builder)?;
                }
            }
            ("default", _) => {
                if let Some(name) = self.open_key.take() {
                    self.defaults.declare(&name, content);
                }
                if let Some(name) = self.open_edge_key.take() {
                    builder.declare_for_edges(&name, content);
                }
            }
            // An empty value keeps the default away.
            ("data", Some(Owner::Node(node))) if !content.is_empty() || self.defaults.has(self.name_of(element)?) => {
                builder.set(node, self.name_of(element)?, content)?;
            }
            (tag @ ("data" | "EdgeLabel"), Some(Owner::Edge(position))) if !content.is_empty() => {
                let name = if tag == "data" { self.name_of(element)? } else { "label" };
                builder.leave_out_of_edges(name);
                builder.describe_edge(position, name, content);
            }
            ("NodeLabel" | "Label.Text", Some(Owner::Node(node))) => self.add_drawn_label(node, content, builder)?,
            ("Label", Some(Owner::Node(node))) => {
                self.add_drawn_label(node, element.get("Text").unwrap_or_default(), builder)?;
            }
            _ => {}
        }
        Ok(())
    }
}

impl Reader {
    fn declare(&mut self, key: &Element, builder: &mut Builder) {
        let id = key.get("id").unwrap_or_default();
        let name = key.get("attr.name").unwrap_or(id);
        let is_for_nodes = matches!(key.get("for"), None | Some("node" | "all"));
        self.names.insert(id.to_owned(), name.to_owned());
        self.open_key = is_for_nodes.then(|| name.to_owned());
        self.open_edge_key = matches!(key.get("for"), Some("edge" | "all")).then(|| name.to_owned());
        if self.open_edge_key.is_some() {
            builder.declare_for_edges(name, "");
        }
        self.declares_label |= is_for_nodes && name == "label";
    }

    fn name_of<'a>(&'a self, data: &'a Element) -> Result<&'a str, Fault> {
        let key = data.require("key")?;
        Ok(self.names.get(key).map_or(key, String::as_str))
    }

    /// yEd may draw several labels on a node, of which the first is its name.
    fn add_drawn_label(&self, node: NodeId, text: &str, builder: &mut Builder) -> Result<(), Fault> {
        if text.is_empty() {
            return Ok(());
        }
        let name = if self.declares_label { "node label" } else { "label" };
        let attributes = builder.attributes(node);
        let follows_a_label = attributes.last().is_some_and(|(last, _)| last.starts_with(name));
        if follows_a_label {
            let numbered = format!("{name} {}", attributes.len() + 1);
            return builder.set(node, &numbered, text);
        }
        builder.set(node, name, text)
    }
}
