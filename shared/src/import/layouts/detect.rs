//! Tells a benchmark's layout from the names of its files.

use super::{heterogeneous, linqs, ogb};
use crate::import::contents::Contents;
use crate::import::error::ImportError;
use crate::import::imported::Imported;

pub type LayoutReader = fn(&Contents) -> Result<Imported, ImportError>;

/// `None` if the folder has no benchmark's layout.
pub fn layout_reader(contents: &Contents) -> Option<LayoutReader> {
    let has_all = |names: &[&str]| names.iter().all(|name| contents.has(name));
    // The user's own tables take precedence over whatever lies in the folders below them.
    if contents.paths().iter().any(|path| path.eq_ignore_ascii_case("nodes.csv")) {
        None
    } else if has_all(&["node_info.csv", "data.csv", "graph.csv"]) {
        Some(linqs::read_with_text)
    } else if contents.find(|name| name.ends_with(".content")).is_some() {
        Some(linqs::read)
    } else if contents.has("node.dat") {
        Some(heterogeneous::read)
    } else if has_all(&["edge.csv", "num-node-list.csv"]) {
        Some(ogb::read)
    } else if has_all(&["edges.csv", "ids.csv", "titles.csv", "labels.csv"]) {
        Some(ogb::read_arxiv_2023)
    } else {
        None
    }
}
