//! Edges in words: `York to Leeds, 24`, `from A to B` and `between A and B: 5`.

use super::body::Body;
use super::links::read_edges;
use super::marks::has_link;
use super::statements::statements_of;
use super::worded_line::{as_links, opening_of, with_colon_before_weight};
use super::written::Written;
use crate::import::error::Fault;

pub fn read(body: &Body) -> Result<Option<Written>, Fault> {
    let rewritten: Vec<Option<String>> = body.lines.iter().map(|(_, line)| as_links(line)).collect();
    if 2 * rewritten.iter().flatten().count() <= rewritten.len() {
        return Ok(None);
    }
    let mut statements = Vec::new();
    for (&(number, line), links) in body.lines.iter().zip(&rewritten) {
        statements.extend(statements_of(number, links.as_deref().unwrap_or(line), false));
    }
    let mut written = read_edges(&statements)?;
    // "York to Leeds" may well be a road that goes both ways.
    if !body.lines.iter().any(|(_, line)| has_link(&with_colon_before_weight(line)) || opening_of(line).is_some()) {
        written.edges.iter_mut().for_each(|edge| edge.attributes.retain(|(name, _)| name != "directed"));
    }
    Ok(Some(written))
}
