//! Tells a file's format, and calls its reader.

use super::{
    delimited, dot, gdf, gexf, gml, graphml, matrix_market, n_triples, neo4j, node_link, notation, pajek, printed, sif,
    unread, xml,
};
use crate::import::builder::Builder;
use crate::import::columns::Columns;
use crate::import::error::{Fault, ImportError};
use crate::import::file::File;
use crate::import::format::Format;
use crate::import::imported::Imported;
use crate::import::scan::content_lines;
use crate::import::table::{MAX_TITLE_ROWS, is_json_table};

/// The extensions by which a graph file is found among a folder's files.
pub const GRAPH_EXTENSIONS: [&str; 15] = [
    "graphml", "gexf", "gml", "dot", "gv", "net", "paj", "mtx", "json", "edgelist", "edges", "adjlist", "sif", "gdf",
    "nt",
];

/// Reads one graph file. The contents decide its format first, since extensions such as `.txt` and `.xml` say little.
///
/// ```
/// use graphmoot_core::import::{File, Format, read_graph_file};
///
/// let imported = read_graph_file(File { name: "friends.txt", bytes: b"digraph { ann -> bob -> ann; bob -> cy }" })?;
/// assert_eq!(imported.report.format, Format::Dot);
/// assert_eq!(imported.graph().edge_count(), 2);
/// assert_eq!(imported.report.remarks(), ["Left out 1 repeated or reversed edge."]);
/// # Ok::<(), graphmoot_core::import::ImportError>(())
/// ```
pub fn read_graph_file(file: File) -> Result<Imported, ImportError> {
    read_with_columns(file, &Columns::default())
}

/// In a table of edges, the user may have `chosen` the columns of the ends and of the type.
pub fn read_with_columns(file: File, chosen: &Columns) -> Result<Imported, ImportError> {
    file.parse(|text| {
        let mut builder = Builder::default();
        let format = read(text, &extension_of(file.name), chosen, &mut builder)?;
        builder.finish(format)
    })
}

/// For a small graph, which may also be written as on a blackboard or in a program.
pub fn read_in_detail(text: &str, file_name: &str, builder: &mut Builder) -> Result<Format, Fault> {
    let extension = extension_of(file_name);
    let is_plain_text = detect(text, &extension)? == Format::EdgeList && extension != "adjlist";
    let without_layout = is_plain_text.then(|| notation::without_layout(text, &mut builder.notes));
    let text = without_layout.as_deref().unwrap_or(text);
    // Brackets make a dictionary look like node-link JSON.
    let may_be_notation = match detect(text, &extension)? {
        Format::EdgeList | Format::NodeLink => extension != "adjlist",
        Format::Gml | Format::Dot => notation::has_other_graph_keyword(text),
        _ => false,
    };
    if may_be_notation && let Some(format) = notation::read(text, builder)? {
        builder.notes.extend(delimited::note_on_letter_case(builder));
        return Ok(format);
    }
    builder.set_direction(notation::direction_in_title(text));
    let format = read(text, &extension, &Columns::default(), builder)?;
    if is_plain_text && !matches!(extension.as_str(), "csv" | "tsv") {
        notation::check_for_prose(text, builder)?;
    }
    Ok(format)
}

fn extension_of(file_name: &str) -> String {
    match file_name.trim_end_matches(".gz").rsplit_once('.') {
        Some((_, extension)) => extension.to_lowercase(),
        None => String::new(),
    }
}

fn read(text: &str, extension: &str, chosen: &Columns, builder: &mut Builder) -> Result<Format, Fault> {
    let mut format = detect(text, extension)?;
    match format {
        Format::GraphMl => xml::read::<graphml::Reader>(text, builder)?,
        Format::Gexf => xml::read::<gexf::Reader>(text, builder)?,
        Format::Gml => gml::read(text, builder)?,
        Format::Dot => dot::read(text, builder)?,
        Format::Pajek => pajek::read(text, builder)?,
        Format::MatrixMarket => matrix_market::read(text, builder)?,
        Format::NodeLink => node_link::read(text, builder)?,
        Format::Sif => sif::read(text, builder)?,
        Format::Gdf => gdf::read(text, builder)?,
        Format::Neo4j => neo4j::read(text, builder)?,
        Format::Triples => n_triples::read(text, builder)?,
        Format::EdgeList if printed::is_printed(text) => format = printed::read(text, builder)?,
        // Of these, `detect` gives only the first. The cells tell the next three from it. The others need several
        // files.
        Format::EdgeList
        | Format::AdjacencyList
        | Format::Matrix
        | Format::EdgeIndex
        | Format::Tables
        | Format::Linqs
        | Format::Ogb
        | Format::Hgb
        | Format::Hne => {
            unread::check_is_read(text, extension)?;
            format = delimited::read(text, extension, chosen, builder)?;
        }
    }
    Ok(format)
}

