//! Several files that are one graph. Which layout they have is told from their names.

use serde::{Deserialize, Serialize};

use super::rows::Row;
use super::table::{SOURCE, TARGET, Table};
use super::{
    Columns, Fault, File, ImportError, Imported, heterogeneous, linqs, ogb, read_class_descriptions, read_graph_file,
    read_tables,
};
use crate::wording::{clipped, listed};

const TABLE_EXTENSIONS: [&str; 7] = ["csv", "tsv", "tab", "jsonl", "ndjson", "json", "txt"];
const GRAPH_EXTENSIONS: [&str; 12] =
    ["graphml", "gexf", "gml", "dot", "gv", "net", "paj", "mtx", "json", "edgelist", "edges", "adjlist"];
const SAMPLE_ROWS: usize = 5;
const SAMPLE_COLUMNS: usize = 60;

/// A folder, an archive, a workbook or an upload.
pub trait Folder {
    /// How errors name it.
    fn title(&self) -> String;
    /// Paths with `/` between their parts.
    fn paths(&self) -> Vec<String>;
    /// The name to use in errors, and the contents.
    fn read(&self, path: &str) -> Result<(String, Vec<u8>), ImportError>;
}

pub(super) struct Loaded(String, Vec<u8>);

impl Loaded {
    pub fn file(&self) -> File<'_> {
        File { name: &self.0, bytes: &self.1 }
    }

    pub fn parse<T>(&self, read: impl FnOnce(&str) -> Result<T, Fault>) -> Result<T, ImportError> {
        self.file().parse(read)
    }
}

pub(super) struct Contents<'a> {
    folder: &'a dyn Folder,
    /// The nearest first, without hidden files.
    paths: Vec<String>,
    /// The table that describes the labels. It is not among `paths`, since it is no part of the graph.
    labels: Option<String>,
}

type LayoutReader = fn(&Contents) -> Result<Imported, ImportError>;

fn base_name(path: &str) -> String {
    path.rsplit('/').next().unwrap_or(path).to_lowercase()
}

fn has_extension(path: &str, extensions: &[&str]) -> bool {
    base_name(path).rsplit_once('.').is_some_and(|(_, extension)| extensions.contains(&extension))
}

impl<'a> Contents<'a> {
    fn of(folder: &'a dyn Folder) -> Self {
        let mut paths = folder.paths();
        paths.retain(|path| !path.split('/').any(|part| part.starts_with(['.', '~']) || part == "__MACOSX"));
        paths.sort_by_cached_key(|path| (path.matches('/').count(), path.clone()));
        Self { folder, paths, labels: None }.with_labels_apart()
    }

    /// `labels.csv` is left among the paths where the graph needs it: in a layout, or as the table of nodes.
    fn with_labels_apart(self) -> Self {
        let is_labels = |path: &&str| base_name(path).split('.').next() == Some("labels");
        let Some(labels) = self.nearest(&TABLE_EXTENSIONS).into_iter().find(is_labels) else { return self };
        let paths = self.paths.iter().filter(|path| *path != labels).cloned().collect();
        let rest = Self { folder: self.folder, paths, labels: Some(labels.to_owned()) };
        let has_graph = rest.nearest(&TABLE_EXTENSIONS).len() >= 2 || !rest.nearest(&GRAPH_EXTENSIONS).is_empty();
        let stands_alone = if self.layout().is_some() { rest.layout().is_some() } else { has_graph };
        if stands_alone { rest } else { self }
    }

    pub fn fault(&self, cause: impl Into<String>) -> ImportError {
        ImportError { file: self.folder.title(), line: None, cause: cause.into() }
    }

    pub fn missing(&self, name: &str) -> ImportError {
        ImportError {
            file: format!("{}/{name}", self.folder.title().trim_end_matches('/')),
            ..self.fault("it is missing")
        }
    }

    /// The nearest file whose name, in lower case, passes.
    pub fn find(&self, passes: impl Fn(&str) -> bool) -> Option<&str> {
        self.paths.iter().map(String::as_str).find(|path| passes(&base_name(path)))
    }

    pub fn has(&self, name: &str) -> bool {
        self.find(|own| own == name).is_some()
    }

