//! The layouts of the Heterogeneous Graph Benchmark (HGB) and of the Heterogeneous Network Embedding benchmark (HNE).
//! They differ in `info.dat`, which names the types and the labels: JSON in HGB, and plain text in HNE.

use std::collections::{BTreeMap, HashMap, HashSet};

use serde_json::Value;

use super::builder::Builder;
use super::folder::Contents;
use super::node_link::without_non_numbers;
use super::text::content_lines;
use super::{Fault, Format, ImportError, Imported, numbers_in};
use crate::dataset::{FeatureRows, LABEL_SEPARATOR, Split};
use crate::graph::NodeId;
use crate::names::Named;
use crate::wording::{clipped, counted};

/// Names by their numbers. A label's key is its node type and its number.
#[derive(Default)]
struct Info {
    is_json: bool,
    node_types: HashMap<String, String>,
    link_types: HashMap<String, String>,
    labels: HashMap<(String, String), String>,
}

impl Info {
    fn read(text: &str) -> Result<Self, Fault> {
        let mut info = Self { is_json: text.trim_start().starts_with('{'), ..Self::default() };
        if !info.is_json {
            let mut section = "";
            for cells in text.lines().map(|line| line.split_whitespace().collect::<Vec<_>>()) {
                let owned = |cell: &str| cell.to_owned();
                match (section, cells.as_slice()) {
                    (_, [name]) if name.ends_with(".dat") => section = name,
                    ("node.dat", [number, name]) => drop(info.node_types.insert(owned(number), name.to_lowercase())),
                    ("link.dat", [number, _, _, name]) => {
                        drop(info.link_types.insert(owned(number), name.to_lowercase()))
                    }
                    ("label.dat", [kind, number, name]) => {
                        drop(info.labels.insert((owned(kind), owned(number)), owned(name)))
                    }
                    _ => {}
                }
            }
            return Ok(info);
        }
        let json: Value = serde_json::from_str(&without_non_numbers(text))
            .map_err(|error| Fault::on_line(error.line(), "not valid JSON"))?;
        let entries = |value: &Value| value.as_object().cloned().unwrap_or_default();
        let names = |value: &Value| {
            let name = |(number, value): (String, Value)| {
                Some((number, value.as_str().or(value["meaning"].as_str())?.to_owned()))
            };
            entries(value).into_iter().filter_map(name).collect::<HashMap<_, _>>()
        };
        (info.node_types, info.link_types) =
            (names(&json["node.dat"]["node type"]), names(&json["link.dat"]["link type"]));
        for (kind, labels) in entries(&json["label.dat"]["node type"]) {
            info.labels.extend(names(&labels).into_iter().map(|(number, name)| ((kind.clone(), number), name)));
        }
        Ok(info)
    }
}

/// Calls `take` with each line's cells, of which there are at least as many as `expected` names.
fn for_each_line(
    contents: &Contents,
    name: &str,
    expected: &[&str],
    mut take: impl FnMut(&[&str]) -> Result<(), Fault>,
) -> Result<(), ImportError> {
    let Some(file) = contents.optional(name)? else { return Ok(()) };
    file.parse(|text| {
        content_lines(text, &[]).try_for_each(|(line, text)| match text.split('\t').collect::<Vec<_>>() {
            cells if cells.len() < expected.len() => {
                Err(Fault::on_line(line, format!("expected {} between tabs", expected.join(", "))))
            }
            cells => take(&cells).map_err(|fault| Fault::on_line(line, fault.cause)),
        })
    })
}

fn known(builder: &Builder, id: &str) -> Result<NodeId, Fault> {
    builder.find(id).ok_or_else(|| Fault::new(format!("node.dat has no node {:?}", clipped(id, 30))))
}

