//! Graphviz's DOT language. Ports are dropped, and an edge to a subgraph goes to each of its nodes.

use std::collections::BTreeMap;

use super::dot_tokens::{Token, after_comments, token_at};
use crate::graph::NodeId;
use crate::import::builder::Builder;
use crate::import::edge_details::Direction;
use crate::import::error::Fault;
use crate::import::limits::{MAX_IMPLIED_ATTRIBUTES, check_count};
use crate::wording::clipped;

const MAX_NESTING: usize = 100;
/// The defaults that may bear on an edge's direction or weight.
const EDGE_DEFAULTS: [&str; 4] = ["dir", "weight", "label", "len"];

struct Parser<'a> {
    text: &'a str,
    at: usize,
    token: Token,
    attributes_given: usize,
    /// What `edge [...]` has set in the open blocks.
    edge_defaults: BTreeMap<String, String>,
    edge_count: usize,
    builder: &'a mut Builder,
}

pub(super) fn read(text: &str, builder: &mut Builder) -> Result<(), Fault> {
    let edge_defaults = BTreeMap::new();
    let mut parser =
        Parser { text, at: 0, token: Token::End, attributes_given: 0, edge_defaults, edge_count: 0, builder };
    parser.advance()?;
    parser.take_keyword("strict")?;
    let is_directed = parser.take_keyword("digraph")?;
    if !is_directed && !parser.take_keyword("graph")? {
        return Err(parser.expected("`graph` or `digraph`"));
    }
    parser.builder.set_direction(Direction::stated(is_directed));
    parser.take_id()?;
    parser.block(0)?;
    if parser.token != Token::End && parser.token != Token::Mark(';') {
        parser.builder.notes.push("Read only the first graph in the file.".to_owned());
    }
    Ok(())
}

