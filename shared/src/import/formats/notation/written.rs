//! What a notation's reader has found. It reaches the builder only once the whole text has proved to fit.

use crate::import::builder::Builder;
use crate::import::edge_details::Direction;
use crate::import::error::Fault;
use crate::import::format::Format;

pub struct WrittenEdge {
    pub ends: [String; 2],
    /// Names and values, such as its `weight` and whether it is `directed`.
    pub attributes: Vec<(String, String)>,
}

impl WrittenEdge {
    pub fn new(source: &str, target: &str) -> Self {
        Self { ends: [source, target].map(str::to_owned), attributes: Vec::new() }
    }

    pub fn with(mut self, name: &str, value: impl ToString) -> Self {
        self.attributes.push((name.to_owned(), value.to_string()));
        self
    }
}

pub struct Written {
    pub format: Format,
    /// Those that have a row or a line of their own, in its order.
    pub nodes: Vec<String>,
    pub edges: Vec<WrittenEdge>,
    pub direction: Direction,
    /// Whether the text says so, as it must if it has no edges.
    pub is_weighted: bool,
    pub notes: Vec<String>,
}

impl Default for Written {
    fn default() -> Self {
        Self::of_edges(Vec::new())
    }
}

impl Written {
    pub fn of_edges(edges: Vec<WrittenEdge>) -> Self {
        Self {
            format: Format::EdgeList,
            nodes: Vec::new(),
            edges,
            direction: Direction::Unstated,
            is_weighted: false,
            notes: Vec::new(),
        }
    }

    pub fn with_note(mut self, note: &str) -> Self {
        self.notes.push(note.to_owned());
        self
    }

    /// Lists that many nodes, numbered from 0 or from 1, if the edges name no others.
    pub fn number_nodes(&mut self, count: u16) -> bool {
        let ids = || self.edges.iter().flat_map(|edge| &edge.ends).chain(&self.nodes);
        let first = u32::from(ids().all(|id| id != "0"));
        let numbers = first..first + u32::from(count);
        let fits = ids().all(|id| id.parse().is_ok_and(|number| numbers.contains(&number)));
        if fits {
            self.nodes = numbers.map(|number| number.to_string()).collect();
        }
        fits
    }

    pub fn add_to(self, builder: &mut Builder) -> Result<Format, Fault> {
        for node in &self.nodes {
            builder.node(node)?;
        }
        for WrittenEdge { ends: [source, target], attributes } in &self.edges {
            let u = builder.node(source)?;
            let v = builder.node(target)?;
            builder.edge(u, v)?;
            for (name, value) in attributes {
                builder.describe_last_edge(name, value);
            }
        }
        if self.is_weighted {
            builder.declare_for_edges("weight", "1");
        }
        builder.set_direction(self.direction);
        builder.notes.extend(self.notes);
        Ok(self.format)
    }
}
