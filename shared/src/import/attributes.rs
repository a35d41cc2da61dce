//! Decides which of the nodes' attributes are the label, the split, the type, the features and the text.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::class_descriptions::match_to_labels;
use super::columns::{Columns, normalised};
use super::error::AttributeError;
use super::format::Format;
use super::imported::{Imported, ImportedNode};
use super::scan::numbers_in;
use crate::dataset::{Dataset, FeatureRows, LABEL_SEPARATOR, Node, Split, Types};

// The usual names of each kind of column, the likeliest first.
const LABEL: &[&str] =
    &["label", "labels", "class", "classes", "category", "categories", "classlabel", "target", "y", "genres", "genre"];
const SPLIT: &[&str] = &["split", "set", "partition", "subset", "fold"];
const NODE_TYPE: &[&str] = &["nodetype", "type", "kind", "ntype"];
const FEATURES: &[&str] = &["features", "feature", "feat", "embedding", "embeddings", "vector", "x"];
/// Columns such as `feat_0` and `feat_1` are the features together.
const NUMBERED_FEATURES: &[&str] = &["feature", "feat", "f", "embedding", "emb", "dim", "x"];
/// Attributes that only say how to draw a node, and so are not its text.
const DRAWING: &[&str] = &["x", "y", "z", "r", "g", "b", "size", "color", "fillcolor", "shape", "style", "pos"];
/// A column with at most this many values may be the label even if none of them repeats.
const FEW_VALUES: usize = 10;

impl Imported {
    /// Makes a data set, using the `chosen` columns and guessing the others from their names and values. Unless the
    /// text is chosen, it is every attribute without another use. Also returns the columns that were used.
    pub fn into_dataset(self, name: &str, chosen: &Columns) -> Result<(Dataset, Columns), AttributeError> {
        let attributes = Attributes::of(&self.nodes);
        let roles = attributes.roles(chosen, self.report.format)?;
        let nodes = attributes.nodes(&roles, &self.nodes)?;
        let type_names = (0..nodes.len()).map(|node| attributes.value(roles.node_type, node).unwrap_or_default());
        let node_types = Types::of(type_names).ok_or(AttributeError::TooManyNodeTypes)?;
        let features = if roles.features.is_empty() {
            self.features
        } else {
            Some(attributes.feature_rows(&roles.features, &self.nodes)?)
        };
        let mut dataset = Dataset {
            name: name.to_owned(),
            nodes,
            node_types,
            features,
            edges: self.edges,
            edge_types: self.edge_types,
            links: self.links,
            class_descriptions: BTreeMap::new(),
        };
        dataset.class_descriptions = match_to_labels(self.class_descriptions, &dataset)?;
        Ok((dataset, attributes.column_names(&roles, self.columns)))
    }
}

/// Which columns hold what, by their positions in [`Attributes`].
struct Roles {
    label: Option<usize>,
    split: Option<usize>,
    node_type: Option<usize>,
    features: Vec<usize>,
    text: Vec<usize>,
}

struct Column<'a> {
    name: &'a str,
    /// By node. Empty values are left out.
    values: HashMap<usize, &'a str>,
}

/// The nodes' attributes as columns, in the order in which they first appear.
struct Attributes<'a> {
    columns: Vec<Column<'a>>,
}

impl<'a> Attributes<'a> {
    fn of(nodes: &'a [ImportedNode]) -> Self {
        let mut columns = Vec::new();
        let mut positions = HashMap::new();
        for (index, node) in nodes.iter().enumerate() {
            for (name, value) in &node.attributes {
                let position = *positions.entry(name.as_str()).or_insert(columns.len());
                if position == columns.len() {
                    columns.push(Column { name, values: HashMap::new() });
                }
                if !value.is_empty() {
                    columns[position].values.insert(index, value);
                }
            }
        }
        Self { columns }
    }