    pub fn load(&self, path: &str) -> Result<Loaded, ImportError> {
        self.folder.read(path).map(|(name, bytes)| Loaded(name, bytes))
    }

    pub fn optional(&self, name: &str) -> Result<Option<Loaded>, ImportError> {
        self.find(|own| own == name).map(|path| self.load(path)).transpose()
    }

    pub fn required(&self, name: &str) -> Result<Loaded, ImportError> {
        self.optional(name)?.ok_or_else(|| self.missing(name))
    }

    /// The nearest files that have one of the extensions.
    fn nearest(&self, extensions: &[&str]) -> Vec<&str> {
        let matching = || self.paths.iter().map(String::as_str).filter(|path| has_extension(path, extensions));
        let depth = |path: &str| path.matches('/').count();
        matching().filter(|path| Some(depth(path)) == matching().next().map(depth)).collect()
    }

    /// The table called `plain`, or else the only one with one of the words in its name.
    fn table_named(&self, plain: &str, words: &[&str]) -> Result<Option<&str>, ImportError> {
        let tables = self.nearest(&TABLE_EXTENSIONS);
        let where_name = |passes: &dyn Fn(&str) -> bool| {
            Vec::from_iter(tables.iter().copied().filter(|path| passes(&base_name(path))))
        };
        let candidates = [
            where_name(&|name| name == format!("{plain}.csv")),
            where_name(&|name| name.split('.').next() == Some(plain)),
            where_name(&|name| words.iter().any(|word| name.contains(word))),
        ];
        match candidates.into_iter().find(|paths| !paths.is_empty()).as_deref() {
            None => Ok(None),
            Some(&[only]) => Ok(Some(only)),
            Some(several) => {
                Err(self
                    .fault(format!("{} could each be the {plain}; call the right one {plain}.csv", listed(several))))
            }
        }
    }

    /// The nodes and the edges, by name; or of just two tables, the edges are the one with a source and a target.
    fn tables(&self, chosen: &Columns) -> Result<[Option<&str>; 2], ImportError> {
        let named =
            [self.table_named("nodes", &["node", "vert"])?, self.table_named("edges", &["edge", "link", "relation"])?];
        let &[first, second] = self.nearest(&TABLE_EXTENSIONS).as_slice() else { return Ok(named) };
        let other = |path| if path == first { second } else { first };
        let has_ends = |path: &str| {
            let ends = [(&chosen.source, SOURCE), (&chosen.target, TARGET)];
            let ends = ends.map(|(chosen, usual)| chosen.as_deref().map_or(usual.to_vec(), |name| vec![name]));
            self.load(path)?.parse(|text| Ok(Table::with_columns(text, &[&ends[0], &ends[1]]).is_some()))
        };
        Ok(match named {
            [Some(nodes), Some(edges)] if nodes != edges => named,
            [Some(nodes), None] if !base_name(other(nodes)).starts_with("pairs") => [Some(nodes), Some(other(nodes))],
            [None, Some(edges)] if !has_extension(other(edges), &["txt"]) => [Some(other(edges)), Some(edges)],
            _ if has_ends(second)? => [Some(first), Some(second)],
            _ if has_ends(first)? => [Some(second), Some(first)],
            _ => named,
        })
    }

    fn layout(&self) -> Option<LayoutReader> {
        let has_all = |names: &[&str]| names.iter().all(|name| self.has(name));
        // The user's own tables go first, whatever lies in the folders below them.
        let has_plain_form = self.paths.iter().any(|path| path.eq_ignore_ascii_case("nodes.csv"));
        Some(match () {
            () if has_plain_form => return None,
            () if has_all(&["node_info.csv", "data.csv", "graph.csv"]) => linqs::read_with_text,
            () if self.find(|name| name.ends_with(".content")).is_some() => linqs::read,
            () if has_all(&["node.dat"]) => heterogeneous::read,
            () if has_all(&["edge.csv", "num-node-list.csv"]) => ogb::read,
            () if has_all(&["edges.csv", "ids.csv", "titles.csv", "labels.csv"]) => ogb::read_arxiv_2023,
            () => return None,
        })
    }
}

