//! Tries each notation, the surest first.

use super::body::Body;
use super::written::Written;
use super::{brackets, links, lists, matrix, plain_edges, worded};
use crate::import::builder::Builder;
use crate::import::edge_details::Direction;
use crate::import::error::Fault;
use crate::import::format::Format;

type Reader = fn(&Body) -> Result<Option<Written>, Fault>;

/// `None` if the text is in none of the notations. The builder is then as it was.
pub fn read(text: &str, builder: &mut Builder) -> Result<Option<Format>, Fault> {
    let body = Body::of(text);
    let readers: [Reader; 9] = [
        matrix::read,
        plain_edges::read_letter_pairs,
        brackets::read,
        worded::read,
        links::read,
        lists::read,
        lists::read_after_bars,
        plain_edges::read_under_size,
        plain_edges::read_lines,
    ];
    let written = if body.lines.is_empty() {
        (!body.nodes.is_empty()).then(Written::default)
    } else {
        readers.iter().find_map(|read| read(&body).transpose()).transpose()?
    };
    let Some(mut written) = written else { return Ok(None) };
    if body.direction != Direction::Unstated {
        written.direction = body.direction;
    }
    if let Some(count) = body.node_count.filter(|&count| !written.number_nodes(count)) {
        written.notes.push(format!("Left out the number of nodes, {count}, since the edges do not number them so."));
    }
    for node in &body.nodes {
        builder.node(node)?;
    }
    builder.notes.extend(body.left_out.left_out_as("a title or a comment"));
    written.add_to(builder).map(Some)
}
