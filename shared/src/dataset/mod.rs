//! A text-attributed graph with some labels, and what one run asks about it.

mod attributes;
mod class_descriptions;
mod features;
mod key;
mod links;
mod question;
mod revision;
mod splitting;
mod summary;
mod supervision;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub use class_descriptions::plain_label;
pub use features::{FeatureRows, TfIdf};
pub use key::AnswerKey;
pub use links::LinkPlan;
pub use question::{Answer, CaseId, Question, Target, Task};
pub use revision::{Revised, Revision};
pub use splitting::LabelUse;
pub use summary::Summary;
pub use supervision::Supervision;

use crate::graph::{Graph, NodeId};
use crate::random::{Purpose, Stream};

/// Between a node's several labels, in files that are read and in those that are written.
pub const LABEL_SEPARATOR: &str = "|";

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    strum::Display,
    strum::IntoStaticStr,
    strum::VariantArray,
)]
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

/// The type of each node, or of each edge. A plain graph has none.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Types {
    pub names: Vec<String>,
    /// Positions in `names`.
    pub members: Vec<u8>,
}

impl Types {
    /// Each type has weights of its own in HGT.
    pub const MAX: usize = 64;

    /// `None` where there are more than [`Self::MAX`].
    pub fn of<'a>(names: impl IntoIterator<Item = &'a str>) -> Option<Self> {
        let mut types = Self::default();
        names.into_iter().try_for_each(|name| types.push(name)).map(|()| types.unless_single())
    }

    pub(crate) fn push(&mut self, name: &str) -> Option<()> {
        let position = self.names.iter().position(|known| known == name).unwrap_or(self.names.len());
        (position < Self::MAX).then(|| {
            self.names.extend((position == self.names.len()).then(|| name.to_owned()));
            self.members.push(position as u8);
        })
    }

    /// One type is no type.
    pub(crate) fn unless_single(self) -> Self {
        if self.names.len() > 1 { self } else { Self::default() }
    }

    pub fn count(&self) -> usize {
        self.names.len().max(1)
    }

    pub fn index(&self, member: usize) -> usize {
        self.members.get(member).copied().unwrap_or(0).into()
    }

    pub fn name(&self, member: usize) -> Option<&str> {
        self.names.get(self.index(member)).map(String::as_str).filter(|name| !name.is_empty())
    }

    /// The types of those members only.
    pub fn among(&self, members: &[usize]) -> Self {
        let members = members.iter().filter_map(|&member| self.members.get(member).copied()).collect();
        Self { names: self.names.clone(), members }
    }
}

/// A node's position in `nodes` is its [`NodeId`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Dataset {
    pub name: String,
    pub nodes: Vec<Node>,
    /// Each once, with the lower id first.
    pub edges: Vec<[NodeId; 2]>,
    pub node_types: Types,
    pub edge_types: Types,
    pub links: LinkPlan,
    /// What each label means, for the labels that the data describes.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub class_descriptions: BTreeMap<String, String>,
    /// Those that came with the data. They are large and only the GNNs read them, so they are stored apart.
    #[serde(skip)]
    pub features: Option<FeatureRows>,
}

impl Dataset {
    pub fn graph(&self) -> Graph {
        Graph::from_edges(self.nodes.len() as u32, self.edges.iter().copied())
    }

    pub fn usual_task(&self) -> Task {
        if self.links.is_the_usual_task { Task::Link } else { Task::Node }
    }

    /// Whether most nodes have words to read.
    pub fn has_text(&self) -> bool {
        2 * self.nodes.iter().filter(|node| node.text.contains(char::is_alphabetic)).count() > self.nodes.len()
    }

    /// The same graph, with one of `folds` seeded parts of its labelled nodes for testing and the others for training.
    pub fn in_fold(mut self, [fold, folds]: [usize; 2], seed: u64) -> Self {
        let is_dealt = |node: &&mut Node| !node.labels.is_empty() && node.split != Some(Split::Context);
        let mut labelled: Vec<&mut Node> = self.nodes.iter_mut().filter(is_dealt).collect();
        Stream::new(seed, Purpose::Split, [2, 0]).shuffle(&mut labelled);
        for (node, own) in labelled.into_iter().zip((0..folds).cycle()) {
            node.split = Some(if own == fold { Split::Test } else { Split::Train });
        }
        self
    }

    /// The same graph without the nodes of one type and their edges.
    pub fn without_node_type(self, name: &str) -> Self {
        let kept: Vec<usize> = (0..self.nodes.len()).filter(|&node| self.node_types.name(node) != Some(name)).collect();
        let renumbered = |ends: [NodeId; 2]| {
            let [u, v] = ends.map(|node| kept.binary_search(&node.index()).ok().map(|new| NodeId(new as u32)));
            Some([u?, v?])
        };
        let (edge_positions, edges): (Vec<usize>, Vec<[NodeId; 2]>) =
            (0..).zip(&self.edges).filter_map(|(position, &ends)| Some((position, renumbered(ends)?))).unzip();
        let compact = |types: &Types, members: &[usize]| {
            Types::of(members.iter().map(|&member| types.name(member).unwrap_or_default())).unwrap_or_default()
        };
        let test_pairs = self.links.test_pairs.iter().filter_map(|&(ends, is_link)| Some((renumbered(ends)?, is_link)));
        Self {
            nodes: kept.iter().map(|&node| self.nodes[node].clone()).collect(),
            edges,
            node_types: compact(&self.node_types, &kept),
            edge_types: compact(&self.edge_types, &edge_positions),
            features: self.features.as_ref().map(|features| features.rows_at(&kept)),
            links: LinkPlan {
                test_pairs: test_pairs.collect(),
                candidates: self.links.candidates.iter().copied().filter_map(renumbered).collect(),
                ..self.links.clone()
            },
            name: self.name,
            class_descriptions: self.class_descriptions,
        }
    }
}