impl Parser<'_> {
    /// Reads `{ … }` and returns the nodes that it names.
    fn block(&mut self, depth: usize) -> Result<Vec<NodeId>, Fault> {
        if depth > MAX_NESTING {
            return Err(Fault::at_offset(
                self.text,
                self.at,
                format!("subgraphs are nested more than {MAX_NESTING} deep"),
            ));
        }
        if !self.take_mark('{')? {
            return Err(self.expected("`{`"));
        }
        let outer_defaults = self.edge_defaults.clone();
        let mut members = Vec::new();
        while !self.take_mark('}')? {
            if self.take_mark(';')? {
                continue;
            }
            if self.take_keyword("edge")? {
                self.set_edge_defaults()?;
                continue;
            }
            if self.take_keyword("graph")? || self.take_keyword("node")? {
                self.attributes()?;
                continue;
            }
            self.statement(depth, &mut members)?;
        }
        self.edge_defaults = outer_defaults;
        members.sort_unstable();
        members.dedup();
        Ok(members)
    }

    fn set_edge_defaults(&mut self) -> Result<(), Fault> {
        for (name, value) in self.attributes()? {
            if EDGE_DEFAULTS.contains(&name.as_str()) {
                self.builder.declare_for_edges(&name, "");
                self.edge_defaults.insert(name, clipped(&value, 40));
            }
        }
        Ok(())
    }

    fn statement(&mut self, depth: usize, members: &mut Vec<NodeId>) -> Result<(), Fault> {
        let mut from = self.endpoint(depth)?;
        let mut is_edge = false;
        members.extend(&from);
        // A subgraph's own edges come between those of this statement.
        let mut positions = Vec::new();
        while let Token::EdgeOperator { is_arrow } = self.token {
            self.advance()?;
            let to = self.endpoint(depth)?;
            let first = self.edge_count;
            for &u in &from {
                for &v in &to {
                    self.builder.edge(u, v)?;
                    self.builder.describe_last_edge("directed", is_arrow);
                    self.edge_count += 1;
                }
            }
            positions.push(first..self.edge_count);
            members.extend(&to);
            from = to;
            is_edge = true;
        }
        let attributes = self.attributes()?;
        if is_edge {
            for (name, _) in &attributes {
                self.builder.leave_out_of_edges(name);
            }
            if self.builder.details.is_some() {
                self.describe_edges(positions.into_iter().flatten(), &attributes)?;
            }
            return Ok(());
        }
        for node in from {
            self.attributes_given += attributes.len();
            check_count(self.attributes_given, MAX_IMPLIED_ATTRIBUTES, "attributes of nodes")?;
            for (name, value) in &attributes {
                self.builder.set(node, name, value)?;
            }
        }
        Ok(())
    }

    fn describe_edges(
        &mut self,
        positions: impl Iterator<Item = usize>,
        own: &[(String, String)],
    ) -> Result<(), Fault> {
        let own = own.iter().map(|(name, value)| (name, value));
        let attributes: Vec<_> =
            self.edge_defaults.iter().chain(own).map(|(name, value)| (name, clipped(value, 40))).collect();
        for position in positions {
            self.attributes_given += attributes.len();
            check_count(self.attributes_given, MAX_IMPLIED_ATTRIBUTES, "attributes of nodes and edges")?;
            for (name, value) in &attributes {
                self.builder.describe_edge(position, name, value);
            }
        }
        Ok(())
    }

    /// A subgraph, or nodes with commas between them. A graph attribute such as `size="6,6"` gives no nodes.
    fn endpoint(&mut self, depth: usize) -> Result<Vec<NodeId>, Fault> {
        if self.take_keyword("subgraph")? {
            self.take_id()?;
            if self.token != Token::Mark('{') {
                return Ok(Vec::new());
            }
        }
        if self.token == Token::Mark('{') {
            return self.block(depth + 1);
        }
        let mut nodes = Vec::new();
        loop {
            let id = self.take_id()?.ok_or_else(|| self.expected("a node, a subgraph or `}`"))?;
            if self.take_mark('=')? {
                self.take_id()?.ok_or_else(|| self.expected("a value"))?;
                self.take_mark(',')?;
                return Ok(nodes);
            }
            nodes.push(self.builder.node(&id)?);
            while self.take_mark(':')? {
                self.take_id()?;
            }
            if !self.take_mark(',')? {
                return Ok(nodes);
            }
        }
    }

    fn attributes(&mut self) -> Result<Vec<(String, String)>, Fault> {
        let mut attributes = Vec::new();
        while self.take_mark('[')? {
            while !self.take_mark(']')? {
                let name = self.take_id()?.ok_or_else(|| self.expected("an attribute or `]`"))?;
                if self.take_mark('=')? {
                    attributes.push((name, self.take_id()?.ok_or_else(|| self.expected("a value"))?));
                }
                while self.take_mark(',')? || self.take_mark(';')? {}
            }
        }
        Ok(attributes)
    }

    fn take_mark(&mut self, mark: char) -> Result<bool, Fault> {
        self.take_if(self.token == Token::Mark(mark))
    }

    fn take_keyword(&mut self, keyword: &str) -> Result<bool, Fault> {
        self.take_if(matches!(&self.token, Token::Bare(word) if word.eq_ignore_ascii_case(keyword)))
    }

    fn take_if(&mut self, is_wanted: bool) -> Result<bool, Fault> {
        if is_wanted {
            self.advance()?;
        }
        Ok(is_wanted)
    }

    /// An id, with any strings that `+` joins to it.
    fn take_id(&mut self) -> Result<Option<String>, Fault> {
        let mut id: Option<String> = None;
        while let Token::Bare(part) | Token::Quoted(part) = &self.token {
            id.get_or_insert_default().push_str(part);
            self.advance()?;
            if !self.take_mark('+')? {
                break;
            }
        }
        Ok(id)
    }

    fn expected(&self, what: &str) -> Fault {
        let found = match &self.token {
            Token::Bare(text) | Token::Quoted(text) => format!("{:?}", clipped(text, 40)),
            Token::EdgeOperator { .. } => "an edge".to_owned(),
            Token::Mark(mark) => format!("{mark:?}"),
            Token::End => "the end of the file".to_owned(),
        };
        Fault::at_offset(self.text, self.at, format!("expected {what}, found {found}"))
    }

    fn advance(&mut self) -> Result<(), Fault> {
        let rest = after_comments(&self.text[self.at..]);
        self.at = self.text.len() - rest.len();
        let (token, length) =
            token_at(rest).ok_or_else(|| Fault::at_offset(self.text, self.at, "a string is never closed"))?;
        self.token = token;
        self.at += length;
        Ok(())
    }
}
