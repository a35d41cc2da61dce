//! The part of a data set that the agents may see. No test label and no held-out link can reach a prompt, or a
//! prediction that is scored.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::answer::{Answer, Target};
use super::error::SupervisionError;
use super::labelled_graph::{Dataset, Split, Task};
use super::links::{LinkSplit, NegativeSampler, Negatives};
use super::question::{CaseId, Question};
use super::splitting::{LabelUse, split_nodes, stratified_folds};
use super::types::Types;
use crate::graph::{NodeId, ordered};
use crate::random::{Purpose, Stream};

/// A limit, because every prompt lists every class.
const MAX_CLASSES: usize = 200;
/// With more labels than this and no two alike, they are taken for names.
const MAX_UNREPEATED_LABELS: usize = 10;
/// A limit, because a local model scores every choice.
const MAX_LABEL_SETS: usize = 32;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Supervision {
    pub question: Question,
    /// Empty for links, which are learnt from `training_links`, and where only the classes' names are known.
    pub train: Vec<(CaseId, Answer)>,
    /// Under cross-validation these are the training nodes, each predicted by networks that never saw its label.
    pub validation: Vec<(CaseId, Answer)>,
    /// The training nodes, in the parts that cross-validation holds out in turn. Empty without it.
    pub folds: Vec<Vec<(CaseId, Answer)>>,
    /// Held-out labels that only the networks which predict the unlabelled nodes may learn. Empty if there are none.
    pub for_refitting: Vec<(CaseId, Answer)>,
    /// The edges that pass messages and are described.
    pub edges: Vec<[NodeId; 2]>,
    pub edge_types: Types,
    /// Those among `edges` that are of the type to be predicted.
    pub training_links: Vec<[NodeId; 2]>,
}

impl Supervision {
    /// Splits the data by the seed, holding cases out for validation and for testing.
    ///
    /// ```
    /// use graphmoot_core::dataset::{Dataset, Node, Supervision, Task};
    ///
    /// let node = |id: usize| Node { labels: vec![["even", "odd"][id % 2].to_owned()], ..Node::default() };
    /// let dataset = Dataset { nodes: (0..100).map(node).collect(), ..Dataset::default() };
    ///
    /// let supervision = Supervision::of(&dataset, Task::Node, 0)?;
    /// assert_eq!(supervision.train.len(), 60);
    /// assert_eq!(supervision.validation.len(), 20);
    /// assert_eq!(supervision.question.open_cases().count(), 20);
    /// # Ok::<(), graphmoot_core::dataset::SupervisionError>(())
    /// ```
    pub fn of(dataset: &Dataset, task: Task, seed: u64) -> Result<Self, SupervisionError> {
        match task {
            Task::Node => Self::of_nodes(dataset, LabelUse::HoldOut, seed),
            Task::Link => Self::of_links(dataset, Negatives::LikeAsked, seed),
        }
    }

    pub fn of_nodes(dataset: &Dataset, label_use: LabelUse, seed: u64) -> Result<Self, SupervisionError> {
        let listed = &dataset.listed_classes;
        if listed.is_empty() && dataset.nodes.iter().all(|node| node.labels.is_empty()) {
            let fault = dataset.class_list_fault.clone();
            return Err(fault.map_or(SupervisionError::NoLabels, |fault| SupervisionError::UnusableClassList { fault }));
        }
        let splits = split_nodes(dataset, label_use, seed);
        let may_start_from_names = !listed.is_empty() && label_use == LabelUse::All;
        if !splits.contains(&Split::Train) && !may_start_from_names {
            return Err(SupervisionError::NoTrainingNodes);
        }
        let nodes_in = |wanted: Split| {
            let nodes = (0..).map(CaseId).zip(&dataset.nodes);
            nodes.filter(|(case, _)| splits[case.index()] == wanted).collect::<Vec<_>>()
        };
        let training_nodes = nodes_in(Split::Train);
        let validation_nodes = nodes_in(Split::Validation);
        let known: Vec<&[String]> =
            training_nodes.iter().chain(&validation_nodes).map(|(_, node)| &node.labels[..]).collect();
        let classes = classes_among(&known, listed, label_use)?;

        let answer =
            |labels: &[String]| Answer::of(labels.iter().filter_map(|label| classes.binary_search(label).ok()));
        let train: Vec<_> = training_nodes.iter().map(|(case, node)| (*case, answer(&node.labels))).collect();
        let held_out: Vec<_> = validation_nodes.iter().map(|(case, node)| (*case, answer(&node.labels))).collect();
        let folds = if label_use.holds_out() { Vec::new() } else { stratified_folds(&train, seed) };
        let mut for_refitting = Vec::new();
        if label_use == LabelUse::HoldOutAndRefit {
            let drawn_for_testing = nodes_in(Split::Test).into_iter().filter(|(_, node)| node.split.is_none());
            let answered = drawn_for_testing.map(|(case, node)| (case, answer(&node.labels)));
            for_refitting.extend(held_out.iter().cloned());
            for_refitting.extend(answered.filter(|(_, answer)| !answer.classes().is_empty()));
        }
        let has_several = train.iter().chain(&held_out).any(|(_, answer)| answer.classes().len() > 1);
        let single_classes = (0..classes.len()).map(|class| Answer::of([class]));
        let question = Question {
            target: if has_several { Target::SeveralLabels } else { Target::OneLabel },
            descriptions: dataset.descriptions_of(&classes),
            choices: single_classes.chain(commonest_sets(&train)).collect(),
            classes,
            splits,
            pairs: Vec::new(),
            given_links: Vec::new(),
            is_cross_validated: !folds.is_empty(),
            corrected: Vec::new(),
        };
        Ok(Self {
            validation: if question.is_cross_validated { train.clone() } else { held_out },
            question,
            train,
            folds,
            for_refitting,
            edges: dataset.edges.clone(),
            edge_types: dataset.edge_types.clone(),
            training_links: Vec::new(),
        })
    }

