//! The layouts of the Heterogeneous Graph Benchmark (HGB) and of the Heterogeneous Network Embedding benchmark (HNE).
//! They differ in `info.dat`, which names the types and the labels: JSON in HGB, and plain text in HNE.

use std::collections::{BTreeMap, HashMap, HashSet};

use serde_json::Value;

use super::random_labels::{Labelled, are_test_labels_random};
use crate::dataset::{FeatureRows, LABEL_SEPARATOR, Split};
use crate::graph::{NodeId, ordered};
use crate::import::builder::Builder;
use crate::import::contents::Contents;
use crate::import::error::{Fault, ImportError};
use crate::import::format::Format;
use crate::import::imported::Imported;
use crate::import::scan::{content_lines, numbers_in, without_non_numbers};
use crate::names::Named;
use crate::wording::{clipped, counted};

const NODE_COLUMNS: [&str; 3] = ["id", "name", "type"];
const LINK_COLUMNS: [&str; 3] = ["source", "target", "type"];
const RANDOM_LABELS_NOTE: &str = "Left out the labels in label.dat.test: they do not follow the graph as those in \
    label.dat do, and older HGB archives have random ones there. The scores come from a split of label.dat, so they \
    cannot be compared with published ones. For those, get an archive with the true test labels.";

pub(super) fn read(contents: &Contents) -> Result<Imported, ImportError> {
    if !contents.has("link.dat") {
        return Err(contents.missing("link.dat"));
    }
    let info = match contents.optional("info.dat")? {
        Some(file) => file.parse(Info::read)?,
        None => Info::default(),
    };
    let mut reader = Reader { info, ..Reader::default() };
    for_each_line(contents, "node.dat", NODE_COLUMNS, |cells| reader.add_node(cells))?;
    reader.builder.features = reader.features.take_rows();
    for_each_line(contents, "link.dat", LINK_COLUMNS, |cells| reader.add_link(cells))?;
    let train = reader.read_labels(contents, "label.dat")?;
    let test = reader.read_labels(contents, "label.dat.test")?;
    reader.add_labels(&train, &test).map_err(|fault| contents.error(fault.cause))?;
    if contents.has("label.dat.test_full") {
        reader.builder.notes.push("Left out label.dat.test_full, in which HGB's labels are random.".to_owned());
    }
    for_each_line(contents, "link.dat.test", LINK_COLUMNS, |cells| reader.add_test_link(cells))?;
    reader.plan_link_prediction();
    let format = if reader.info.is_hgb { Format::Hgb } else { Format::Hne };
    reader.builder.finish(format).map_err(|fault| contents.error(fault.cause))
}

/// Calls `take` with each line's cells, of which there are at least three. A missing file has no lines.
fn for_each_line(
    contents: &Contents,
    name: &str,
    columns: [&str; 3],
    mut take: impl FnMut(&[&str]) -> Result<(), Fault>,
) -> Result<(), ImportError> {
    let Some(file) = contents.optional(name)? else { return Ok(()) };
    file.parse(|text| {
        for (line, text) in content_lines(text, &[]) {
            let cells: Vec<&str> = text.split('\t').collect();
            if cells.len() < columns.len() {
                return Err(Fault::on_line(line, format!("expected {} between tabs", columns.join(", "))));
            }
            take(&cells).map_err(|fault| fault.with_line(line))?;
        }
        Ok(())
    })
}

#[derive(Default)]
struct Reader {
    info: Info,
    builder: Builder,
    features: TypedFeatures,
    /// The type of the first link between each two node types.
    link_types_by_ends: HashMap<[usize; 2], String>,
}

impl Reader {
    fn add_node(&mut self, cells: &[&str]) -> Result<(), Fault> {
        let id = cells[0];
        let node_type = cells[2];
        if self.builder.find(id).is_some() {
            return Err(Fault::new(format!("the id {id:?} was used before")));
        }
        let node = self.builder.node(id)?;
        self.builder.set(node, "name", &cells[1].replace('_', " "))?;
        self.builder.set(node, "type", &type_name(&self.info.node_types, node_type))?;
        self.features.push(node_type, cells.get(3).copied().unwrap_or_default())
    }

