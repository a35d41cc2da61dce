//! Decides which of the nodes' attributes are the label, the split, the type, the features and the text.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::{Dataset, FeatureRows, LABEL_SEPARATOR, Node, Split, Types};
use crate::import::{Columns, Format, Imported, ImportedNode, normalised, numbers_in};
use crate::wording::{clipped, counted, listed};

const LABEL: &[&str] =
    &["label", "labels", "class", "classes", "category", "categories", "classlabel", "target", "y", "genres", "genre"];
const SPLIT: &[&str] = &["split", "set", "partition", "subset", "fold"];
const NODE_TYPE: &[&str] = &["nodetype", "type", "kind", "ntype"];
const FEATURES: &[&str] = &["features", "feature", "feat", "embedding", "embeddings", "vector", "x"];
/// Columns such as `feat_0` and `feat_1` are the features together.
const NUMBERED_FEATURES: &[&str] = &["feature", "feat", "f", "embedding", "emb", "dim", "x"];
/// How a drawing program shows a node says nothing of what it is.
const DRAWING: &[&str] = &["x", "y", "z", "r", "g", "b", "size", "color", "fillcolor", "shape", "style", "pos"];

/// Each attribute's values, by node, in the order in which the attributes first appear.
struct Attributes<'a> {
    columns: Vec<(&'a str, HashMap<usize, &'a str>)>,
}

impl<'a> Attributes<'a> {
    fn of(nodes: &'a [ImportedNode]) -> Self {
        let mut columns = Vec::<(&str, HashMap<usize, &str>)>::new();
        let mut positions = HashMap::new();
        for (index, node) in nodes.iter().enumerate() {
            for (name, value) in &node.attributes {
                let position = *positions.entry(name.as_str()).or_insert(columns.len());
                if position == columns.len() {
                    columns.push((name, HashMap::new()));
                }
                if !value.is_empty() {
                    columns[position].1.insert(index, value);
                }
            }
        }
        Self { columns }
    }

    fn name(&self, column: usize) -> String {
        self.columns[column].0.to_owned()
    }

    fn value(&self, column: Option<usize>, node: usize) -> Option<&'a str> {
        self.columns[column?].1.get(&node).copied()
    }

    fn values(&self, column: usize) -> impl Iterator<Item = &'a str> {
        self.columns[column].1.values().copied()
    }

    fn distinct(&self, column: usize) -> usize {
        self.values(column).collect::<HashSet<_>>().len()
    }

    fn like(&self, name: &str) -> Option<usize> {
        self.columns.iter().position(|(own, _)| normalised(own) == name)
    }

    fn named(&self, name: &str) -> Result<usize, String> {
        self.columns.iter().position(|(own, _)| *own == name).or_else(|| self.like(&normalised(name))).ok_or_else(
            || {
                let names: Vec<String> =
                    self.columns.iter().take(30).map(|(own, _)| format!("{:?}", clipped(own, 40))).collect();
                format!(
                    "the nodes have no column {name:?}; beside the id they have {}",
                    if names.is_empty() { "none".to_owned() } else { listed(&names) }
                )
            },
        )
    }

    /// The chosen column, where "" is none; or else the first synonym that `suits`.
    fn choose(
        &self,
        chosen: Option<&str>,
        synonyms: &[&str],
        suits: impl Fn(usize) -> bool,
    ) -> Result<Option<usize>, String> {
        match chosen {
            Some("") => Ok(None),
            Some(name) => self.named(name).map(Some),
            None => Ok(synonyms.iter().filter_map(|synonym| self.like(synonym)).find(|&column| suits(column))),
        }
    }

    /// In GEXF, GML and Pajek `label` is a node's name, so a synonym whose values repeat goes first.
    fn label(&self, chosen: Option<&str>) -> Result<Option<usize>, String> {
        let repeats = |column| self.distinct(column) < self.values(column).count();
        let is_scalar = |column| self.values(column).all(|value| value.parse::<f64>().is_ok());
        let is_coordinate = |column| self.like("y") == Some(column) && self.like("x").is_some_and(is_scalar);
        let repeating = self.choose(chosen, LABEL, |column| repeats(column) && !is_coordinate(column))?;
        Ok(repeating.or(self.choose(chosen, LABEL, |column| self.distinct(column) <= 10 && !is_coordinate(column))?))
    }

    fn features(&self, chosen: Option<&str>) -> Result<Vec<usize>, String> {
        let is_list =
            |column| self.values(column).any(|value| numbers_in(value).is_ok_and(|numbers| numbers.len() > 1));
        if let Some(column) = self.choose(chosen, FEATURES, is_list)? {
            return Ok(vec![column]);
        }
        let is_numbered = |column: &usize| {
            let name = normalised(self.columns[*column].0);
            let stem = name.trim_end_matches(|letter: char| letter.is_ascii_digit());
            stem != name
                && NUMBERED_FEATURES.contains(&stem)
                && self.values(*column).any(|value| numbers_in(value).is_ok())
        };
        let numbered: Vec<usize> = (0..self.columns.len()).filter(is_numbered).collect();
        Ok(if chosen.is_none() && numbered.len() > 1 { numbered } else { Vec::new() })
    }

    fn feature_rows(&self, columns: &[usize], nodes: &[ImportedNode]) -> Result<FeatureRows, String> {
        let mut rows = FeatureRows::default();
        for (index, node) in nodes.iter().enumerate() {
            let fault = |cause: String| format!("the features of node {:?} {cause}", node.id);
            let missing = if columns.len() > 1 { "0" } else { "" };
            let cells: Vec<&str> =
                columns.iter().map(|&column| self.value(Some(column), index).unwrap_or(missing)).collect();
            // In a cell of one number, a comma is a decimal comma.
            let list = if columns.len() > 1 { cells.join(" ").replace(',', ".") } else { cells.concat() };
            let numbers = numbers_in(&list).map_err(|cause| fault(format!("cannot be read: {cause}")))?;
            if !numbers.is_empty() && rows.width() > 0 && numbers.len() != rows.width() {
                return Err(fault(format!(
                    "are {}, after nodes with {}",
                    counted(numbers.len(), "number"),
                    rows.width()
                )));
            }
            rows.push((0..).zip(numbers));
        }
        Ok(rows)
    }
}

