//! What an analysis asks: its cases, each a node or a pair of nodes, and the classes to choose among.

use serde::{Deserialize, Serialize};

use super::answer::{Answer, Target};
use super::labelled_graph::{Dataset, Split};
use crate::graph::{NodeId, ordered};

/// A position in [`Question::splits`]. Where the cases are nodes, it is also the node's position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct CaseId(pub u32);

impl CaseId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// An analysis's cases and classes. Nothing in it depends on a test label.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema), schema(as = PanelQuestion))]
pub struct Question {
    pub target: Target,
    pub classes: Vec<String>,
    /// What each class means. Empty if the data does not say.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub descriptions: Vec<String>,
    /// One for each case.
    pub splits: Vec<Split>,
    /// For links, each case's ends, in rising order.
    pub pairs: Vec<[NodeId; 2]>,
    /// The asked pairs that the data joins already, sorted. They are hidden and guessed like the others.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub given_links: Vec<CaseId>,
    /// The options for a model that must choose from a list: each class, and the commonest sets of training labels.
    pub choices: Vec<Answer>,
    /// Whether the training nodes also serve for validation, each predicted without its own label.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_cross_validated: bool,
    /// The training nodes whose labels are the user's corrections, in rising order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub corrected: Vec<CorrectedNode>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct CorrectedNode {
    pub case: CaseId,
    pub answer: Answer,
    pub split_before: Split,
}

impl Question {
    pub fn cases(&self) -> impl Iterator<Item = CaseId> + use<> {
        (0..self.splits.len() as u32).map(CaseId)
    }

    /// The test cases, and those that the user wants predicted.
    pub fn open_cases(&self) -> impl Iterator<Item = CaseId> {
        self.cases().filter(|case| matches!(self.splits[case.index()], Split::Test | Split::Unlabelled))
    }

    pub fn correction(&self, case: CaseId) -> Option<&CorrectedNode> {
        self.corrected.get(self.corrected.binary_search_by_key(&case, |node| node.case).ok()?)
    }

    pub fn split_before_corrections(&self, case: CaseId) -> Split {
        let split = self.splits.get(case.index()).copied().unwrap_or(Split::Context);
        self.correction(case).map_or(split, |node| node.split_before)
    }

    /// Whether the agents have only the classes' names to learn from. It looks at every case.
    pub fn has_no_labels(&self) -> bool {
        self.target != Target::Link && !self.splits.contains(&Split::Train)
    }

    /// Whether the case's known answer is used to judge the agents and the panel.
    pub fn is_for_validation(&self, case: CaseId) -> bool {
        let validating = if self.is_cross_validated { Split::Train } else { Split::Validation };
        self.splits.get(case.index()) == Some(&validating)
    }

    /// Positions among the data set's edges, of those that are not held out.
    pub fn visible_edges(&self, dataset: &Dataset) -> impl Iterator<Item = usize> {
        (0..dataset.edges.len()).filter(|&edge| self.pairs.binary_search(&ordered(dataset.edges[edge])).is_err())
    }

    pub fn is_given_link(&self, case: CaseId) -> bool {
        self.given_links.binary_search(&case).is_ok()
    }

    /// As [`Self::given_links`] has them.
    pub fn asked_edges(&self, dataset: &Dataset) -> Vec<CaseId> {
        let cases = dataset.edges.iter().filter_map(|&ends| self.pairs.binary_search(&ordered(ends)).ok());
        let mut asked: Vec<CaseId> =
            cases.filter(|&case| self.splits[case] == Split::Unlabelled).map(|case| CaseId(case as u32)).collect();
        asked.sort_unstable();
        asked
    }

    /// The case's node, or its two.
    pub fn nodes(&self, case: CaseId) -> Vec<NodeId> {
        self.pairs.get(case.index()).map_or_else(|| vec![NodeId(case.0)], |ends| ends.to_vec())
    }

    /// The user's own ids of the case's nodes.
    pub fn ids<'d>(&self, dataset: &'d Dataset, case: CaseId) -> Vec<&'d str> {
        self.nodes(case).iter().filter_map(|node| Some(dataset.nodes.get(node.index())?.id.as_str())).collect()
    }

    pub fn title(&self, dataset: &Dataset, case: CaseId) -> String {
        self.ids(dataset, case).join(" – ")
    }

    pub fn class_name(&self, class: usize) -> &str {
        self.classes.get(class).map_or("", String::as_str)
    }

    pub fn description(&self, class: usize) -> Option<&str> {
        self.descriptions.get(class).map(String::as_str).filter(|description| !description.is_empty())
    }

    pub fn names(&self, answer: &Answer) -> Vec<String> {
        answer.classes().iter().map(|&class| self.class_name(class).to_owned()).collect()
    }

    pub fn joined(&self, answer: &Answer, separator: &str) -> String {
        answer.classes().iter().map(|&class| self.class_name(class)).collect::<Vec<_>>().join(separator)
    }

    pub fn words(&self, answer: &Answer) -> String {
        self.joined(answer, ", ")
    }
}
