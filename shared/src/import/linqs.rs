//! The LINQS layout of Cora and CiteSeer, and the copy of Cora that has its text.

use super::builder::Builder;
use super::folder::{Contents, Loaded};
use super::tables::{ID, add_edges, add_nodes, table_with};
use super::text::content_lines;
use super::{Columns, Fault, Format, ImportError, Imported, MAX_NODES, numbers_in};
use crate::dataset::FeatureRows;
use crate::graph::NodeId;
use crate::wording::counted;

/// `NAME.content` has an id, the features and the label on each line; `NAME.cites` has two ids.
pub(super) fn read(contents: &Contents) -> Result<Imported, ImportError> {
    let load = |extension: &str| {
        let path = contents.find(|name| name.ends_with(extension));
        contents.load(path.ok_or_else(|| contents.fault(format!("a {extension} file is missing")))?)
    };
    let mut builder = Builder::default();
    for (node, label) in add_features(&load(".content")?, &mut builder)? {
        builder.set(node, "label", &label).map_err(|fault| contents.fault(fault.cause))?;
    }
    load(".cites")?.parse(|text| {
        content_lines(text, &[]).try_for_each(|(line, text)| match text.split_whitespace().collect::<Vec<_>>()[..] {
            [cited, citing] => builder.edge_if_known([cited, citing], ""),
            _ => Err(Fault::on_line(line, "expected two ids")),
        })
    })?;
    builder.finish(Format::Linqs).map_err(|fault| contents.fault(fault.cause))
}

/// Returns each node's label.
fn add_features(file: &Loaded, builder: &mut Builder) -> Result<Vec<(NodeId, String)>, ImportError> {
    file.parse(|text| {
        let mut labels = Vec::new();
        let mut rows = Vec::new();
        let mut width = None;
        for (line, text) in content_lines(text, &[]) {
            let fault = |cause: String| Fault::on_line(line, cause);
            let cells = text
                .split_once(char::is_whitespace)
                .and_then(|(id, rest)| Some((id, rest.rsplit_once(char::is_whitespace)?)));
            let (id, (numbers, label)) =
                cells.ok_or_else(|| fault("expected an id, features and a label".to_owned()))?;
            let node = builder.node(id)?;
            let numbers = numbers_in(numbers).map_err(fault)?;
            let expected = *width.get_or_insert(numbers.len());
            if numbers.len() != expected {
                return Err(fault(format!("{}, after lines with {expected}", counted(numbers.len(), "feature"))));
            }
            rows.resize(rows.len().max(node.index() + 1), None);
            if rows[node.index()].replace(numbers).is_some() {
                return Err(fault(format!("the id {id:?} was used before")));
            }
            labels.push((node, label.to_owned()));
        }
        rows.resize(builder.ids().count(), None);
        builder.features =
            Some(rows.into_iter().map(|row| (0..).zip(row.unwrap_or_default())).collect::<FeatureRows>());
        Ok(labels)
    })
}

/// Three tables, for texts, labels and citations. The bag of words is added where a `.content` file lies near.
pub(super) fn read_with_text(contents: &Contents) -> Result<Imported, ImportError> {
    let mut builder = Builder::default();
    let usual = Columns::default();
    let mut add = |name: &str, read: &dyn Fn(&Loaded, &mut Builder) -> Result<(), Fault>| {
        let loaded = contents.required(name)?;
        read(&loaded, &mut builder).map_err(|fault| fault.in_file(loaded.file()))
    };
    add("node_info.csv", &|texts, builder| add_nodes(texts.file(), &usual, builder))?;
    add("data.csv", &|labels, builder| {
        let (table, [id, label]) = table_with(labels.file(), [(None, ID), (None, &["label"])], (MAX_NODES, "nodes"))?;
        table
            .rows
            .iter()
            .try_for_each(|row| builder.node(row.cell(id)).and_then(|node| builder.set(node, "label", row.cell(label))))
    })?;
    add("graph.csv", &|citations, builder| add_edges(citations.file(), &usual, builder))?;
    if let Some(path) = contents.find(|name| name.ends_with(".content")) {
        add_features(&contents.load(path)?, &mut builder)?;
    }
    builder.finish(Format::Linqs).map_err(|fault| contents.fault(fault.cause))
}
