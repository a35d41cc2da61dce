//! What a run asks: the cases, each a node or a pair of nodes, and the answers that they can have.

use serde::{Deserialize, Serialize};

use super::{Dataset, Split};
use crate::graph::{NodeId, ordered};
use crate::stats::Metric;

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
pub enum Task {
    Node,
    Link,
}

/// The kind of answer, which the task and the training labels decide.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum Target {
    #[default]
    OneLabel,
    SeveralLabels,
    /// The classes are "no" and "yes".
    Link,
}

impl Target {
    pub fn metrics(self) -> [Metric; 2] {
        match self {
            Self::OneLabel | Self::SeveralLabels => [Metric::MicroF1, Metric::MacroF1],
            Self::Link => [Metric::Auc, Metric::Accuracy],
        }
    }

    pub fn case_noun(self) -> &'static str {
        if self == Self::Link { "pair" } else { "node" }
    }

    /// The likeliest class; with several labels, each that is likelier than not, or failing that the likeliest.
    pub fn answer(self, probabilities: &[f64]) -> Answer {
        let classes = 0..probabilities.len();
        let likely = Answer::of(classes.clone().filter(|&class| probabilities[class] > 0.5));
        if self == Self::SeveralLabels && !likely.classes().is_empty() {
            likely
        } else {
            Answer::of(classes.rev().max_by(|&a, &b| probabilities[a].total_cmp(&probabilities[b])))
        }
    }

    /// The answer's probability; with several labels, the mean probability of its side on each label.
    pub fn confidence(self, answer: &Answer, probabilities: &[f64]) -> f64 {
        match self {
            Self::SeveralLabels => answer.sides(probabilities).sum::<f64>() / probabilities.len() as f64,
            Self::OneLabel | Self::Link => self.probability(answer, probabilities),
        }
    }

    /// That this very answer is right. Several labels are taken to be independent.
    pub fn probability(self, answer: &Answer, probabilities: &[f64]) -> f64 {
        match self {
            _ if answer.classes().iter().any(|&class| class >= probabilities.len()) => 0.0,
            Self::SeveralLabels => answer.sides(probabilities).product(),
            Self::OneLabel | Self::Link => probabilities.get(answer.first()).copied().unwrap_or(0.0),
        }
    }

    /// The likeliest answer but one.
    pub fn runner_up(self, probabilities: &[f64]) -> Answer {
        let best = self.answer(probabilities);
        let classes = || 0..probabilities.len();
        let toggled = |label| Answer::of(classes().filter(|&class| best.has(class) != (class == label)));
        let sets = classes().filter(|_| self == Self::SeveralLabels).map(toggled);
        let rivals = classes().map(|class| Answer::of([class])).chain(sets);
        let chance = |answer: &Answer| self.probability(answer, probabilities);
        let rivals = rivals.filter(|rival| *rival != best && !rival.classes().is_empty());
        rivals.max_by(|a, b| chance(a).total_cmp(&chance(b))).unwrap_or_default()
    }
}

/// A position in [`Question::splits`]. Where the cases are nodes, it is also the node's position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct CaseId(pub u32);

impl CaseId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Positions in [`Question::classes`], in rising order. Only [`Target::SeveralLabels`] has more than one.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema), schema(as = PanelAnswer))]
pub struct Answer(Vec<usize>);

impl Answer {
    pub fn of(classes: impl IntoIterator<Item = usize>) -> Self {
        let mut classes: Vec<usize> = classes.into_iter().collect();
        classes.sort_unstable();
        classes.dedup();
        Self(classes)
    }

    pub fn for_link(is_link: bool) -> Self {
        Self(vec![is_link.into()])
    }

    pub fn is_link(&self) -> bool {
        self.has(1)
    }

    pub fn classes(&self) -> &[usize] {
        &self.0
    }

    pub fn first(&self) -> usize {
        self.0.first().copied().unwrap_or(0)
    }

    pub fn has(&self, class: usize) -> bool {
        self.0.contains(&class)
    }

    /// For each label, the probability that it is as this answer has it.
    fn sides(&self, probabilities: &[f64]) -> impl Iterator<Item = f64> {
        probabilities.iter().enumerate().map(|(class, share)| if self.has(class) { *share } else { 1.0 - share })
    }
}

/// Holds nothing that depends on a test label.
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
    /// What a model that is steered chooses among: each class, and the commonest sets of labels in training.
    pub choices: Vec<Answer>,
    /// Whether the training nodes also serve for validation, each predicted without its own label.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_cross_validated: bool,
}

impl Question {
    pub fn cases(&self) -> impl Iterator<Item = CaseId> + use<> {
        (0..self.splits.len() as u32).map(CaseId)
    }

    /// The test cases, and those that the user wants predicted.
    pub fn open_cases(&self) -> impl Iterator<Item = CaseId> {
        self.cases().filter(|case| matches!(self.splits[case.index()], Split::Test | Split::Unlabelled))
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

    pub fn joined(&self, answer: &Answer, separator: &str) -> String {
        answer.classes().iter().map(|&class| self.class_name(class)).collect::<Vec<_>>().join(separator)
    }

    pub fn words(&self, answer: &Answer) -> String {
        self.joined(answer, ", ")
    }
}