    /// The same, with a model's `labels` as further training labels. No fold holds them out, so they are never scored.
    pub fn with_model_labels(&self, labels: &[(CaseId, Answer)]) -> Self {
        let mut taught = self.clone();
        for label in labels {
            // A refit's vote has seen test labels, and a debate's answer starts from that vote.
            let is_from_refit =
                !self.for_refitting.is_empty() && self.question.splits[label.0.index()] == Split::Unlabelled;
            let learners = if is_from_refit { &mut taught.for_refitting } else { &mut taught.train };
            learners.push(label.clone());
        }
        taught
    }

    pub fn of_links(dataset: &Dataset, negatives: Negatives, seed: u64) -> Result<Self, SupervisionError> {
        let LinkSplit { cases, training_links } = LinkSplit::of(dataset, negatives, seed)?;
        let mut validation = Vec::new();
        for (id, case) in (0..).map(CaseId).zip(cases.values()) {
            if case.split == Split::Validation {
                validation.push((id, Answer::for_link(case.is_link)));
            }
        }
        let mut question = Question {
            target: Target::Link,
            classes: ["no", "yes"].map(str::to_owned).to_vec(),
            splits: cases.values().map(|case| case.split).collect(),
            pairs: cases.into_keys().collect(),
            choices: [false, true].map(Answer::for_link).to_vec(),
            ..Question::default()
        };
        question.given_links = question.asked_edges(dataset);
        let visible: Vec<usize> = question.visible_edges(dataset).collect();
        Ok(Self {
            question,
            train: Vec::new(),
            validation,
            folds: Vec::new(),
            for_refitting: Vec::new(),
            edges: visible.iter().map(|&edge| ordered(dataset.edges[edge])).collect(),
            edge_types: dataset.edge_types.among(&visible),
            training_links,
        })
    }

    /// Makes about `count` cases to tune a model on: training links, and as many unlinked pairs, with their answers
    /// in `train`. Those links are hidden, as held-out links are, so at most a fifth of the training links are used.
    pub(crate) fn hiding_training_links(
        mut self,
        dataset: &Dataset,
        count: usize,
        seed: u64,
    ) -> Result<Self, SupervisionError> {
        let mut stream = Stream::new(seed, Purpose::Corpus, [1, 0]);
        stream.shuffle(&mut self.training_links);
        let hidden_count = count.div_ceil(2).min(self.training_links.len().div_ceil(5));
        let hidden: Vec<[NodeId; 2]> = self.training_links.drain(..hidden_count).collect();

        let mut taken: HashSet<[NodeId; 2]> = self.edges.iter().chain(&self.question.pairs).copied().collect();
        let mut sampler = NegativeSampler::new(dataset, stream);
        let mut pairs = Vec::new();
        for &link in &hidden {
            let negative = sampler.draw_like(link, |ends| !taken.contains(ends))?;
            taken.insert(negative);
            pairs.extend([link, negative]);
        }

        let hidden: HashSet<[NodeId; 2]> = hidden.into_iter().collect();
        let answers = pairs.iter().map(|ends| Answer::for_link(hidden.contains(ends)));
        let visible: Vec<usize> = (0..self.edges.len()).filter(|&edge| !hidden.contains(&self.edges[edge])).collect();
        Ok(Self {
            train: (0..).map(CaseId).zip(answers).collect(),
            validation: Vec::new(),
            folds: Vec::new(),
            for_refitting: Vec::new(),
            edges: visible.iter().map(|&edge| self.edges[edge]).collect(),
            edge_types: self.edge_types.among(&visible),
            question: Question {
                splits: vec![Split::Train; pairs.len()],
                pairs,
                given_links: Vec::new(),
                ..self.question
            },
            training_links: self.training_links,
        })
    }
}

/// The `listed` classes and the distinct labels of some nodes, sorted, provided that they can serve as classes.
fn classes_among(nodes: &[&[String]], listed: &[String], label_use: LabelUse) -> Result<Vec<String>, SupervisionError> {
    if listed.len() > MAX_CLASSES || nodes.is_empty() && listed.len() < 2 {
        return Err(SupervisionError::ListedClasses { listed: listed.len(), max: MAX_CLASSES });
    }
    let labels = || nodes.iter().copied().flatten();
    let classes = Vec::from_iter(labels().chain(listed).cloned().collect::<BTreeSet<String>>());
    if let [only] = classes.as_slice() {
        return Err(SupervisionError::OneClass { label: only.clone() });
    }
    let unlisted = classes.len().saturating_sub(listed.len());
    let none_repeats = unlisted == labels().filter(|label| !listed.contains(label)).count();
    let look_like_names = none_repeats && unlisted > MAX_UNREPEATED_LABELS && label_use != LabelUse::PerClass(1);
    if classes.len() > MAX_CLASSES || look_like_names {
        return Err(SupervisionError::TooManyClasses { labels: classes.len(), nodes: nodes.len(), max: MAX_CLASSES });
    }
    Ok(classes)
}

fn commonest_sets(train: &[(CaseId, Answer)]) -> Vec<Answer> {
    let mut counts: BTreeMap<&Answer, usize> = BTreeMap::new();
    for (_, answer) in train.iter().filter(|(_, answer)| answer.classes().len() > 1) {
        *counts.entry(answer).or_default() += 1;
    }
    let mut sets = Vec::from_iter(counts);
    sets.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    sets.into_iter().take(MAX_LABEL_SETS).map(|(answer, _)| answer.clone()).collect()
}
