//! The Open Graph Benchmark's layout for node properties, and that of arxiv-2023, which follows it loosely.

use std::collections::HashMap;

use crate::dataset::{FeatureRows, LABEL_SEPARATOR, Split};
use crate::graph::NodeId;
use crate::import::builder::Builder;
use crate::import::contents::{Contents, LoadedFile};
use crate::import::error::{Fault, ImportError};
use crate::import::format::Format;
use crate::import::imported::Imported;
use crate::import::scan::{content_lines, numbers_in};
use crate::import::table::records;
use crate::names::Named;
use crate::wording::{clipped, counted};

/// A node's id is its row.
pub(super) fn read(contents: &Contents) -> Result<Imported, ImportError> {
    let mut builder = Builder::default();
    let count = contents.required("num-node-list.csv")?.parse(|text| {
        let count = text.trim().parse().map_err(|_| Fault::new("expected one number: only a single graph is read"))?;
        builder.number_nodes(0, count)?;
        Ok(count)
    })?;
    if let Some(texts) = contents.optional("titleabs.tsv")? {
        let papers_by_node = read_mapping(contents, "nodeidx2paperid")?;
        let nodes_by_paper = papers_by_node.into_iter().map(|(node, paper)| (paper, node)).collect();
        texts.parse(|text| add_texts(text, &nodes_by_paper, &mut builder))?;
    }
    if let Some(labels) = contents.optional("node-label.csv")? {
        let names = read_mapping(contents, "labelidx2")?;
        for_each_row(&labels, count, |node, row| {
            builder.set(node, "label", &labels_in(row, &names).join(LABEL_SEPARATOR))
        })?;
    }
    if let Some(numbers) = contents.optional("node-feat.csv")? {
        let mut features = FeatureRows::default();
        for_each_row(&numbers, count, |_, row| {
            features.push((0..).zip(numbers_in(row)?));
            Ok(())
        })?;
        builder.features = Some(features);
    }
    finish(contents, builder, "edge.csv", 0)
}

/// The first two columns of the file whose name starts so. It is empty if there is no such file.
fn read_mapping(contents: &Contents, prefix: &str) -> Result<HashMap<String, String>, ImportError> {
    let Some(path) = contents.find(|name| name.starts_with(prefix)) else { return Ok(HashMap::new()) };
    let pair = |(_, cells): (usize, Vec<String>)| Some((cells.first()?.clone(), cells.get(1)?.clone()));
    contents.load(path)?.parse(|text| Ok(records(text, b',').skip(1).filter_map(pair).collect()))
}

fn add_texts(table: &str, nodes_by_paper: &HashMap<String, String>, builder: &mut Builder) -> Result<(), Fault> {
    for (paper, text) in table.lines().filter_map(|line| line.split_once('\t')) {
        if let Some(node) = nodes_by_paper.get(paper).and_then(|id| builder.find(id)) {
            builder.set(node, "text", &text.replace('\t', "\n"))?;
        }
    }
    Ok(())
}

/// A row is one class's index, or a 0 or 1 for each class.
fn labels_in(row: &str, names: &HashMap<String, String>) -> Vec<String> {
    let name = |index: &str| names.get(index).map_or(index, String::as_str).to_owned();
    let cells: Vec<&str> = row.split(',').map(|cell| cell.strip_suffix(".0").unwrap_or(cell)).collect();
    match cells[..] {
        ["" | "nan" | "-1"] => Vec::new(),
        [index] => vec![name(index)],
        _ => (0..cells.len()).filter(|&index| cells[index] == "1").map(|index| name(&index.to_string())).collect(),
    }
}

/// Each file has a header, and the nodes' ids are in a file of their own.
pub(super) fn read_arxiv_2023(contents: &Contents) -> Result<Imported, ImportError> {
    let mut builder = Builder::default();
    contents.required("ids.csv")?.parse(|text| {
        for (_, id) in content_lines(text, &[]).skip(1) {
            builder.node(id)?;
        }
        Ok(())
    })?;
    for (name, attribute) in [("titles.csv", "title"), ("abstracts.csv", "abstract"), ("labels.csv", "label")] {
        let Some(file) = contents.optional(name)? else { continue };
        file.parse(|text| {
            let rows: Vec<_> = records(text, b',').skip(1).collect();
            check_row_per_node(rows.len(), builder.node_count())?;
            for (node, (_, cells)) in (0..).map(NodeId).zip(rows) {
                builder.set(node, attribute, &cells.join(","))?;
            }
            Ok(())
        })?;
    }
    finish(contents, builder, "edges.csv", 1)
}

fn check_row_per_node(rows: usize, nodes: usize) -> Result<(), Fault> {
    if rows != nodes {
        return Err(Fault::new(format!("{} for {}", counted(rows, "row"), counted(nodes, "node"))));
    }
    Ok(())
}

/// Reads a file that has one line for each node.
fn for_each_row(
    file: &LoadedFile,
    node_count: usize,
    mut take: impl FnMut(NodeId, &str) -> Result<(), Fault>,
) -> Result<(), ImportError> {
    file.parse(|text| {
        check_row_per_node(text.lines().count(), node_count)?;
        for (node, row) in (0..).map(NodeId).zip(text.lines()) {
            take(node, row.trim()).map_err(|fault| fault.with_line(node.index() + 1))?;
        }
        Ok(())
    })
}

/// Adds the edges and the split, whose files name nodes by their rows.
fn finish(contents: &Contents, mut builder: Builder, edges: &str, header_rows: usize) -> Result<Imported, ImportError> {
    let count = builder.node_count();
    contents.required(edges)?.parse(|text| {
        for (line, text) in content_lines(text, &[]).skip(header_rows) {
            let (source, target) = text.split_once(',').ok_or_else(|| Fault::on_line(line, "expected two nodes"))?;
            builder.edge(node_in_row(source, count, line)?, node_in_row(target, count, line)?)?;
        }
        Ok(())
    })?;
    let mut splits = vec![Split::Context; count];
    for (name, split) in [("train.csv", Split::Train), ("valid.csv", Split::Validation), ("test.csv", Split::Test)] {
        let Some(file) = contents.optional(name)? else { continue };
        file.parse(|text| {
            for (line, cell) in content_lines(text, &[]).skip(header_rows) {
                splits[node_in_row(cell, count, line)?.index()] = split;
            }
            Ok(())
        })?;
    }
    if splits.contains(&Split::Train) {
        for (node, split) in (0..).map(NodeId).zip(splits) {
            builder.set(node, "split", split.name()).map_err(|fault| contents.error(fault.cause))?;
        }
    }
    builder.finish(Format::Ogb).map_err(|fault| contents.error(fault.cause))
}

fn node_in_row(cell: &str, node_count: usize, line: usize) -> Result<NodeId, Fault> {
    match cell.trim().parse().map(NodeId) {
        Ok(node) if node.index() < node_count => Ok(node),
        _ => {
            let last = node_count.saturating_sub(1);
            Err(Fault::on_line(line, format!("{:?} is not a node's row, from 0 to {last}", clipped(cell, 30))))
        }
    }
}
