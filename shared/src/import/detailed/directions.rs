//! Finds what a file says of its edges' directions, and guesses where it says nothing.

use std::collections::BTreeMap;

use super::reading::{Arrow, ListedEdge};
use crate::import::edge_details::{Direction, EdgeDetails};

pub struct Orientation<'a> {
    /// By the edge's position in the file.
    pub arrows: Vec<Arrow>,
    /// Whether the graph is directed, if the file says.
    pub stated: Option<bool>,
    /// The edges' attributes that state directions.
    pub attributes: Vec<&'a str>,
    is_by_rows: bool,
}

/// What an attribute says, in the words of GraphML and GDF, Graphology, Gephi, DOT, and vis.js.
fn arrow_in(name: &str, value: &str) -> Option<Arrow> {
    Some(match (name.to_lowercase().as_str(), value.to_lowercase().as_str()) {
        ("directed", "true" | "1" | "yes") | ("undirected", "false") => Arrow::Forward,
        ("directed", "false" | "0" | "no") | ("undirected", "true") => Arrow::BothWays,
        ("type" | "direction", "directed") | ("dir", "forward") | ("arrows", "to") => Arrow::Forward,
        ("type" | "direction", "undirected" | "mutual") | ("dir", "none" | "both") => Arrow::BothWays,
        ("dir", "back") | ("arrows", "from") => Arrow::Backward,
        _ => return None,
    })
}

pub fn orientation_of(details: &EdgeDetails) -> Orientation<'_> {
    let mut attributes: Vec<_> =
        details.attributes.iter().filter(|it| it.values().any(|value| arrow_in(&it.name, value).is_some())).collect();
    // DOT's `dir` counts for more than its arrow.
    attributes.sort_by_key(|attribute| attribute.name != "dir");
    let (default, stated_for_all) = match details.direction {
        Direction::Directed => (Arrow::Forward, Some(true)),
        Direction::Undirected => (Arrow::BothWays, Some(false)),
        Direction::Unstated | Direction::ByRows => (Arrow::Unstated, None),
    };
    let own_arrow = |position| attributes.iter().find_map(|it| arrow_in(&it.name, it.value(position)?));
    let arrows: Vec<Arrow> = (0..details.ends.len()).map(|position| own_arrow(position).unwrap_or(default)).collect();
    let stated = if arrows.iter().any(|arrow| matches!(arrow, Arrow::Forward | Arrow::Backward)) {
        Some(true)
    } else if arrows.is_empty() {
        stated_for_all
    } else {
        (!arrows.contains(&Arrow::Unstated)).then_some(false)
    };
    let attributes = attributes.into_iter().map(|attribute| attribute.name.as_str()).collect();
    Orientation { arrows, stated, attributes, is_by_rows: details.direction == Direction::ByRows }
}

impl Orientation<'_> {
    /// Whether the graph is more likely directed. An undirected graph lists all of its edges from both ends, with one
    /// weight. In a list of edges it may also list each of them once.
    pub fn guess(&self, edges: &[ListedEdge]) -> bool {
        let weights: BTreeMap<_, _> = edges.iter().map(|edge| (edge.ends, edge.weight)).collect();
        let is_symmetric = weights.iter().all(|(&[u, v], weight)| weights.get(&[v, u]) == Some(weight));
        let has_opposite_edges = weights.keys().any(|&[u, v]| weights.contains_key(&[v, u]));
        !is_symmetric && (self.is_by_rows || has_opposite_edges)
    }
}