impl Dataset {
    /// Also returns `chosen` with every choice filled in. Unless chosen, each attribute without another use is text.
    pub fn from_imported(name: &str, imported: Imported, chosen: &Columns) -> Result<(Self, Columns), String> {
        let attributes = Attributes::of(&imported.nodes);
        let label = attributes.label(chosen.label.as_deref())?;
        let holds_splits = |column| {
            normalised(&attributes.name(column)) == SPLIT[0]
                || attributes.values(column).any(|value| parse_split(value).is_some())
        };
        let split = attributes.choose(chosen.split.as_deref(), SPLIT, holds_splits)?;
        let holds_types = |column| Some(column) != label && attributes.distinct(column) < Types::MAX;
        let node_type = attributes.choose(chosen.node_type.as_deref(), NODE_TYPE, holds_types)?;
        let features = attributes.features(chosen.features.as_deref())?;
        let used: HashSet<usize> =
            [label, split, node_type].into_iter().flatten().chain(features.iter().copied()).collect();
        let is_text = |column: &usize| {
            let is_drawing =
                imported.report.format != Format::Tables && DRAWING.contains(&attributes.columns[*column].0);
            !used.contains(column) && !is_drawing
        };
        let text: Vec<usize> = match &chosen.text {
            Some(names) => names.iter().map(|name| attributes.named(name)).collect::<Result<_, _>>()?,
            None => (0..attributes.columns.len()).filter(is_text).collect(),
        };
        if let Some(label) = label.filter(|label| text.contains(label)) {
            return Err(format!("{:?} is the label, so as text it would give the answer away", attributes.name(label)));
        }

        let mut texts = vec![Vec::new(); imported.nodes.len()];
        for (&node, &value) in text.iter().flat_map(|&column| &attributes.columns[column].1) {
            texts[node].push(value);
        }
        let node = |(index, node): (usize, &ImportedNode)| {
            let unknown =
                |value| format!("node {:?} has the split {value:?}, which is not train, val or test", node.id);
            let split = attributes.value(split, index).map(|value| parse_split(value).ok_or_else(|| unknown(value)));
            let labels = attributes.value(label, index).map(parse_labels).unwrap_or_default();
            Ok(Node { id: node.id.clone(), text: texts[index].join("\n"), labels, split: split.transpose()? })
        };
        let type_names = (0..imported.nodes.len()).map(|node| attributes.value(node_type, node).unwrap_or_default());
        let name_of = |column: Option<usize>| Some(column.map(|column| attributes.name(column)).unwrap_or_default());
        let columns = Columns {
            label: name_of(label),
            split: name_of(split),
            node_type: name_of(node_type),
            features: if features.len() > 1 { None } else { name_of(features.first().copied()) },
            text: Some(text.iter().map(|&column| attributes.name(column)).collect()),
            ..imported.columns
        };
        let mut dataset = Self {
            name: name.to_owned(),
            nodes: imported.nodes.iter().enumerate().map(node).collect::<Result<_, String>>()?,
            node_types: Types::of(type_names)
                .ok_or_else(|| format!("there are more than {} node types", Types::MAX))?,
            features: if features.is_empty() {
                imported.features
            } else {
                Some(attributes.feature_rows(&features, &imported.nodes)?)
            },
            edges: imported.edges,
            edge_types: imported.edge_types,
            links: imported.links,
            class_descriptions: BTreeMap::new(),
        };
        if !imported.class_descriptions.is_empty() {
            dataset.describe_classes(imported.class_descriptions)?;
        }
        Ok((dataset, columns))
    }
}

/// Several labels are joined by a bar, or are a list as JSON or Python writes it.
fn parse_labels(cell: &str) -> Vec<String> {
    let listed = cell.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
    let list = listed.and_then(|_| {
        let parse = |json: &str| serde_json::from_str::<Vec<serde_json::Value>>(json).ok();
        parse(cell).or_else(|| parse(&cell.replace('\'', "\"")))
    });
    let text = |value: serde_json::Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let joined =
        list.map_or(cell.to_owned(), |list| list.into_iter().map(text).collect::<Vec<_>>().join(LABEL_SEPARATOR));
    joined.split(LABEL_SEPARATOR).map(str::trim).filter(|label| !label.is_empty()).map(str::to_owned).collect()
}

fn parse_split(text: &str) -> Option<Split> {
    match text.to_lowercase().as_str() {
        "train" | "training" => Some(Split::Train),
        "val" | "valid" | "validation" | "dev" => Some(Split::Validation),
        "test" | "testing" => Some(Split::Test),
        "context" => Some(Split::Context),
        _ => None,
    }
}
