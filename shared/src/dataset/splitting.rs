//! Which labelled nodes a run trains on, validates on and is tested on.

use std::collections::{BTreeMap, BTreeSet};

use super::answer::Answer;
use super::labelled_graph::{Dataset, Node, Split};
use super::question::CaseId;
use crate::random::{Purpose, Stream};

/// With fewer labels than this, a fifth of them is too few to validate or to test on.
const FEW_LABELS: usize = 300;
/// With no more than this for each class, every label is needed for training.
const FEW_LABELS_PER_CLASS: usize = 20;
const FOLDS: usize = 5;

/// How a run uses the labels of nodes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum LabelUse {
    /// The data's own split, or else 60% for training, 20% for validation and 20% for testing.
    #[default]
    HoldOut,
    /// The same shares, drawn so that no node's split depends on which others have labels. The held-out labels then
    /// help to predict the unlabelled nodes, unless the data keeps them for testing.
    HoldOutAndRefit,
    /// Every label that the data does not keep for testing is trained on, and cross-validated.
    All,
    /// This many labels of each class are trained on and cross-validated. All others are tested on.
    PerClass(usize),
}

impl LabelUse {
    pub(super) fn holds_out(self) -> bool {
        matches!(self, Self::HoldOut | Self::HoldOutAndRefit)
    }
}

impl Dataset {
    /// Whether holding labels out would leave too few. It is false for data with its own validation nodes.
    pub fn has_few_labels(&self) -> bool {
        let labelled = || self.nodes.iter().filter(|node| !node.labels.is_empty());
        if labelled().any(|node| node.split == Some(Split::Validation)) {
            return false;
        }
        let usable: Vec<&Node> = labelled().filter(|node| matches!(node.split, None | Some(Split::Train))).collect();
        let classes: BTreeSet<&String> = usable.iter().flat_map(|node| &node.labels).collect();
        usable.len() < FEW_LABELS || usable.len() <= FEW_LABELS_PER_CLASS * classes.len()
    }

    /// Whether it has nodes whose labels the user wants predicted.
    pub fn has_nodes_to_label(&self) -> bool {
        given_splits(self)
            .iter()
            .zip(&self.nodes)
            .any(|(split, node)| *split != Split::Context && node.labels.is_empty())
    }

    /// The same graph, split for one fold of a cross-validation: part `fold` of `folds` seeded parts of the labelled
    /// nodes is for testing, and the others are for training.
    pub fn in_fold(mut self, [fold, folds]: [usize; 2], seed: u64) -> Self {
        let takes_part = |node: &&mut Node| !node.labels.is_empty() && node.split != Some(Split::Context);
        let mut labelled: Vec<&mut Node> = self.nodes.iter_mut().filter(takes_part).collect();
        Stream::new(seed, Purpose::Split, [2, 0]).shuffle(&mut labelled);
        for (node, its_fold) in labelled.into_iter().zip((0..folds).cycle()) {
            node.split = Some(if its_fold == fold { Split::Test } else { Split::Train });
        }
        self
    }
}

/// Each node's split.
pub(super) fn split_nodes(dataset: &Dataset, label_use: LabelUse, seed: u64) -> Vec<Split> {
    let mut splits = given_splits(dataset);
    let mut stream = Stream::new(seed, Purpose::Split, [0, 0]);
    let labelled = (0..dataset.nodes.len()).filter(|&node| !dataset.nodes[node].labels.is_empty());
    let without_split = labelled.clone().filter(|&node| dataset.nodes[node].split.is_none());
    match label_use {
        LabelUse::HoldOut => hold_out(&mut splits, without_split.collect(), &mut stream),
        LabelUse::HoldOutAndRefit => hold_out_among_all(&mut splits, dataset, &mut stream),
        LabelUse::All => {
            for node in without_split {
                splits[node] = Split::Train;
            }
        }
        LabelUse::PerClass(count) => {
            let mut nodes: Vec<usize> =
                labelled.filter(|&node| dataset.nodes[node].split != Some(Split::Context)).collect();
            stream.shuffle(&mut nodes);
            train_on_first_of_each_class(&mut splits, dataset, &nodes, count);
        }
    }
    splits
}