    fn add_link(&mut self, cells: &[&str]) -> Result<(), Fault> {
        let ids = [cells[0], cells[1]];
        let link_type = type_name(&self.info.link_types, cells[2]);
        if let [Some(u), Some(v)] = ids.map(|id| self.builder.find(id)) {
            self.link_types_by_ends.entry(self.features.types_of([u, v])).or_insert_with(|| link_type.clone());
        }
        self.builder.edge_if_known(ids, &link_type)
    }

    fn read_labels(&self, contents: &Contents, name: &str) -> Result<Vec<Labelled>, ImportError> {
        let mut labelled = Vec::new();
        for_each_line(contents, name, NODE_COLUMNS, |cells| {
            let numbers = cells.get(3).into_iter().flat_map(|numbers| numbers.split(','));
            let labels = numbers.map(|number| self.info.label(cells[2], number)).collect();
            labelled.push((self.known_node(cells[0])?, labels));
            Ok(())
        })?;
        Ok(labelled)
    }

    fn add_labels(&mut self, train: &[Labelled], test: &[Labelled]) -> Result<(), Fault> {
        let builder = &mut self.builder;
        let parts = if are_test_labels_random(builder.node_count(), builder.edges(), train, test) {
            builder.notes.push(RANDOM_LABELS_NOTE.to_owned());
            vec![(train, "")]
        } else {
            vec![(train, Split::Train.name()), (test, Split::Test.name())]
        };
        for (labelled, split) in parts {
            for (node, labels) in labelled {
                builder.set(*node, "label", &labels.join(LABEL_SEPARATOR))?;
                builder.set(*node, "split", split)?;
            }
        }
        Ok(())
    }

    /// HNE's third column says whether the pair is a link. HGB lists only links, which are split anew.
    fn add_test_link(&mut self, cells: &[&str]) -> Result<(), Fault> {
        if self.info.is_hgb {
            return self.builder.edge_if_known([cells[0], cells[1]], &type_name(&self.info.link_types, cells[2]));
        }
        let ends = [self.known_node(cells[0])?, self.known_node(cells[1])?];
        self.builder.links.test_pairs.push((ends, cells[2] == "1"));
        Ok(())
    }

    fn known_node(&self, id: &str) -> Result<NodeId, Fault> {
        self.builder.find(id).ok_or_else(|| Fault::new(format!("node.dat has no node {:?}", clipped(id, 30))))
    }

    /// With test pairs, the task is to predict links of their type.
    fn plan_link_prediction(&mut self) {
        let links = &mut self.builder.links;
        let listed = links.test_pairs.len();
        let mut seen = HashSet::new();
        links.test_pairs.retain(|&([u, v], _)| u != v && seen.insert(ordered([u, v])));
        let dropped = listed - links.test_pairs.len();
        if dropped > 0 {
            self.builder
                .notes
                .push(format!("Left out {}.", counted(dropped, "repeated, reversed or looped test pair")));
        }
        if let Some(&(ends, _)) = links.test_pairs.first() {
            links.is_the_usual_task = true;
            links.validation_percent = 10;
            links.edge_type = self.link_types_by_ends.get(&self.features.types_of(ends)).cloned();
        }
    }
}

fn type_name(names: &HashMap<String, String>, number: &str) -> String {
    names.get(number).cloned().unwrap_or_else(|| format!("type {number}"))
}

/// The names in `info.dat`, by their numbers.
#[derive(Default)]
struct Info {
    is_hgb: bool,
    node_types: HashMap<String, String>,
    link_types: HashMap<String, String>,
    /// By the node type's number and the label's.
    labels: HashMap<(String, String), String>,
}

impl Info {
    fn read(text: &str) -> Result<Self, Fault> {
        if text.trim_start().starts_with('{') { Self::read_hgb(text) } else { Ok(Self::read_hne(text)) }
    }

