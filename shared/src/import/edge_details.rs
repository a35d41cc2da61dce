//! Each edge as a file lists it, with its attributes. Only a small graph is read in such detail.

use std::collections::BTreeMap;
use std::fmt::Display;

use crate::graph::NodeId;
use crate::wording::clipped;

/// Three times the edges of the playground's largest graph, since a file may repeat its edges.
pub(super) const MAX_DETAILED_EDGES: usize = 270_000;
const MAX_ATTRIBUTES: usize = 40;
/// A longer value is neither a weight nor a direction.
const MAX_VALUE_CHARS: usize = 40;

/// What a file says of the direction of the edges that do not state their own.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Direction {
    #[default]
    Unstated,
    /// Each node has a row of its neighbours, as in a matrix, so an undirected edge would be listed from both ends.
    ByRows,
    Directed,
    Undirected,
}

impl Direction {
    pub fn stated(is_directed: bool) -> Self {
        if is_directed { Self::Directed } else { Self::Undirected }
    }
}

pub(super) struct EdgeAttribute {
    pub name: String,
    /// For the edges that have no value of their own.
    default: Option<String>,
    /// By the edge's position in the file.
    values: BTreeMap<usize, String>,
}

impl EdgeAttribute {
    pub fn value(&self, edge: usize) -> Option<&str> {
        self.values.get(&edge).or(self.default.as_ref()).map(String::as_str)
    }

    pub fn values(&self) -> impl Iterator<Item = &str> {
        self.values.values().chain(&self.default).map(String::as_str)
    }
}

#[derive(Default)]
pub(super) struct EdgeDetails {
    /// The source and the target, with the repeats and the self-loops.
    pub ends: Vec<[NodeId; 2]>,
    pub direction: Direction,
    pub attributes: Vec<EdgeAttribute>,
}

impl EdgeDetails {
    /// Gives a value to the edge at a position, or with `None` to all that have none of their own.
    pub fn set(&mut self, edge: Option<usize>, name: &str, value: impl Display) {
        let Some(attribute) = self.attribute(name) else { return };
        let value = clipped(&value.to_string(), MAX_VALUE_CHARS);
        match edge {
            _ if value.is_empty() => {}
            Some(edge) => _ = attribute.values.insert(edge, value),
            None => attribute.default = Some(value),
        }
    }

    fn attribute(&mut self, name: &str) -> Option<&mut EdgeAttribute> {
        let is_new = self.attributes.iter().all(|attribute| attribute.name != name);
        // The weights are kept however many other attributes stand before them.
        if is_new && (self.attributes.len() < MAX_ATTRIBUTES || name.eq_ignore_ascii_case("weight")) {
            self.attributes.push(EdgeAttribute { name: name.to_owned(), default: None, values: BTreeMap::new() });
        }
        self.attributes.iter_mut().find(|attribute| attribute.name == name)
    }
}
