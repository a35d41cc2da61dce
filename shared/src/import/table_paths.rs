//! Finds which of a folder's tables has the nodes, and which the edges.

use super::columns::Columns;
use super::contents::{Contents, base_name, has_extension, stem};
use super::error::ImportError;
use super::file_role::FileRole;
use super::table::Table;
use crate::wording::listed;

pub(super) const TABLE_EXTENSIONS: [&str; 7] = ["csv", "tsv", "tab", "jsonl", "ndjson", "json", "txt"];

#[derive(Clone, Copy)]
pub(super) struct TablePaths<'a> {
    pub nodes: Option<&'a str>,
    pub edges: Option<&'a str>,
}

impl<'a> TablePaths<'a> {
    /// Goes by the roles that the user chose, and then by the tables' names. Of exactly two tables, one name is enough,
    /// or else one's source and target columns.
    pub fn find(contents: &'a Contents, chosen: &Columns) -> Result<Self, ImportError> {
        let by_name =
            Self { nodes: table_for(contents, FileRole::Nodes)?, edges: table_for(contents, FileRole::Edges)? };
        let Some([first, second]) = two_tables(contents) else { return Ok(by_name) };
        let other = |path| if path == first { second } else { first };
        let is_chosen = |path| contents.chosen_role(path).is_some();
        let edges = match (by_name.nodes, by_name.edges) {
            (Some(nodes), Some(edges)) if nodes != edges => return Ok(by_name),
            (Some(nodes), None) if !base_name(other(nodes)).starts_with("pairs") => other(nodes),
            (None, Some(edges)) if !has_extension(other(edges), &["txt"]) => edges,
            _ if is_chosen(first) || is_chosen(second) => return Ok(by_name),
            _ if has_source_and_target(contents, second, chosen)? => second,
            _ if has_source_and_target(contents, first, chosen)? => first,
            _ => return Ok(by_name),
        };
        Ok(Self { nodes: Some(other(edges)), edges: Some(edges) })
    }

    /// The nodes and the edges, if they are two different tables.
    pub fn both(self) -> Option<[&'a str; 2]> {
        let nodes = self.nodes?;
        let edges = self.edges?;
        (nodes != edges).then_some([nodes, edges])
    }
}

/// The tables that may be the nodes and the edges, if there are exactly two.
fn two_tables<'a>(contents: &'a Contents) -> Option<[&'a str; 2]> {
    let mut tables = contents.without_role(&TABLE_EXTENSIONS);
    tables.extend([FileRole::Nodes, FileRole::Edges].into_iter().filter_map(|role| contents.chosen_as(role)));
    tables.try_into().ok()
}

/// The nodes and the edges, with nothing else to go by: the narrower of two tables is taken for the edges.
pub(super) fn tables_by_width<'a>(contents: &'a Contents) -> Option<[&'a str; 2]> {
    let [first, second] = two_tables(contents)?;
    if [first, second].into_iter().any(|path| contents.chosen_role(path).is_some()) {
        return None;
    }
    let width = |path| Some(Table::top(&contents.load(path).ok()?.file().text().ok()?, 0)?.header.len());
    Some(if width(first)? >= width(second)? { [first, second] } else { [second, first] })
}

fn has_source_and_target(contents: &Contents, path: &str, chosen: &Columns) -> Result<bool, ImportError> {
    let [source, target] = chosen.end_names();
    contents.load(path)?.parse(|text| Ok(Table::with_columns(text, &[&source, &target]).is_some()))
}

/// The file that the user chose for the role, or else the table that is named for it.
pub(super) fn table_for<'a>(contents: &'a Contents, role: FileRole) -> Result<Option<&'a str>, ImportError> {
    if let Some(path) = contents.chosen_as(role) {
        return Ok(Some(path));
    }
    match role {
        FileRole::Nodes => table_named(contents, "nodes", &["node", "vert"]),
        FileRole::Edges => table_named(contents, "edges", &["edge", "link", "relation"]),
        FileRole::Pairs => table_named(contents, "pairs", &[]),
        FileRole::ClassDescriptions | FileRole::Graph | FileRole::Layout => Ok(None),
    }
}

/// `NAME.csv`, or else `NAME` with another extension, or else the table with one of the `words` in its name.
fn table_named<'a>(contents: &'a Contents, wanted: &str, words: &[&str]) -> Result<Option<&'a str>, ImportError> {
    let tables = contents.without_role(&TABLE_EXTENSIONS);
    let tests: [&dyn Fn(&str) -> bool; 3] =
        [&|name| name == format!("{wanted}.csv"), &|name| stem(name) == wanted, &|name| {
            words.iter().any(|word| name.contains(word))
        }];
    for matches in tests {
        let found: Vec<&str> = tables.iter().copied().filter(|path| matches(&base_name(path))).collect();
        match found[..] {
            [] => {}
            [only] => return Ok(Some(only)),
            _ => {
                let cause = format!("{} could each be the {wanted}; call the right one {wanted}.csv", listed(&found));
                return Err(contents.error(cause));
            }
        }
    }
    Ok(None)
}