pub fn read_folder(folder: &dyn Folder, chosen: &Columns) -> Result<Imported, ImportError> {
    let contents = Contents::of(folder);
    let mut imported = read_graph(&contents, chosen)?;
    if let Some(path) = &contents.labels {
        match read_class_descriptions(contents.load(path)?.file())? {
            Some(descriptions) => imported.class_descriptions = descriptions,
            None => {
                imported.report.notes.push(format!("Left out {path}: it has no columns `label` and `description`."))
            }
        }
    }
    Ok(imported)
}

fn read_graph(contents: &Contents, chosen: &Columns) -> Result<Imported, ImportError> {
    if let Some(read) = contents.layout() {
        return read(contents);
    }
    let graph_files = contents.nearest(&GRAPH_EXTENSIONS);
    match (contents.paths.as_slice(), contents.tables(chosen)?, graph_files.as_slice()) {
        ([only], [Some(_), None], _) if !has_extension(only, &["json", "txt"]) => {
            Err(contents.fault("this is a table of nodes, and needs an edges.csv beside it"))
        }
        ([only], ..) => read_graph_file(contents.load(only)?.file()),
        (_, [Some(nodes), Some(edges)], _) if nodes != edges => {
            let pairs = contents.table_named("pairs", &[])?.map(|path| contents.load(path)).transpose()?;
            let nodes = contents.load(nodes)?;
            let edges = contents.load(edges)?;
            read_tables(nodes.file(), edges.file(), pairs.as_ref().map(Loaded::file), chosen)
        }
        (.., &[only]) => read_graph_file(contents.load(only)?.file()),
        (_, [Some(_), _], _) => Err(contents.missing("edges.csv")),
        _ => Err(contents.missing("nodes.csv")),
    }
}

/// The top of a table, for choosing its columns.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Sample {
    pub file: String,
    pub header: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

impl Sample {
    fn new(file: &str, header: &[String], rows: impl Iterator<Item = Vec<String>>) -> Self {
        let row = |cells: Vec<String>| cells.iter().take(SAMPLE_COLUMNS).map(|cell| clipped(cell, 60)).collect();
        let header = header.iter().take(SAMPLE_COLUMNS).cloned().collect();
        Self { file: file.to_owned(), header, rows: rows.take(SAMPLE_ROWS).map(row).collect() }
    }

    /// The nodes of a graph file or a layout, with their attributes as columns.
    pub fn of_nodes(imported: &Imported) -> Self {
        let mut header = vec!["id".to_owned()];
        for (name, _) in imported.nodes.iter().flat_map(|node| &node.attributes) {
            if header.len() < SAMPLE_COLUMNS && !header.contains(name) {
                header.push(name.clone());
            }
        }
        let row = |node: &super::ImportedNode| {
            let cell =
                |name: &String| node.attributes.iter().find(|(own, _)| own == name).map(|(_, value)| value.clone());
            [node.id.clone()].into_iter().chain(header[1..].iter().map(|name| cell(name).unwrap_or_default())).collect()
        };
        Self::new("", &header, imported.nodes.iter().map(row))
    }

    /// The folder's tables of nodes and of edges, which are shown even where no column has a usual name.
    pub fn of_tables(folder: &dyn Folder, chosen: &Columns) -> Option<[Self; 2]> {
        let contents = Some(Contents::of(folder)).filter(|contents| contents.layout().is_none())?;
        let sample = |path: &str| {
            let table = contents.load(path).ok()?.parse(|text| Ok(Table::top(text, SAMPLE_ROWS))).ok()??;
            let cells = |row: Row| (0..table.header.len()).map(|column| row.cell(column).to_owned()).collect();
            Some(Self::new(path, &table.header, table.rows.iter().map(cells)))
        };
        match (contents.tables(chosen).ok()?, contents.nearest(&TABLE_EXTENSIONS).as_slice()) {
            ([Some(nodes), Some(edges)], _) if nodes != edges => Some([sample(nodes)?, sample(edges)?]),
            // With nothing to go by, the narrower table is taken for the edges.
            (_, &[first, second]) => Some([sample(first)?, sample(second)?]).map(|mut samples| {
                samples.sort_by_key(|sample| std::cmp::Reverse(sample.header.len()));
                samples
            }),
            _ => None,
        }
    }
}
