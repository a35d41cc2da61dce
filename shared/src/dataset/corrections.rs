//! Labels that a user has given to nodes since the data was read. The data set itself stays as it is.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use serde::{Deserialize, Serialize};

use super::labelled_graph::{Dataset, LABEL_SEPARATOR};
use crate::wording::{clipped, csv_text, listed};

/// A limit, because an analysis's settings hold its corrections. More labels than this belong in the data.
pub const MAX_CORRECTIONS: usize = 20_000;
const MAX_LISTED_CLASSES: usize = 12;

/// The labels of some nodes, by the user's own ids. As a change to other corrections, no labels withdraws a node's.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Corrections(BTreeMap<String, BTreeSet<String>>);

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum InvalidCorrection {
    #[error("the graph has no node {:?}", clipped(.0, 60))]
    NoSuchNode(String),
    #[error("{:?} is not one of the classes, which are {classes}", clipped(label, 60))]
    NoSuchClass { label: String, classes: String },
    #[error("{:?} is given several labels, but this graph's nodes have one each", clipped(.0, 60))]
    SeveralLabels(String),
    #[error("there may be at most {MAX_CORRECTIONS} corrections: put more labels than that in the data itself")]
    TooMany,
}

impl Corrections {
    pub const FILE_NAME: &str = "corrections.csv";

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn get(&self, id: &str) -> Option<&BTreeSet<String>> {
        self.0.get(id)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&String, &BTreeSet<String>)> {
        self.0.iter()
    }

    pub fn set(&mut self, id: String, labels: BTreeSet<String>) {
        self.0.insert(id, labels);
    }

    /// These corrections after the `changes`.
    pub fn with(mut self, changes: &Self) -> Self {
        self.0.extend(changes.0.clone());
        self.0.retain(|_, labels| !labels.is_empty());
        self
    }

    /// How many nodes the two label differently.
    pub fn count_differences(&self, other: &Self) -> usize {
        let ids: BTreeSet<&String> = self.0.keys().chain(other.0.keys()).collect();
        ids.into_iter().filter(|id| self.get(id) != other.get(id)).count()
    }

    pub fn csv(&self) -> String {
        let header = vec!["id".to_owned(), "label".to_owned()];
        let row = |(id, labels): (&String, &BTreeSet<String>)| {
            vec![id.clone(), Vec::from_iter(labels.iter().map(String::as_str)).join(LABEL_SEPARATOR)]
        };
        csv_text(std::iter::once(header).chain(self.iter().map(row)))
    }
}

impl FromIterator<(String, BTreeSet<String>)> for Corrections {
    fn from_iter<Nodes: IntoIterator<Item = (String, BTreeSet<String>)>>(nodes: Nodes) -> Self {
        Self(nodes.into_iter().collect())
    }
}

impl Dataset {
    /// The nodes' labels, and the classes that the data only names.
    pub fn known_classes(&self) -> BTreeSet<&String> {
        self.labels().into_iter().chain(&self.listed_classes).chain(self.class_descriptions.keys()).collect()
    }
}

/// What a correction to one data set may say.
pub struct CorrectionRules<'a> {
    pub ids: HashSet<&'a str>,
    pub classes: BTreeSet<&'a String>,
    pub allows_several_labels: bool,
}

impl<'a> CorrectionRules<'a> {
    pub fn of(dataset: &'a Dataset) -> Self {
        Self {
            ids: dataset.nodes.iter().map(|node| node.id.as_str()).collect(),
            classes: dataset.known_classes(),
            allows_several_labels: dataset.nodes.iter().any(|node| node.labels.len() > 1),
        }
    }

    pub fn check(&self, id: &str, labels: &BTreeSet<String>) -> Result<(), InvalidCorrection> {
        if !self.ids.contains(id) {
            return Err(InvalidCorrection::NoSuchNode(id.to_owned()));
        }
        if let Some(label) = labels.iter().find(|label| !self.classes.contains(label)) {
            return Err(InvalidCorrection::NoSuchClass { label: label.clone(), classes: self.some_classes() });
        }
        if labels.len() > 1 && !self.allows_several_labels {
            return Err(InvalidCorrection::SeveralLabels(id.to_owned()));
        }
        Ok(())
    }

    fn some_classes(&self) -> String {
        let quoted = |class: &&String| format!("{:?}", clipped(class, 40));
        let mut names: Vec<String> = self.classes.iter().take(MAX_LISTED_CLASSES).map(quoted).collect();
        if self.classes.len() > names.len() {
            names.push(format!("{} more", self.classes.len() - names.len()));
        }
        if names.is_empty() { "none".to_owned() } else { listed(&names) }
    }
}
