//! Finds a table's columns by their usual names, of which each list has the likeliest first.

use super::rows::Rows;
use crate::import::cells::is_any_of;
use crate::import::columns::{Columns, normalised};
use crate::import::error::Fault;

pub const ID: &[&str] = &["id", "nodeid", "node", "paperid", "key", "name", "vertex", "identifier", "uid"];
#[rustfmt::skip]
pub const SOURCE: &[&str] = &[
    "source", "src", "from", "sourceid", "fromid", "fromnodeid", "sourcenode", "fromnode", "startid", "node1", "nodea",
    "id1", "paperid1", "vertex1", "citing", "sender", "follower", "parent", "subject", "head", "u", "start",
];
#[rustfmt::skip]
pub const TARGET: &[&str] = &[
    "target", "dst", "to", "targetid", "toid", "tonodeid", "targetnode", "tonode", "endid", "node2", "nodeb", "id2",
    "paperid2", "vertex2", "cited", "dest", "destination", "receiver", "recipient", "followee", "child", "object",
    "tail", "v", "end",
];
const EDGE_TYPE: &[&str] =
    &["edgetype", "relation", "relationship", "linktype", "type", "kind", "etype", "predicate", "interaction"];

impl Columns {
    /// The names that the source's column may have, and those of the target's.
    pub(in crate::import) fn end_names(&self) -> [Vec<&str>; 2] {
        [(&self.source, SOURCE), (&self.target, TARGET)].map(|(chosen, usual)| match chosen.as_deref() {
            None | Some("") => usual.to_vec(),
            Some(name) => vec![name],
        })
    }
}

/// The column that bears the earliest of the synonyms, as written or else in any spelling.
pub fn column_of(header: &[impl AsRef<str>], synonyms: &[&str]) -> Option<usize> {
    let plain_header: Vec<String> = header.iter().map(|name| normalised(name.as_ref())).collect();
    let named = |synonym: &&str| {
        let plain = normalised(synonym);
        let exact = header.iter().position(|name| name.as_ref() == *synonym);
        exact.or_else(|| plain_header.iter().position(|name| *name == plain))
    };
    synonyms.iter().find_map(named)
}

/// The `chosen` column, where "" means none, or else one with a usual name.
pub fn edge_type_column(header: &[String], rows: &Rows, chosen: Option<&str>) -> Result<Option<usize>, Fault> {
    // Gephi's `Type` column says whether an edge is directed.
    let holds_directions =
        |column: usize| rows.iter().any(|row| is_any_of(row.cell(column), &["directed", "undirected", "mixed"]));
    match chosen {
        Some("") => Ok(None),
        Some(name) => {
            column_of(header, &[name]).map(Some).ok_or_else(|| Fault::new(format!("there is no column {name:?}")))
        }
        None => Ok(column_of(header, EDGE_TYPE).filter(|&column| !holds_directions(column))),
    }
}