fn detect(text: &str, extension: &str) -> Result<Format, Fault> {
    if text.trim().is_empty() {
        return Err(Fault::new("the file is empty"));
    }
    const BANNER: &str = "%%MatrixMarket";
    if text.trim_start().get(..BANNER.len()).is_some_and(|start| start.eq_ignore_ascii_case(BANNER)) {
        return Ok(Format::MatrixMarket);
    }
    let is_comment = |line: &str| line.starts_with(['#', '%']) || line.starts_with("//");
    let first_line = text.lines().map(str::trim).find(|line| !line.is_empty() && !is_comment(line)).unwrap_or("");
    if n_triples::is_statement(first_line) {
        return Ok(Format::Triples);
    }
    if first_line.starts_with('<') {
        return xml_format(text);
    }
    if content_lines(text, &[]).take(MAX_TITLE_ROWS).any(|(_, line)| gdf::is_node_heading(line)) {
        return Ok(Format::Gdf);
    }
    if neo4j::is_export(text) {
        return Ok(Format::Neo4j);
    }
    if matches!(extension, "jsonl" | "ndjson") || is_json_table_of_edges(text) || printed::is_printed(text) {
        return Ok(Format::EdgeList);
    }
    if first_line.starts_with(['{', '[']) {
        return Ok(Format::NodeLink);
    }
    let ends_word = |letter: char| letter.is_whitespace() || "[{".contains(letter);
    let first_word = first_line.split(ends_word).next().unwrap_or("").to_lowercase();
    if matches!(first_word.as_str(), "*vertices" | "*network" | "*arcs" | "*edges") {
        return Ok(Format::Pajek);
    }
    Ok(format_of_extension(extension).or_else(|| gml_or_dot(text, &first_word)).unwrap_or(Format::EdgeList))
}

/// An array of objects, or one object on each line. Node-link JSON is a single object.
fn is_json_table_of_edges(text: &str) -> bool {
    let is_object = |(_, line): &(usize, &str)| line.starts_with('{') && line.ends_with('}');
    let has_object_lines = || content_lines(text, &[]).take(2).filter(is_object).count() == 2;
    is_json_table(text) && (text.trim_start().starts_with('[') || has_object_lines())
}

fn xml_format(text: &str) -> Result<Format, Fault> {
    match xml::root_name(text)?.as_str() {
        "graphml" => Ok(Format::GraphMl),
        "gexf" => Ok(Format::Gexf),
        other => Err(Fault::new(format!("this XML file is <{other}>, and only GraphML and GEXF are read"))),
    }
}

fn format_of_extension(extension: &str) -> Option<Format> {
    match extension {
        "paj" => Some(Format::Pajek),
        "dot" | "gv" => Some(Format::Dot),
        "gml" => Some(Format::Gml),
        "mtx" => Some(Format::MatrixMarket),
        "json" => Some(Format::NodeLink),
        "graphml" => Some(Format::GraphMl),
        "gexf" => Some(Format::Gexf),
        "sif" => Some(Format::Sif),
        "gdf" => Some(Format::Gdf),
        "nt" => Some(Format::Triples),
        _ => None,
    }
}

/// Both may start with `graph`. GML then opens a square bracket, and DOT a curly one.
fn gml_or_dot(text: &str, first_word: &str) -> Option<Format> {
    let first_bracket = text.chars().find(|letter| matches!(letter, '[' | '{'))?;
    match first_word {
        "graph" | "creator" | "version" if first_bracket == '[' => Some(Format::Gml),
        "graph" | "digraph" | "strict" | "/*" => Some(Format::Dot),
        _ => None,
    }
}
