//! The Open Graph Benchmark's layout for node properties, and that of arxiv-2023, which follows it loosely.

use std::collections::HashMap;

use super::builder::Builder;
use super::folder::{Contents, Loaded};
use super::table::records;
use super::text::content_lines;
use super::{Fault, Format, ImportError, Imported, numbers_in};
use crate::dataset::{FeatureRows, LABEL_SEPARATOR, Split};
use crate::graph::NodeId;
use crate::names::Named;
use crate::wording::{clipped, counted};

/// A node's id is its row.
pub(super) fn read(contents: &Contents) -> Result<Imported, ImportError> {
    let mut builder = Builder::default();
    let count = contents.required("num-node-list.csv")?.parse(|text| {
        let count = text.trim().parse().map_err(|_| Fault::new("expected one number: only a single graph is read"))?;
        builder.number_nodes(0, count).map(|()| count)
    })?;
    let mapping = |start: &str| {
        let path = contents.find(|name| name.starts_with(start));
        let pair = |(_, cells): (usize, Vec<String>)| Some((cells.first()?.clone(), cells.get(1)?.clone()));
        let read = |path| contents.load(path)?.parse(|text| Ok(records(text, b',').skip(1).filter_map(pair).collect()));
        path.map_or(Ok(HashMap::<String, String>::new()), read)
    };
    if let Some(texts) = contents.optional("titleabs.tsv")? {
        let nodes: HashMap<String, String> =
            mapping("nodeidx2paperid")?.into_iter().map(|(node, paper)| (paper, node)).collect();
        texts.parse(|text| {
            for (paper, text) in text.lines().filter_map(|line| line.split_once('\t')) {
                let node = nodes.get(paper).and_then(|node| builder.find(node));
                node.into_iter().try_for_each(|node| builder.set(node, "text", &text.replace('\t', "\n")))?;
            }
            Ok(())
        })?;
    }
    if let Some(labels) = contents.optional("node-label.csv")? {
        let names = mapping("labelidx2")?;
        let name = |index: &str| names.get(index).map_or(index, String::as_str).to_owned();
        for_each_row(&labels, count, |node, row| {
            let cells: Vec<&str> = row.split(',').map(|cell| cell.strip_suffix(".0").unwrap_or(cell)).collect();
            let labels: Vec<String> = match cells[..] {
                ["" | "nan" | "-1"] => Vec::new(),
                [index] => vec![name(index)],
                _ => (0..cells.len())
                    .filter(|&index| cells[index] == "1")
                    .map(|index| name(&index.to_string()))
                    .collect(),
            };
            builder.set(node, "label", &labels.join(LABEL_SEPARATOR)).map_err(|fault| fault.cause)
        })?;
    }
    if let Some(numbers) = contents.optional("node-feat.csv")? {
        let mut features = FeatureRows::default();
        for_each_row(&numbers, count, |_, row| numbers_in(row).map(|numbers| features.push((0..).zip(numbers))))?;
        builder.features = Some(features);
    }
    finish(contents, builder, "edge.csv", 0)
}

/// Each file has a header, and the nodes' ids are in one of their own.
pub(super) fn read_arxiv_2023(contents: &Contents) -> Result<Imported, ImportError> {
    let mut builder = Builder::default();
    contents
        .required("ids.csv")?
        .parse(|text| content_lines(text, &[]).skip(1).try_for_each(|(_, id)| builder.node(id).map(drop)))?;
    let count = builder.ids().count();
    for (name, attribute) in [("titles.csv", "title"), ("abstracts.csv", "abstract"), ("labels.csv", "label")] {
        let Some(file) = contents.optional(name)? else { continue };
        file.parse(|text| {
            let rows: Vec<_> = records(text, b',').skip(1).collect();
            check_row_count(rows.len(), count)?;
            (0..)
                .map(NodeId)
                .zip(rows)
                .try_for_each(|(node, (_, cells))| builder.set(node, attribute, &cells.join(",")))
        })?;
    }
    finish(contents, builder, "edges.csv", 1)
}

fn check_row_count(rows: usize, nodes: usize) -> Result<(), Fault> {
    if rows == nodes {
        Ok(())
    } else {
        Err(Fault::new(format!("{} for {}", counted(rows, "row"), counted(nodes, "node"))))
    }
}

fn for_each_row(
    file: &Loaded,
    count: usize,
    mut take: impl FnMut(NodeId, &str) -> Result<(), String>,
) -> Result<(), ImportError> {
    file.parse(|text| {
        check_row_count(text.lines().count(), count)?;
        let mut rows = (0..).map(NodeId).zip(text.lines());
        rows.try_for_each(|(node, row)| take(node, row.trim()).map_err(|cause| Fault::on_line(node.index() + 1, cause)))
    })
}

/// Adds the edges and the split, which give nodes by their rows.
fn finish(contents: &Contents, mut builder: Builder, edges: &str, header_rows: usize) -> Result<Imported, ImportError> {
    let count = builder.ids().count();
    let node = |line: usize, cell: &str| {
        let row = cell.trim().parse().ok().filter(|&row: &u32| (row as usize) < count).map(NodeId);
        row.ok_or_else(|| {
            Fault::on_line(
                line,
                format!("{:?} is not a node's row, from 0 to {}", clipped(cell, 30), count.saturating_sub(1)),
            )
        })
    };
    contents.required(edges)?.parse(|text| {
        content_lines(text, &[]).skip(header_rows).try_for_each(|(line, text)| {
            let (source, target) = text.split_once(',').ok_or_else(|| Fault::on_line(line, "expected two nodes"))?;
            builder.edge(node(line, source)?, node(line, target)?)
        })
    })?;
    let mut splits = vec![Split::Context; count];
    for (name, split) in [("train.csv", Split::Train), ("valid.csv", Split::Validation), ("test.csv", Split::Test)] {
        let Some(file) = contents.optional(name)? else { continue };
        file.parse(|text| {
            let mut rows = content_lines(text, &[]).skip(header_rows);
            rows.try_for_each(|(line, cell)| node(line, cell).map(|node| splits[node.index()] = split))
        })?;
    }
    if splits.contains(&Split::Train) {
        for (node, split) in (0..).map(NodeId).zip(splits) {
            builder.set(node, "split", split.name()).map_err(|fault| contents.fault(fault.cause))?;
        }
    }
    builder.finish(Format::Ogb).map_err(|fault| contents.fault(fault.cause))
}