    fn name(&self, column: usize) -> &'a str {
        self.columns[column].name
    }

    fn value(&self, column: Option<usize>, node: usize) -> Option<&'a str> {
        self.columns[column?].values.get(&node).copied()
    }

    fn values(&self, column: usize) -> impl Iterator<Item = &'a str> {
        self.columns[column].values.values().copied()
    }

    fn distinct_count(&self, column: usize) -> usize {
        self.values(column).collect::<HashSet<_>>().len()
    }

    fn with_normalised_name(&self, name: &str) -> Option<usize> {
        self.columns.iter().position(|column| normalised(column.name) == name)
    }

    /// The column that the user means, by its exact name or else in any spelling.
    fn named(&self, name: &str) -> Result<usize, AttributeError> {
        let exact = self.columns.iter().position(|column| column.name == name);
        exact.or_else(|| self.with_normalised_name(&normalised(name))).ok_or_else(|| {
            let columns = self.columns.iter().map(|column| column.name.to_owned()).collect();
            AttributeError::NoSuchColumn { name: name.to_owned(), columns }
        })
    }

    /// The `chosen` column, where "" means none. Without a choice, the first with a usual name that `suits`.
    fn choose(
        &self,
        chosen: Option<&str>,
        usual_names: &[&str],
        suits: impl Fn(usize) -> bool,
    ) -> Result<Option<usize>, AttributeError> {
        match chosen {
            Some("") => Ok(None),
            Some(name) => self.named(name).map(Some),
            None => {
                Ok(usual_names.iter().filter_map(|name| self.with_normalised_name(name)).find(|&column| suits(column)))
            }
        }
    }

    fn roles(&self, chosen: &Columns, format: Format) -> Result<Roles, AttributeError> {
        let label = self.label_column(chosen.label.as_deref())?;
        let holds_splits = |column| {
            normalised(self.name(column)) == "split" || self.values(column).any(|value| parse_split(value).is_some())
        };
        let split = self.choose(chosen.split.as_deref(), SPLIT, holds_splits)?;
        let holds_types = |column| Some(column) != label && self.distinct_count(column) < Types::MAX;
        let node_type = self.choose(chosen.node_type.as_deref(), NODE_TYPE, holds_types)?;
        let features = self.feature_columns(chosen.features.as_deref())?;

        let used: HashSet<usize> = [label, split, node_type].iter().flatten().chain(&features).copied().collect();
        let is_for_drawing = |column: usize| format != Format::Tables && DRAWING.contains(&self.name(column));
        let text: Vec<usize> = match &chosen.text {
            Some(names) => names.iter().map(|name| self.named(name)).collect::<Result<_, _>>()?,
            None => {
                (0..self.columns.len()).filter(|column| !used.contains(column) && !is_for_drawing(*column)).collect()
            }
        };
        if let Some(label) = label.filter(|label| text.contains(label)) {
            return Err(AttributeError::LabelUsedAsText { column: self.name(label).to_owned() });
        }
        Ok(Roles { label, split, node_type, features, text })
    }

    /// In GEXF, GML and Pajek `label` is a node's name, so a column whose values repeat is preferred.
    fn label_column(&self, chosen: Option<&str>) -> Result<Option<usize>, AttributeError> {
        let is_numeric = |column| self.values(column).all(|value| value.parse::<f64>().is_ok());
        let is_coordinate = |column| {
            self.with_normalised_name("y") == Some(column) && self.with_normalised_name("x").is_some_and(is_numeric)
        };
        let repeats = |column| self.distinct_count(column) < self.values(column).count();
        if let Some(column) = self.choose(chosen, LABEL, |column| repeats(column) && !is_coordinate(column))? {
            return Ok(Some(column));
        }
        self.choose(chosen, LABEL, |column| self.distinct_count(column) <= FEW_VALUES && !is_coordinate(column))
    }

    /// One column of lists, or several numbered columns of single numbers.
    fn feature_columns(&self, chosen: Option<&str>) -> Result<Vec<usize>, AttributeError> {
        let is_list =
            |column| self.values(column).any(|value| numbers_in(value).is_ok_and(|numbers| numbers.len() > 1));
        if let Some(column) = self.choose(chosen, FEATURES, is_list)? {
            return Ok(vec![column]);
        }
        let is_numbered = |&column: &usize| {
            let name = normalised(self.name(column));
            let stem = name.trim_end_matches(|letter: char| letter.is_ascii_digit());
            let has_numbered_name = stem != name && NUMBERED_FEATURES.contains(&stem);
            has_numbered_name && self.values(column).any(|value| numbers_in(value).is_ok())
        };
        let numbered: Vec<usize> = (0..self.columns.len()).filter(is_numbered).collect();
        Ok(if chosen.is_none() && numbered.len() > 1 { numbered } else { Vec::new() })
    }

    fn nodes(&self, roles: &Roles, imported: &[ImportedNode]) -> Result<Vec<Node>, AttributeError> {
        let mut texts = vec![Vec::new(); imported.len()];
        for &column in &roles.text {
            for (&node, &value) in &self.columns[column].values {
                texts[node].push(value);
            }
        }
        let mut nodes = Vec::with_capacity(imported.len());
        for (index, ImportedNode { id, .. }) in imported.iter().enumerate() {
            let unknown = |split: &str| AttributeError::UnknownSplit { node: id.clone(), split: split.to_owned() };
            let split = match self.value(roles.split, index) {
                Some(value) => Some(parse_split(value).ok_or_else(|| unknown(value))?),
                None => None,
            };
            let labels = self.value(roles.label, index).map(parse_labels).unwrap_or_default();
            nodes.push(Node { id: id.clone(), text: texts[index].join("\n"), labels, split });
        }
        Ok(nodes)
    }

    fn feature_rows(&self, columns: &[usize], nodes: &[ImportedNode]) -> Result<FeatureRows, AttributeError> {
        let mut rows = FeatureRows::default();
        for (index, node) in nodes.iter().enumerate() {
            let numbers = numbers_in(&self.feature_list(columns, index))
                .map_err(|cause| AttributeError::UnreadableFeatures { node: node.id.clone(), cause })?;
            let expected = rows.width();
            if !numbers.is_empty() && expected > 0 && numbers.len() != expected {
                return Err(AttributeError::FeatureCount { node: node.id.clone(), found: numbers.len(), expected });
            }
            rows.push((0..).zip(numbers));
        }
        Ok(rows)
    }

    /// A node's features as the text of one list.
    fn feature_list(&self, columns: &[usize], node: usize) -> String {
        if let [column] = *columns {
            return self.value(Some(column), node).unwrap_or_default().to_owned();
        }
        let cells: Vec<&str> = columns.iter().map(|&column| self.value(Some(column), node).unwrap_or("0")).collect();
        // In a cell of one number, a comma is a decimal comma.
        cells.join(" ").replace(',', ".")
    }

    /// Adds the roles' names to the columns that the reader has decided.
    fn column_names(&self, roles: &Roles, from_reader: Columns) -> Columns {
        let name_or_empty = |column: Option<usize>| Some(column.map_or("", |column| self.name(column)).to_owned());
        Columns {
            label: name_or_empty(roles.label),
            split: name_or_empty(roles.split),
            node_type: name_or_empty(roles.node_type),
            features: if roles.features.len() > 1 { None } else { name_or_empty(roles.features.first().copied()) },
            text: Some(roles.text.iter().map(|&column| self.name(column).to_owned()).collect()),
            ..from_reader
        }
    }
}

/// Several labels are joined by a bar, or are a list as JSON or Python writes it.
fn parse_labels(cell: &str) -> Vec<String> {
    let joined = parse_list(cell).map_or(cell.to_owned(), |labels| labels.join(LABEL_SEPARATOR));
    joined.split(LABEL_SEPARATOR).map(str::trim).filter(|label| !label.is_empty()).map(str::to_owned).collect()
}

fn parse_list(cell: &str) -> Option<Vec<String>> {
    if !cell.starts_with('[') || !cell.ends_with(']') {
        return None;
    }
    let parse = |json: &str| serde_json::from_str::<Vec<serde_json::Value>>(json).ok();
    let values = parse(cell).or_else(|| parse(&cell.replace('\'', "\"")))?;
    let text = |value: &serde_json::Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    Some(values.iter().map(text).collect())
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
