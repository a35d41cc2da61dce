//! A data set: nodes with texts and labels, and the edges between them.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::features::FeatureRows;
use super::types::Types;
use crate::graph::{Graph, NodeId};

/// Separates a node's several labels, in files that are read and written.
pub const LABEL_SEPARATOR: &str = "|";

/// A node's position in `nodes` is its [`NodeId`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Dataset {
    pub name: String,
    pub nodes: Vec<Node>,
    /// Each edge once, with the lower id first.
    pub edges: Vec<[NodeId; 2]>,
    pub node_types: Types,
    pub edge_types: Types,
    pub links: LinkPlan,
    /// What each label means, for the labels that the data describes.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub class_descriptions: BTreeMap<String, String>,
    /// The classes of `labels.csv`, sorted, if the graph is still being labelled. Each is a class even if no node has it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub listed_classes: Vec<String>,
    /// Why `labels.csv` was left out, where no node has a label. It is only for messages, so it is not stored.
    #[serde(skip)]
    pub class_list_fault: Option<String>,
    /// The features that came with the data. They are large and only the GNNs read them, so they are stored apart.
    #[serde(skip)]
    pub features: Option<FeatureRows>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Node {
    /// The user's own id.
    pub id: String,
    pub text: String,
    pub labels: Vec<String>,
    /// Where the data itself puts the node.
    pub split: Option<Split>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[derive(strum::Display, strum::IntoStaticStr, strum::VariantArray)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Split {
    Train,
    #[serde(rename = "val")]
    #[strum(serialize = "val")]
    Validation,
    Test,
    /// The user wants its label predicted.
    Unlabelled,
    /// It only passes messages: it is of a type without labels, or the data's own split leaves it out.
    Context,
}
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[derive(strum::Display, strum::IntoStaticStr, strum::VariantArray)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Task {
    Node,
    Link,
}
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct LinkPlan {
    pub is_the_usual_task: bool,
    /// Only edges of this type are predicted; all pass messages.
    pub edge_type: Option<String>,
    pub validation_percent: usize,
    /// Unused where there are `test_pairs`.
    pub test_percent: usize,
    /// The data's own test set, each pair with whether it is a link.
    pub test_pairs: Vec<([NodeId; 2], bool)>,
    /// Pairs that the user wants predicted.
    pub candidates: Vec<[NodeId; 2]>,
}

impl Default for LinkPlan {
    fn default() -> Self {
        Self {
            is_the_usual_task: false,
            edge_type: None,
            validation_percent: 20,
            test_percent: 20,
            test_pairs: Vec::new(),
            candidates: Vec::new(),
        }
    }
}

impl Dataset {
    pub fn graph(&self) -> Graph {
        Graph::from_edges(self.nodes.len() as u32, self.edges.iter().copied())
    }

    pub fn usual_task(&self) -> Task {
        if self.links.is_the_usual_task { Task::Link } else { Task::Node }
    }

    /// Whether most nodes have words in their text.
    pub fn has_text(&self) -> bool {
        let with_words = self.nodes.iter().filter(|node| node.text.contains(char::is_alphabetic)).count();
        2 * with_words > self.nodes.len()
    }

    /// Whether any node's text has a word. Columns of numbers are read as text too, and `1e-05` or `NaN` is no word.
    pub fn has_any_word(&self) -> bool {
        let is_separator = |letter: char| letter.is_whitespace() || ",;[]()".contains(letter);
        let is_word = |part: &str| part.contains(char::is_alphabetic) && part != "NA" && part.parse::<f64>().is_err();
        self.nodes.iter().flat_map(|node| node.text.split(is_separator)).any(is_word)
    }

    pub fn labels(&self) -> BTreeSet<&String> {
        self.nodes.iter().flat_map(|node| &node.labels).collect()
    }

    /// How many nodes have each label.
    pub fn label_counts(&self) -> BTreeMap<String, usize> {
        count_names(self.nodes.iter().flat_map(|node| &node.labels).map(String::as_str))
    }

    /// Each class's description, or "" for a class without one. The list is empty if no class has one.
    pub(super) fn descriptions_of(&self, classes: &[String]) -> Vec<String> {
        if !classes.iter().any(|class| self.class_descriptions.contains_key(class)) {
            return Vec::new();
        }
        classes.iter().map(|class| self.class_descriptions.get(class).cloned().unwrap_or_default()).collect()
    }

    /// The same graph without the nodes of one type and their edges.
    pub fn without_node_type(self, name: &str) -> Self {
        let kept: Vec<usize> = (0..self.nodes.len()).filter(|&node| self.node_types.name(node) != Some(name)).collect();
        let new_id = |node: NodeId| kept.binary_search(&node.index()).ok().map(|position| NodeId(position as u32));
        let renumbered = |[u, v]: [NodeId; 2]| Some([new_id(u)?, new_id(v)?]);
        let mut edges = Vec::new();
        let mut kept_edges = Vec::new();
        for (position, &ends) in self.edges.iter().enumerate() {
            if let Some(ends) = renumbered(ends) {
                edges.push(ends);
                kept_edges.push(position);
            }
        }
        let types_in_use = |types: &Types, members: &[usize]| {
            Types::of(members.iter().map(|&member| types.name(member).unwrap_or_default())).unwrap_or_default()
        };
        let test_pairs = self.links.test_pairs.iter().filter_map(|&(ends, is_link)| Some((renumbered(ends)?, is_link)));
        Self {
            nodes: kept.iter().map(|&node| self.nodes[node].clone()).collect(),
            edges,
            node_types: types_in_use(&self.node_types, &kept),
            edge_types: types_in_use(&self.edge_types, &kept_edges),
            features: self.features.as_ref().map(|features| features.rows_at(&kept)),
            links: LinkPlan {
                test_pairs: test_pairs.collect(),
                candidates: self.links.candidates.iter().copied().filter_map(renumbered).collect(),
                ..self.links.clone()
            },
            name: self.name,
            class_descriptions: self.class_descriptions,
            listed_classes: self.listed_classes,
            class_list_fault: self.class_list_fault,
        }
    }
}

/// A label in lower case, without the separators between its words. Other marks stay, since "C++" is not "C".
pub fn plain_label(label: &str) -> String {
    let is_separator = |letter: char| letter.is_whitespace() || "_-.,/".contains(letter);
    label.replace(is_separator, "").to_lowercase()
}

/// How often each name occurs.
pub(crate) fn count_names<'a>(names: impl Iterator<Item = &'a str>) -> BTreeMap<String, usize> {
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    for name in names {
        *counts.entry(name).or_default() += 1;
    }
    counts.into_iter().map(|(name, count)| (name.to_owned(), count)).collect()
}
