//! Limits on a graph's size, so that a small file cannot exhaust the memory.

use super::error::Fault;
use crate::wording::thousands;

pub const MAX_NODES: usize = 2_000_000;
pub const MAX_EDGES: usize = 20_000_000;
const MAX_MISSING_CELLS: usize = 10_000_000;
/// One declaration can give each of many attributes to each of many nodes.
pub(super) const MAX_IMPLIED_ATTRIBUTES: usize = 10_000_000;

pub(super) fn check_count(count: usize, max: usize, noun: &str) -> Result<(), Fault> {
    if count > max {
        return Err(Fault::new(format!("more than {} {noun}, which is the limit", thousands(max as u64))));
    }
    Ok(())
}

/// Refuses a table whose rows leave out too many cells: a megabyte of short rows under a long header would need
/// terabytes. A cell that is written out takes at least a byte of `text`.
pub(super) fn check_cell_count(columns: usize, rows: usize, text: &str) -> Result<(), Fault> {
    if columns.saturating_mul(rows) > text.len() + MAX_MISSING_CELLS {
        return Err(Fault::new(format!(
            "the table has {} columns, and its rows leave out more than {} cells, which is the limit",
            thousands(columns as u64),
            thousands(MAX_MISSING_CELLS as u64)
        )));
    }
    Ok(())
}
