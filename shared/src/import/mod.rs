//! Graph files, read from bytes. Every graph becomes undirected, and the report accounts for what that drops.

mod builder;
mod class_descriptions;
mod columns;
mod dot;
mod edge_list;
mod folder;
mod gexf;
mod gml;
mod graphml;
mod heterogeneous;
mod json_lines;
mod linqs;
mod matrix_market;
mod node_link;
mod ogb;
mod pajek;
mod rows;
mod table;
mod tables;
mod text;
mod xml;

pub use builder::{Imported, ImportedNode, MAX_EDGES, MAX_NODES, Report};
pub use class_descriptions::read_class_descriptions;
pub use columns::Columns;
pub(crate) use columns::{normalised, numbers_in};
pub use folder::{Folder, Sample, read_folder};
pub use tables::read_tables;
pub use text::decode;

use serde::{Deserialize, Serialize};

/// A file's name and contents.
#[derive(Clone, Copy)]
pub struct File<'a> {
    pub name: &'a str,
    pub bytes: &'a [u8],
}

impl File<'_> {
    /// Hands the decoded text to `read`, and puts the file's name on what goes wrong.
    fn parse<T>(self, read: impl FnOnce(&str) -> Result<T, Fault>) -> Result<T, ImportError> {
        let text = decode(self.bytes).map_err(|cause| Fault::new(cause).in_file(self))?;
        read(&text).map_err(|fault| fault.in_file(self))
    }
}

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    strum::Display,
    strum::IntoStaticStr,
    strum::VariantArray,
)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Format {
    Tables,
    EdgeList,
    #[serde(rename = "graphml")]
    #[strum(serialize = "graphml")]
    GraphMl,
    Gexf,
    Gml,
    Dot,
    Pajek,
    MatrixMarket,
    #[serde(rename = "node_link_json")]
    #[strum(serialize = "node_link_json")]
    NodeLink,
    Linqs,
    Ogb,
    Hgb,
    Hne,
}

impl Format {
    /// Whether it is a benchmark's, in which each file and column has a fixed meaning.
    pub fn is_layout(self) -> bool {
        matches!(self, Self::Linqs | Self::Ogb | Self::Hgb | Self::Hne)
    }
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("{file}{}: {cause}", line.map(|line| format!(", line {line}")).unwrap_or_default())]
pub struct ImportError {
    pub file: String,
    pub line: Option<usize>,
    pub cause: String,
}

/// An error before it is known which file it is in.
#[derive(Debug, PartialEq, Eq)]
struct Fault {
    line: Option<usize>,
    cause: String,
}

impl Fault {
    fn new(cause: impl Into<String>) -> Self {
        Self { line: None, cause: cause.into() }
    }

    fn on_line(line: usize, cause: impl Into<String>) -> Self {
        Self { line: Some(line), cause: cause.into() }
    }

    fn at_offset(text: &str, offset: usize, cause: impl Into<String>) -> Self {
        Self::on_line(1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count(), cause)
    }

    fn in_file(self, file: File) -> ImportError {
        ImportError { file: file.name.to_owned(), line: self.line, cause: self.cause }
    }
}

/// Reads one graph file. Its format is told from its contents first, since extensions such as `.txt` and `.xml` say little.
pub fn read_graph_file(file: File) -> Result<Imported, ImportError> {
    let read = || {
        let text = decode(file.bytes).map_err(Fault::new)?;
        let extension = file
            .name
            .trim_end_matches(".gz")
            .rsplit_once('.')
            .map_or(String::new(), |(_, extension)| extension.to_lowercase());
        let format = detect(&text, &extension)?;
        let mut builder = builder::Builder::default();
        match format {
            Format::GraphMl => graphml::read(&text, &mut builder),
            Format::Gexf => gexf::read(&text, &mut builder),
            Format::Gml => gml::read(&text, &mut builder),
            Format::Dot => dot::read(&text, &mut builder),
            Format::Pajek => pajek::read(&text, &mut builder),
            Format::MatrixMarket => matrix_market::read(&text, &mut builder),
            Format::NodeLink => node_link::read(&text, &mut builder),
            _ => edge_list::read(&text, extension == "adjlist", &mut builder),
        }?;
        builder.finish(format)
    };
    read().map_err(|fault| fault.in_file(file))
}

fn detect(text: &str, extension: &str) -> Result<Format, Fault> {
    let is_comment = |line: &&str| line.is_empty() || line.starts_with(['#', '%']) || line.starts_with("//");
    let first_line = text.lines().map(str::trim).find(|line| !is_comment(line)).unwrap_or("");
    let first_word =
        first_line.split(|letter: char| letter.is_whitespace() || "[{".contains(letter)).next().unwrap_or("");
    let first_word = first_word.to_lowercase();
    let opens_with_bracket = text.find(['[', '{']).map(|at| text[at..].starts_with('['));
    Ok(match (first_word.as_str(), extension) {
        _ if text.trim().is_empty() => return Err(Fault::new("the file is empty")),
        _ if text.trim_start().get(..14).is_some_and(|start| start.eq_ignore_ascii_case("%%MatrixMarket")) => {
            Format::MatrixMarket
        }
        _ if first_line.starts_with('<') => match xml::root_name(text)?.as_str() {
            "graphml" => Format::GraphMl,
            "gexf" => Format::Gexf,
            other => return Err(Fault::new(format!("this XML file is <{other}>, and only GraphML and GEXF are read"))),
        },
        (_, "jsonl" | "ndjson") => Format::EdgeList,
        _ if first_line.starts_with(['{', '[']) => Format::NodeLink,
        ("*vertices" | "*network" | "*arcs" | "*edges", _) | (_, "paj") => Format::Pajek,
        (_, "dot" | "gv") => Format::Dot,
        (_, "gml") => Format::Gml,
        (_, "mtx") => Format::MatrixMarket,
        (_, "json") => Format::NodeLink,
        (_, "graphml") => Format::GraphMl,
        (_, "gexf") => Format::Gexf,
        ("graph" | "creator" | "version", _) if opens_with_bracket == Some(true) => Format::Gml,
        ("graph" | "digraph" | "strict" | "/*", _) if opens_with_bracket.is_some() => Format::Dot,
        _ => Format::EdgeList,
    })
}