    fn read_hne(text: &str) -> Self {
        let mut info = Self::default();
        let mut section = "";
        for line in text.lines() {
            let cells: Vec<&str> = line.split_whitespace().collect();
            match cells[..] {
                [name] if name.ends_with(".dat") => section = name,
                [number, name] if section == "node.dat" => {
                    info.node_types.insert(number.to_owned(), name.to_lowercase());
                }
                [number, _, _, name] if section == "link.dat" => {
                    info.link_types.insert(number.to_owned(), name.to_lowercase());
                }
                [node_type, number, name] if section == "label.dat" => {
                    info.labels.insert((node_type.to_owned(), number.to_owned()), name.to_owned());
                }
                _ => {}
            }
        }
        info
    }

    fn read_hgb(text: &str) -> Result<Self, Fault> {
        let json: Value = serde_json::from_str(&without_non_numbers(text))
            .map_err(|error| Fault::on_line(error.line(), "not valid JSON"))?;
        let mut labels = HashMap::new();
        for (node_type, of_type) in json["label.dat"]["node type"].as_object().into_iter().flatten() {
            for (number, name) in names_by_number(of_type) {
                labels.insert((node_type.clone(), number), name);
            }
        }
        let node_types = names_by_number(&json["node.dat"]["node type"]);
        let link_types = names_by_number(&json["link.dat"]["link type"]);
        Ok(Self { is_hgb: true, node_types, link_types, labels })
    }

    fn label(&self, node_type: &str, number: &str) -> String {
        self.labels.get(&(node_type.to_owned(), number.to_owned())).cloned().unwrap_or(number.to_owned())
    }
}

/// Each of the object's values is a name, or an object with the name as its `meaning`.
fn names_by_number(object: &Value) -> HashMap<String, String> {
    let entry = |(number, value): (&String, &Value)| {
        let name = value.as_str().or(value["meaning"].as_str())?;
        Some((number.clone(), name.to_owned()))
    };
    object.as_object().into_iter().flatten().filter_map(entry).collect()
}

/// The features of nodes of several types. If the types' features differ in length, each type gets columns of its own,
/// so that one weight matrix can project each type differently.
#[derive(Default)]
struct TypedFeatures {
    rows: FeatureRows,
    /// Each node's type, as a position in `widths`.
    types: Vec<usize>,
    /// By the type's number in the file.
    positions: BTreeMap<String, usize>,
    /// The length of each type's features.
    widths: Vec<usize>,
}

impl TypedFeatures {
    fn push(&mut self, node_type: &str, cell: &str) -> Result<(), Fault> {
        let numbers = numbers_in(cell)?;
        let position = *self.positions.entry(node_type.to_owned()).or_insert(self.widths.len());
        if position == self.widths.len() {
            self.widths.push(numbers.len());
        }
        let width = self.widths[position];
        if numbers.len() != width {
            let found = counted(numbers.len(), "feature");
            return Err(Fault::new(format!("{found}, after nodes of this type with {width}")));
        }
        self.types.push(position);
        self.rows.push((0..).zip(numbers));
        Ok(())
    }

    fn types_of(&self, ends: [NodeId; 2]) -> [usize; 2] {
        ordered(ends.map(|node| self.types[node.index()]))
    }

    /// `None` if no node has features.
    fn take_rows(&mut self) -> Option<FeatureRows> {
        let rows = std::mem::take(&mut self.rows);
        if rows.width() == 0 {
            return None;
        }
        if self.widths.iter().all(|&width| width == rows.width()) {
            return Some(rows);
        }
        let mut offsets = Vec::new();
        let mut next_offset = 0;
        for &width in &self.widths {
            offsets.push(next_offset);
            next_offset += width as u32;
        }
        let mut shifted = FeatureRows::default();
        for (row, &node_type) in rows.rows().zip(&self.types) {
            shifted.push(row.iter().map(|&(column, value)| (column + offsets[node_type], value)));
        }
        Some(shifted)
    }
}
