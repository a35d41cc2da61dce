//! Finds and reads a column that says whether each edge is added or removed.

use super::names::{ACTION, SIGN};
use super::table::LogTable;
use crate::import::cells::number_in;
use crate::import::columns::normalised;

#[rustfmt::skip]
const ADDITIONS: &[&str] = &[
    "add", "added", "addition", "addedge", "insert", "inserted", "insertion", "create", "created", "follow", "join",
    "connect", "link", "open", "start", "on", "up",
];
#[rustfmt::skip]
const REMOVALS: &[&str] = &[
    "remove", "removed", "removal", "removeedge", "delete", "deleted", "deletion", "deleteedge", "del", "unfollow",
    "leave", "disconnect", "unlink", "close", "end", "off", "down",
];
/// KONECT's words for networks in which -1 is a rating.
const RATED_NETWORKS: [&str; 4] = ["signed", "multisigned", "weighted", "multiweighted"];

#[derive(Clone, Copy)]
pub struct ActionColumn {
    pub column: usize,
    /// It holds only 1 and -1, and nothing says what they mean. They could be the signs of the edges.
    pub is_presumed: bool,
}

/// Whether the edge is added. `None` if the cell says neither.
pub fn is_addition(cell: &str) -> Option<bool> {
    sign_in(cell).or_else(|| word_in(cell))
}

pub fn sign_in(cell: &str) -> Option<bool> {
    match cell {
        "+" => Some(true),
        "-" | "−" | "−1" => Some(false),
        _ => number_in(cell).filter(|number| number.abs() == 1.0).map(|number| number > 0.0),
    }
}

fn word_in(cell: &str) -> Option<bool> {
    let word = normalised(cell);
    if ADDITIONS.contains(&word.as_str()) { Some(true) } else { REMOVALS.contains(&word.as_str()).then_some(false) }
}

impl ActionColumn {
    /// The one of `columns` that has such a name, or else such words, or else only 1 and -1.
    pub fn among(columns: &[usize], table: &LogTable) -> Option<Self> {
        let find = |passes: &dyn Fn(usize) -> bool| columns.iter().copied().find(|&column| passes(column));
        let certain = find(&|column| table.is_named(column, ACTION))
            .or_else(|| find(&|column| column == 2 && table.declares("dynamic")))
            .or_else(|| find(&|column| table.mostly(column, |cell| word_in(cell).is_some())));
        match certain {
            Some(column) => Some(Self { column, is_presumed: false }),
            None => find(&|column| holds_both_signs(column, table)).map(|column| Self { column, is_presumed: true }),
        }
    }
}

fn holds_both_signs(column: usize, table: &LogTable) -> bool {
    let is_rating = table.is_named(column, SIGN) || RATED_NETWORKS.iter().any(|word| table.declares(word));
    let signs = || table.cells(column).filter(|cell| !cell.is_empty()).map(sign_in);
    let has_both = || [true, false].iter().all(|&sign| signs().any(|found| found == Some(sign)));
    !is_rating && signs().all(|sign| sign.is_some()) && has_both()
}
