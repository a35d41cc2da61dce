//! Decides which of an edge's two columns is its source, where their names may say otherwise than their order.

use super::names::{NETWORK_DYNAMIC, RELATION};
use super::table::LogTable;
use crate::import::error::Fault;
use crate::import::table::{SOURCE, TARGET};

/// The source and the target.
pub fn oriented([first, second]: [usize; 2], table: &LogTable, is_directed: bool) -> Result<[usize; 2], Fault> {
    let are_called = |one: &[&str], other: &[&str]| table.has_word(first, one) && table.has_word(second, other);
    if are_called(&["head"], &["tail"]) {
        return head_and_tail(first, second, table, is_directed);
    }
    if are_called(&["tail"], &["head"]) {
        return head_and_tail(second, first, table, is_directed);
    }
    let is_reversed = are_called(TARGET, SOURCE) && !are_called(SOURCE, TARGET);
    Ok(if is_reversed { [second, first] } else { [first, second] })
}

/// In graph theory an edge goes from its tail to its head, and in a knowledge graph from its head to its tail.
fn head_and_tail(head: usize, tail: usize, table: &LogTable, is_directed: bool) -> Result<[usize; 2], Fault> {
    let has_column = |names: &[&str]| (0..table.width).any(|column| table.has_word(column, names));
    let is_knowledge_graph = head < tail && has_column(RELATION);
    match (is_knowledge_graph, has_column(NETWORK_DYNAMIC)) {
        (true, false) => Ok([head, tail]),
        (false, true) => Ok([tail, head]),
        _ if is_directed => Err(Fault::new(format!(
            "either {} or {} could be an edge's source; call these columns `source` and `target`",
            table.column_in_words(head),
            table.column_in_words(tail),
        ))),
        _ => Ok([head.min(tail), head.max(tail)]),
    }
}