/// The data's own split. A node without one is to be predicted if nodes of its type have labels, or none has.
fn given_splits(dataset: &Dataset) -> Vec<Split> {
    let is_labelled = |node: &usize| !dataset.nodes[*node].labels.is_empty();
    let all = 0..dataset.nodes.len();
    let labelled_types: BTreeSet<usize> =
        all.clone().filter(is_labelled).map(|node| dataset.node_types.index(node)).collect();
    let given = |node: usize| match dataset.nodes[node].split {
        Some(split) if is_labelled(&node) || split == Split::Context => split,
        _ if labelled_types.is_empty() || labelled_types.contains(&dataset.node_types.index(node)) => Split::Unlabelled,
        _ => Split::Context,
    };
    all.map(given).collect()
}

/// Splits `nodes` 60/20/20, without looking at their labels.
fn hold_out(splits: &mut [Split], nodes: Vec<usize>, stream: &mut Stream) {
    use Split::{Test, Train, Validation};
    let mut assign = |splits: &mut [Split], mut nodes: Vec<usize>, fifths: [Split; 5]| {
        stream.shuffle(&mut nodes);
        for (rank, &node) in nodes.iter().enumerate() {
            splits[node] = fifths[5 * rank / nodes.len()];
        }
    };
    assign(splits, nodes, [Train, Train, Train, Validation, Test]);
    // Early stopping needs validation nodes. On HGB's IMDB this gives the usual 24/6/70.
    if !splits.contains(&Validation) {
        let training = (0..splits.len()).filter(|&node| splits[node] == Train).collect();
        assign(splits, training, [Train, Train, Train, Train, Validation]);
    }
}

/// Deals every node a split, labelled or not, so that labelling one moves no other.
fn hold_out_among_all(splits: &mut [Split], dataset: &Dataset, stream: &mut Stream) {
    use Split::{Test, Train, Validation};
    let has_own_validation = splits.contains(&Validation);
    let mut nodes: Vec<usize> = (0..splits.len()).collect();
    stream.shuffle(&mut nodes);
    for (rank, &node) in nodes.iter().enumerate() {
        let dealt = [Train, Train, Train, Validation, Test][5 * rank / nodes.len()];
        let Node { labels, split, .. } = &dataset.nodes[node];
        let lends_validation = *split == Some(Train) && dealt == Validation && !has_own_validation;
        if !labels.is_empty() && (split.is_none() || lends_validation) {
            splits[node] = dealt;
        }
    }
}

/// A node with several labels is trained on if one of its classes still lacks labels.
fn train_on_first_of_each_class(splits: &mut [Split], dataset: &Dataset, nodes: &[usize], count: usize) {
    let mut seen: BTreeMap<&str, usize> = BTreeMap::new();
    for &node in nodes {
        let labels = &dataset.nodes[node].labels;
        let is_needed = labels.iter().any(|label| seen.get(label.as_str()).copied().unwrap_or(0) < count);
        splits[node] = if is_needed { Split::Train } else { Split::Test };
        if is_needed {
            for label in labels {
                *seen.entry(label).or_default() += 1;
            }
        }
    }
}

/// The training nodes in up to five folds, with each class spread evenly over them. One node makes no folds.
pub(super) fn stratified_folds(train: &[(CaseId, Answer)], seed: u64) -> Vec<Vec<(CaseId, Answer)>> {
    if train.len() < 2 {
        return Vec::new();
    }
    let mut by_class = train.to_vec();
    Stream::new(seed, Purpose::Split, [3, 0]).shuffle(&mut by_class);
    by_class.sort_by(|(_, first), (_, second)| first.cmp(second));
    let count = FOLDS.min(train.len());
    (0..count).map(|fold| by_class.iter().skip(fold).step_by(count).cloned().collect()).collect()
}
