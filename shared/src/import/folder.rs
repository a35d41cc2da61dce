//! Reads several files as one graph. Their names tell which file is which, unless the user does.

use super::class_list::ClassList;
use super::columns::Columns;
use super::contents::{Contents, Folder, LoadedFile, base_name, has_extension, stem};
use super::error::ImportError;
use super::file_role::FileRole;
use super::formats::{GRAPH_EXTENSIONS, read_with_columns};
use super::imported::Imported;
use super::layouts::{LayoutReader, layout_reader};
use super::notes::quoted_list;
use super::plain_tables::read_tables;
use super::result_files::without_results;
use super::table_paths::{TABLE_EXTENSIONS, TablePaths, table_for, tables_by_width};

/// Which files hold the graph.
pub(super) enum GraphFiles<'a> {
    Layout(LayoutReader),
    Tables { nodes: &'a str, edges: &'a str, pairs: Option<&'a str> },
    Single(&'a str),
}

/// Reads a benchmark's layout, tables of nodes and edges, or a single graph file, with any `labels.csv` beside it.
pub fn read_folder(folder: &dyn Folder, chosen: &Columns) -> Result<Imported, ImportError> {
    let (contents, descriptions) = graph_files_and_descriptions(folder);
    let mut imported = read_graph(&contents, chosen).map_err(|error| with_notes(error, &folder.notes()))?;
    imported.report.notes.extend(folder.notes());
    let Some(path) = descriptions else { return Ok(imported) };
    let node_ids = imported.nodes.iter().map(|node| node.id.as_str()).collect();
    imported.class_list = ClassList::read(contents.load(&path)?.file(), &node_ids, &mut imported.report.notes)?;
    Ok(imported)
}

/// The role in which [`read_folder`] reads each file, as far as that can be told. Of a benchmark's layout, it may read
/// only some.
pub fn file_roles(folder: &dyn Folder, chosen: &Columns) -> Vec<(String, FileRole)> {
    let (contents, descriptions) = graph_files_and_descriptions(folder);
    let named_for = |role| (table_for(&contents, role).ok().flatten(), role);
    let mut roles = match GraphFiles::find(&contents, chosen) {
        Ok(GraphFiles::Layout(_)) => {
            contents.paths().iter().map(|path| (Some(path.as_str()), FileRole::Layout)).collect()
        }
        Ok(GraphFiles::Tables { nodes, edges, pairs }) => {
            vec![(Some(nodes), FileRole::Nodes), (Some(edges), FileRole::Edges), (pairs, FileRole::Pairs)]
        }
        Ok(GraphFiles::Single(path)) => vec![(Some(path), FileRole::Graph)],
        Err(_) => [FileRole::Nodes, FileRole::Edges, FileRole::Pairs].map(named_for).into(),
    };
    roles.push((descriptions.as_deref(), FileRole::ClassDescriptions));
    roles.into_iter().filter_map(|(path, role)| Some((path?.to_owned(), role))).collect()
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
    let all = without_results(Contents::of(folder));
    if let Some(chosen) = all.chosen_as(FileRole::ClassDescriptions) {
        return (all.without(chosen), Some(chosen.to_owned()));
    }
    let is_labels = |path: &&str| stem(&base_name(path)) == "labels";
    let Some(labels) = all.without_role(&TABLE_EXTENSIONS).into_iter().find(is_labels) else { return (all, None) };
    let rest = all.without(labels);
    let is_complete = if layout_reader(&all).is_some() {
        layout_reader(&rest).is_some()
    } else {
        rest.shallowest(&TABLE_EXTENSIONS).len() >= 2 || !rest.shallowest(&GRAPH_EXTENSIONS).is_empty()
    };
    if is_complete { (rest, Some(labels.to_owned())) } else { (all, None) }
}

impl<'a> GraphFiles<'a> {
    pub fn find(contents: &'a Contents, chosen: &Columns) -> Result<Self, ImportError> {
        if let Some(path) = contents.chosen_as(FileRole::Graph) {
            return Ok(Self::Single(path));
        }
        let has_chosen_table = contents.chosen_as(FileRole::Nodes).or(contents.chosen_as(FileRole::Edges)).is_some();
        if let Some(read_layout) = layout_reader(contents).filter(|_| !has_chosen_table) {
            return Ok(Self::Layout(read_layout));
        }
        let tables = TablePaths::find(contents, chosen)?;
        if let [only] = contents.paths()
            && contents.chosen_role(only) != Some(FileRole::Pairs)
        {
            let is_for_nodes = tables.nodes.is_some() && tables.edges.is_none();
            let may_be_a_graph = has_extension(only, &["json", "txt"]) && !has_chosen_table;
            if is_for_nodes && !may_be_a_graph {
                return Err(contents.error("this is a table of nodes, and needs an edges.csv beside it"));
            }
            return Ok(Self::Single(only));
        }
        let mut both = tables.both();
        if both.is_none() && !has_chosen_table {
            if let [only] = contents.without_role(&GRAPH_EXTENSIONS)[..] {
                return Ok(Self::Single(only));
            }
            // Reading them fails, with an error that says which column to choose.
            both = tables_by_width(contents).filter(|_| tables.nodes == tables.edges || tables.nodes.is_none());
        }
        let Some([nodes, edges]) = both else {
            return Err(contents.missing(if tables.nodes.is_some() { "edges.csv" } else { "nodes.csv" }));
        };
        Ok(Self::Tables { nodes, edges, pairs: table_for(contents, FileRole::Pairs)? })
    }
}

fn read_graph(contents: &Contents, chosen: &Columns) -> Result<Imported, ImportError> {
    match GraphFiles::find(contents, chosen)? {
        GraphFiles::Layout(read_layout) => read_layout(contents),
        GraphFiles::Tables { nodes, edges, pairs } => {
            let nodes_file = contents.load(nodes)?;
            let edges_file = contents.load(edges)?;
            let pairs_file = pairs.map(|path| contents.load(path)).transpose()?;
            let mut imported =
                read_tables(nodes_file.file(), edges_file.file(), pairs_file.as_ref().map(LoadedFile::file), chosen)?;
            imported.report.notes.extend(note_on_other_files(contents, &[nodes, edges, pairs.unwrap_or(nodes)]));
            Ok(imported)
        }
        GraphFiles::Single(path) => {
            let mut imported = read_with_columns(contents.load(path)?.file(), chosen)?;
            imported.report.notes.extend(note_on_other_files(contents, &[path]));
            Ok(imported)
        }
    }
}

/// Names the tables, sheets and graph files beside those that were `read`.
fn note_on_other_files(contents: &Contents, read: &[&str]) -> Option<String> {
    let mut others = contents.shallowest(&[&TABLE_EXTENSIONS[..], &GRAPH_EXTENSIONS].concat());
    others.retain(|path| !read.contains(path));
    (!others.is_empty()).then(|| format!("Did not read {}.", quoted_list(others)))
}