pub(super) fn read(contents: &Contents) -> Result<Imported, ImportError> {
    if !contents.has("link.dat") {
        return Err(contents.missing("link.dat"));
    }
    let info = contents.optional("info.dat")?.map(|file| file.parse(Info::read)).transpose()?.unwrap_or_default();
    let named = |names: &HashMap<String, String>, number: &str| {
        names.get(number).cloned().unwrap_or_else(|| format!("type {number}"))
    };
    let mut builder = Builder::default();
    let mut features = TypedFeatures::default();
    for_each_line(contents, "node.dat", &["id", "name", "type"], |cells| {
        if builder.find(cells[0]).is_some() {
            return Err(Fault::new(format!("the id {:?} was used before", cells[0])));
        }
        let node = builder.node(cells[0])?;
        builder.set(node, "name", &cells[1].replace('_', " "))?;
        builder.set(node, "type", &named(&info.node_types, cells[2]))?;
        features.push(cells[2], cells.get(3).copied().unwrap_or_default()).map_err(Fault::new)
    })?;
    builder.features = features.finish();
    let mut types_by_ends = HashMap::new();
    for_each_line(contents, "link.dat", &["source", "target", "type"], |cells| {
        let name = named(&info.link_types, cells[2]);
        if let [Some(u), Some(v)] = [cells[0], cells[1]].map(|id| builder.find(id)) {
            types_by_ends.entry(features.types_of([u, v])).or_insert_with(|| name.clone());
        }
        builder.edge_if_known([cells[0], cells[1]], &name)
    })?;
    for (name, split) in [("label.dat", Split::Train), ("label.dat.test", Split::Test)] {
        for_each_line(contents, name, &["id", "name", "type"], |cells| {
            let label = |number: &str| {
                info.labels.get(&(cells[2].to_owned(), number.to_owned())).cloned().unwrap_or(number.to_owned())
            };
            let labels: Vec<String> =
                cells.get(3).into_iter().flat_map(|numbers| numbers.split(',')).map(label).collect();
            let node = known(&builder, cells[0])?;
            builder.set(node, "label", &labels.join(LABEL_SEPARATOR))?;
            builder.set(node, "split", split.name())
        })?;
    }
    // HNE's third column says whether the pair is a link. HGB lists links only, and those are split anew.
    let has_test_pairs = !info.is_json;
    for_each_line(contents, "link.dat.test", &["source", "target", "type"], |cells| {
        if !has_test_pairs {
            return builder.edge_if_known([cells[0], cells[1]], &named(&info.link_types, cells[2]));
        }
        let ends = [known(&builder, cells[0])?, known(&builder, cells[1])?];
        builder.links.test_pairs.push((ends, cells[2] == "1"));
        Ok(())
    })?;
    let mut seen = HashSet::new();
    let listed = builder.links.test_pairs.len();
    builder.links.test_pairs.retain(|&([u, v], _)| u != v && seen.insert(crate::graph::ordered([u, v])));
    if seen.len() < listed {
        builder
            .notes
            .push(format!("Left out {}.", counted(listed - seen.len(), "repeated, reversed or looped test pair")));
    }
    if let Some(&(ends, _)) = builder.links.test_pairs.first() {
        let links = &mut builder.links;
        (links.is_the_usual_task, links.validation_percent) = (true, 10);
        links.edge_type = types_by_ends.get(&features.types_of(ends)).cloned();
    }
    builder.finish(if info.is_json { Format::Hgb } else { Format::Hne }).map_err(|fault| contents.fault(fault.cause))
}

/// Types with features of different lengths get columns of their own, so one matrix projects each type its own way.
#[derive(Default)]
struct TypedFeatures {
    rows: FeatureRows,
    types: Vec<usize>,
    /// By the type's number: its position, and the length of its features.
    widths: BTreeMap<String, (usize, usize)>,
}

impl TypedFeatures {
    fn push(&mut self, node_type: &str, cell: &str) -> Result<(), String> {
        let numbers = numbers_in(cell)?;
        let next = self.widths.len();
        let &mut (position, width) = self.widths.entry(node_type.to_owned()).or_insert((next, numbers.len()));
        if numbers.len() != width {
            return Err(format!("{}, after nodes of this type with {width}", counted(numbers.len(), "feature")));
        }
        self.types.push(position);
        self.rows.push((0..).zip(numbers));
        Ok(())
    }

    fn types_of(&self, ends: [NodeId; 2]) -> [usize; 2] {
        let [u, v] = ends.map(|node| self.types[node.index()]);
        crate::graph::ordered([u, v])
    }

    fn finish(&mut self) -> Option<FeatureRows> {
        let rows = Some(std::mem::take(&mut self.rows)).filter(|rows| rows.width() > 0)?;
        if self.widths.values().all(|&(_, width)| width == rows.width()) {
            return Some(rows);
        }
        let offset = |own: usize| {
            self.widths.values().filter(|(position, _)| *position < own).map(|(_, width)| *width as u32).sum()
        };
        let offsets: Vec<u32> = (0..self.widths.len()).map(offset).collect();
        let shifted = rows
            .rows()
            .zip(&self.types)
            .map(|(row, &own)| row.iter().map(|&(column, value)| (column + offsets[own], value)).collect::<Vec<_>>());
        Some(shifted.collect())
    }
}
