//! Keeps the additions and removals that alter the graph.

use std::collections::HashMap;

use super::events::Event;
use super::layout::Layout;
use super::table::LogTable;
use crate::graph::ordered;
use crate::import::error::Fault;
use crate::import::notes::LineTally;

/// An edge is added where there was none, or removed where there was one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct EdgeChange {
    pub edge: [u32; 2],
    pub is_added: bool,
}

/// How many rows keep each edge in place.
struct Edges {
    counts: HashMap<[u32; 2], u32>,
    is_directed: bool,
    /// The rows of an undirected graph may still be directed. Its edge then lasts while either direction does.
    are_rows_directed: bool,
}

impl Edges {
    fn count_of(&mut self, edge: [u32; 2]) -> &mut u32 {
        self.counts.entry(if self.are_rows_directed { edge } else { ordered(edge) }).or_default()
    }

    fn contains(&self, [u, v]: [u32; 2]) -> bool {
        let is_kept = |edge| self.counts.get(&edge).is_some_and(|&count| count > 0);
        is_kept([u, v]) || !self.is_directed && is_kept([v, u])
    }
}

pub fn changes_of(
    events: &[Event],
    table: &LogTable,
    layout: &Layout,
    is_directed: bool,
    notes: &mut Vec<String>,
) -> Result<Vec<EdgeChange>, Fault> {
    let are_rows_directed = is_directed || table.declares("asym");
    let mut edges = Edges { counts: HashMap::new(), is_directed, are_rows_directed };
    let mut changes = Vec::new();
    let mut loops = LineTally::default();
    let mut repeats = LineTally::default();
    let mut absent = LineTally::default();
    for &Event { edge, is_added, row, .. } in events {
        if edge[0] == edge[1] {
            if is_added || layout.end_time.is_none() {
                loops.add(row.line, &row.in_words());
            }
            continue;
        }
        let was_there = edges.contains(edge);
        let count = edges.count_of(edge);
        if !is_added && *count == 0 {
            if let Some(action) = layout.action.filter(|action| action.is_presumed) {
                return Err(doubtful_sign(row.line, &table.column_in_words(action.column)));
            }
            absent.add(row.line, &row.in_words());
            continue;
        }
        // Periods may overlap, and the edge lasts until the last one ends. A removal by itself is final.
        *count = match (is_added, layout.end_time) {
            (true, _) => *count + 1,
            (false, Some(_)) => *count - 1,
            (false, None) => 0,
        };
        if edges.contains(edge) != was_there {
            changes.push(EdgeChange { edge, is_added });
        } else if is_added {
            repeats.add(row.line, &row.in_words());
        }
    }
    notes.extend(loops.left_out_as("an edge from a node to itself"));
    notes.extend(repeats.in_words().map(|lines| format!("Read {lines} as an edge that is there already.")));
    notes.extend(absent.left_out_as("the removal of an edge that is not there"));
    Ok(changes)
}

fn doubtful_sign(line: usize, column: &str) -> Fault {
    let cause = format!(
        "{column} could mean a removal or a negative edge, and this edge is not there to remove; in a header, call \
         that column `action` for removals, or `sign` to ignore it"
    );
    Fault::on_line(line, cause)
}
