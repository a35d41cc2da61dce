//! Reads several files as one graph. Their names tell which file is which.

use super::class_descriptions::read_class_descriptions;
use super::columns::Columns;
use super::contents::{Contents, Folder, LoadedFile, base_name, has_extension};
use super::error::ImportError;
use super::formats::{GRAPH_EXTENSIONS, read_with_columns};
use super::imported::Imported;
use super::layouts::layout_reader;
use super::notes::quoted_list;
use super::plain_tables::read_tables;
use super::table::Table;
use crate::wording::listed;

pub(super) const TABLE_EXTENSIONS: [&str; 7] = ["csv", "tsv", "tab", "jsonl", "ndjson", "json", "txt"];

/// Reads a benchmark's layout, tables of nodes and edges, or a single graph file, with any `labels.csv` beside it.
pub fn read_folder(folder: &dyn Folder, chosen: &Columns) -> Result<Imported, ImportError> {
    let (contents, descriptions) = graph_files_and_descriptions(folder);
    let mut imported = read_graph(&contents, chosen).map_err(|error| with_notes(error, &folder.notes()))?;
    imported.report.notes.extend(folder.notes());
    let Some(path) = descriptions else { return Ok(imported) };
    match read_class_descriptions(contents.load(&path)?.file())? {
        Some(descriptions) => imported.class_descriptions = descriptions,
        None => imported.report.notes.push(format!("Left out {path}: it has no columns `label` and `description`.")),
    }
    Ok(imported)
}

/// What the folder left out may be what is missing.
fn with_notes(mut error: ImportError, notes: &[String]) -> ImportError {
    if !notes.is_empty() {
        error.cause = format!("{}. {}", error.cause, notes.join(" ").trim_end_matches('.'));
    }
    error
}

/// Sets `labels.csv` apart from the graph's files, unless the graph needs it: in a layout, or as its table of nodes.
pub(super) fn graph_files_and_descriptions(folder: &dyn Folder) -> (Contents<'_>, Option<String>) {
    let all = Contents::of(folder);
    let is_labels = |path: &&str| stem(&base_name(path)) == "labels";
    let Some(labels) = all.shallowest(&TABLE_EXTENSIONS).into_iter().find(is_labels) else { return (all, None) };
    let rest = all.without(labels);
    let is_complete = if layout_reader(&all).is_some() {
        layout_reader(&rest).is_some()
    } else {
        rest.shallowest(&TABLE_EXTENSIONS).len() >= 2 || !rest.shallowest(&GRAPH_EXTENSIONS).is_empty()
    };
    if is_complete { (rest, Some(labels.to_owned())) } else { (all, None) }
}

fn stem(name: &str) -> &str {
    name.split('.').next().unwrap_or(name)
}

fn read_graph(contents: &Contents, chosen: &Columns) -> Result<Imported, ImportError> {
    if let Some(read_layout) = layout_reader(contents) {
        return read_layout(contents);
    }
    let tables = TablePaths::find(contents, chosen)?;
    if let [only] = contents.paths() {
        let is_named_for_nodes = tables.nodes.is_some() && tables.edges.is_none();
        if is_named_for_nodes && !has_extension(only, &["json", "txt"]) {
            return Err(contents.error("this is a table of nodes, and needs an edges.csv beside it"));
        }
        return read_with_columns(contents.load(only)?.file(), chosen);
    }
    if let Some([nodes, edges]) = tables.both() {
        let pairs = table_named(contents, "pairs", &[])?;
        let nodes_file = contents.load(nodes)?;
        let edges_file = contents.load(edges)?;
        let pairs_file = pairs.map(|path| contents.load(path)).transpose()?;
        let mut imported =
            read_tables(nodes_file.file(), edges_file.file(), pairs_file.as_ref().map(LoadedFile::file), chosen)?;
        imported.report.notes.extend(note_on_other_files(contents, &[nodes, edges, pairs.unwrap_or(nodes)]));
        return Ok(imported);
    }
    if let [only] = contents.shallowest(&GRAPH_EXTENSIONS)[..] {
        let mut imported = read_with_columns(contents.load(only)?.file(), chosen)?;
        imported.report.notes.extend(note_on_other_files(contents, &[only]));
        return Ok(imported);
    }
    Err(contents.missing(if tables.nodes.is_some() { "edges.csv" } else { "nodes.csv" }))
}

/// Names the tables, sheets and graph files beside those that were `read`.
fn note_on_other_files(contents: &Contents, read: &[&str]) -> Option<String> {
    let mut others = contents.shallowest(&[&TABLE_EXTENSIONS[..], &GRAPH_EXTENSIONS].concat());
    others.retain(|path| !read.contains(path));
    (!others.is_empty()).then(|| format!("Did not read {}.", quoted_list(others)))
}

#[derive(Clone, Copy)]
pub(super) struct TablePaths<'a> {
    nodes: Option<&'a str>,
    edges: Option<&'a str>,
}

impl<'a> TablePaths<'a> {
    /// Goes by the tables' names. Of exactly two tables, one name is enough, or else one's source and target columns.
    pub fn find(contents: &'a Contents, chosen: &Columns) -> Result<Self, ImportError> {
        let by_name = Self {
            nodes: table_named(contents, "nodes", &["node", "vert"])?,
            edges: table_named(contents, "edges", &["edge", "link", "relation"])?,
        };
        let [first, second] = contents.shallowest(&TABLE_EXTENSIONS)[..] else { return Ok(by_name) };
        let other = |path| if path == first { second } else { first };
        let edges = match (by_name.nodes, by_name.edges) {
            (Some(nodes), Some(edges)) if nodes != edges => edges,
            (Some(nodes), None) if !base_name(other(nodes)).starts_with("pairs") => other(nodes),
            (None, Some(edges)) if !has_extension(other(edges), &["txt"]) => edges,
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

fn has_source_and_target(contents: &Contents, path: &str, chosen: &Columns) -> Result<bool, ImportError> {
    let [source, target] = chosen.end_names();
    contents.load(path)?.parse(|text| Ok(Table::with_columns(text, &[&source, &target]).is_some()))
}

/// `ROLE.csv`, or else `ROLE` with another extension, or else the table with one of the `words` in its name.
fn table_named<'a>(contents: &'a Contents, role: &str, words: &[&str]) -> Result<Option<&'a str>, ImportError> {
    let tables = contents.shallowest(&TABLE_EXTENSIONS);
    let tests: [&dyn Fn(&str) -> bool; 3] =
        [&|name| name == format!("{role}.csv"), &|name| stem(name) == role, &|name| {
            words.iter().any(|word| name.contains(word))
        }];
    for matches in tests {
        let found: Vec<&str> = tables.iter().copied().filter(|path| matches(&base_name(path))).collect();
        match found[..] {
            [] => {}
            [only] => return Ok(Some(only)),
            _ => {
                let cause = format!("{} could each be the {role}; call the right one {role}.csv", listed(&found));
                return Err(contents.error(cause));
            }
        }
    }
    Ok(None)
}
