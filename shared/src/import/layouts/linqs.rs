//! The LINQS layout of Cora and CiteSeer, and the copy of Cora that has its text.

use crate::graph::NodeId;
use crate::import::builder::Builder;
use crate::import::columns::Columns;
use crate::import::contents::Contents;
use crate::import::error::{Fault, ImportError};
use crate::import::format::Format;
use crate::import::imported::Imported;
use crate::import::limits::MAX_NODES;
use crate::import::plain_tables::{add_edges, add_nodes, table_with};
use crate::import::scan::{content_lines, numbers_in};
use crate::import::table::{ID, WantedColumn};
use crate::wording::counted;

/// `NAME.content` has an id, the features and the label on each line; `NAME.cites` has two ids.
pub(super) fn read(contents: &Contents) -> Result<Imported, ImportError> {
    let load = |extension: &str| {
        let path = contents.find(|name| name.ends_with(extension));
        contents.load(path.ok_or_else(|| contents.error(format!("a {extension} file is missing")))?)
    };
    let mut builder = Builder::default();
    let labels = load(".content")?.parse(|text| add_features(text, &mut builder))?;
    for (node, label) in labels {
        builder.set(node, "label", &label).map_err(|fault| contents.error(fault.cause))?;
    }
    load(".cites")?.parse(|text| add_citations(text, &mut builder))?;
    builder.finish(Format::Linqs).map_err(|fault| contents.error(fault.cause))
}

/// Three tables, for texts, labels and citations. The bag of words is added if there is a `.content` file too.
pub(super) fn read_with_text(contents: &Contents) -> Result<Imported, ImportError> {
    let mut builder = Builder::default();
    let columns = Columns::default();
    let nodes = contents.required("node_info.csv")?;
    nodes.parse(|text| add_nodes(text, nodes.file().name, &columns, &mut builder))?;
    contents.required("data.csv")?.parse(|text| add_labels(text, &mut builder))?;
    let citations = contents.required("graph.csv")?;
    citations.parse(|text| add_edges(text, citations.file().name, &columns, &mut builder))?;
    if let Some(path) = contents.find(|name| name.ends_with(".content")) {
        contents.load(path)?.parse(|text| add_features(text, &mut builder))?;
    }
    builder.finish(Format::Linqs).map_err(|fault| contents.error(fault.cause))
}

/// Reads a `.content` file. Returns each node's label.
fn add_features(text: &str, builder: &mut Builder) -> Result<Vec<(NodeId, String)>, Fault> {
    let mut labels = Vec::new();
    let mut rows = Vec::new();
    let mut width = None;
    for (line, text) in content_lines(text, &[]) {
        let malformed = || Fault::on_line(line, "expected an id, features and a label");
        let (id, rest) = text.split_once(char::is_whitespace).ok_or_else(malformed)?;
        let (numbers, label) = rest.rsplit_once(char::is_whitespace).ok_or_else(malformed)?;
        let node = builder.node(id)?;
        let numbers = numbers_in(numbers).map_err(|error| Fault::on_line(line, error.to_string()))?;
        let expected = *width.get_or_insert(numbers.len());
        if numbers.len() != expected {
            let found = counted(numbers.len(), "feature");
            return Err(Fault::on_line(line, format!("{found}, after lines with {expected}")));
        }
        rows.resize(builder.node_count(), None);
        if rows[node.index()].is_some() {
            return Err(Fault::on_line(line, format!("the id {id:?} was used before")));
        }
        rows[node.index()] = Some(numbers);
        labels.push((node, label.to_owned()));
    }
    rows.resize(builder.node_count(), None);
    builder.features = Some(rows.into_iter().map(|row| (0..).zip(row.unwrap_or_default())).collect());
    Ok(labels)
}

fn add_citations(text: &str, builder: &mut Builder) -> Result<(), Fault> {
    for (line, text) in content_lines(text, &[]) {
        let ids: Vec<&str> = text.split_whitespace().collect();
        let [cited, citing] = ids[..] else { return Err(Fault::on_line(line, "expected two ids")) };
        builder.edge_if_known([cited, citing], "")?;
    }
    Ok(())
}

fn add_labels(text: &str, builder: &mut Builder) -> Result<(), Fault> {
    let (table, [id, label]) = table_with(text, [ID, &["label"]].map(WantedColumn::named), MAX_NODES, "nodes")?;
    for row in table.rows.iter() {
        let node = builder.node(row.cell(id))?;
        builder.set(node, "label", row.cell(label))?;
    }
    Ok(())
}
