//! What the agents may know. No test label and no held-out link is in it, so none can reach a prompt or a prediction.

use std::collections::{BTreeMap, BTreeSet};

use super::splitting::{split_nodes, stratified_folds};
use super::{Answer, CaseId, Dataset, LabelUse, Question, Split, Target, Task, Types};
use crate::graph::NodeId;
use crate::wording::counted;

/// Every class is listed in every prompt.
const MAX_CLASSES: usize = 200;
/// A local model scores every choice.
const MAX_LABEL_SETS: usize = 32;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Supervision {
    pub question: Question,
    /// Empty for links, which are learnt from `training_links`.
    pub train: Vec<(CaseId, Answer)>,
    /// Under cross-validation these are the training nodes, each predicted by networks that never saw its label.
    pub validation: Vec<(CaseId, Answer)>,
    /// The training nodes, in the parts that cross-validation holds out in turn. Empty without it.
    pub folds: Vec<Vec<(CaseId, Answer)>>,
    /// The edges that pass messages and are described.
    pub edges: Vec<[NodeId; 2]>,
    pub edge_types: Types,
    /// Those among `edges` that are of the type to be predicted.
    pub training_links: Vec<[NodeId; 2]>,
}

impl Supervision {
    /// With cases held out for validation and for testing.
    pub fn of(dataset: &Dataset, task: Task, seed: u64) -> Result<Self, String> {
        match task {
            Task::Node => Self::of_nodes(dataset, LabelUse::HoldOut, seed),
            Task::Link => Self::of_links(dataset, seed),
        }
    }

    pub fn of_nodes(dataset: &Dataset, label_use: LabelUse, seed: u64) -> Result<Self, String> {
        if dataset.nodes.iter().all(|node| node.labels.is_empty()) {
            return Err(
                "no node has a label: add a `label` column, choose another as the label, or predict links".to_owned()
            );
        }
        let splits = split_nodes(dataset, label_use, seed);
        if !splits.contains(&Split::Train) {
            return Err("no labelled node is in the training split".to_owned());
        }
        let labelled_in = |wanted: Split| {
            let nodes = (0..).map(CaseId).zip(&dataset.nodes).zip(&splits).filter(move |(_, split)| **split == wanted);
            nodes.map(|((case, node), _)| (case, node.labels.as_slice()))
        };
        let known = labelled_in(Split::Train).chain(labelled_in(Split::Validation));
        let classes = classes_among(&known.map(|(_, labels)| labels).collect::<Vec<_>>(), label_use)?;
        let answer =
            |labels: &[String]| Answer::of(labels.iter().filter_map(|label| classes.binary_search(label).ok()));
        let [train, held_out] = [Split::Train, Split::Validation]
            .map(|split| labelled_in(split).map(|(case, labels)| (case, answer(labels))).collect::<Vec<_>>());
        let folds = if label_use == LabelUse::HoldOut { Vec::new() } else { stratified_folds(&train, seed) };
        let has_several = train.iter().chain(&held_out).any(|(_, answer)| answer.classes().len() > 1);
        let single_classes = (0..classes.len()).map(|class| Answer::of([class]));
        let question = Question {
            target: if has_several { Target::SeveralLabels } else { Target::OneLabel },
            descriptions: dataset.descriptions_of(&classes),
            choices: single_classes.chain(commonest_sets(&train)).collect(),
            classes,
            splits,
            pairs: Vec::new(),
            is_cross_validated: !folds.is_empty(),
        };
        Ok(Self {
            validation: if question.is_cross_validated { train.clone() } else { held_out },
            question,
            train,
            folds,
            edges: dataset.edges.clone(),
            edge_types: dataset.edge_types.clone(),
            training_links: Vec::new(),
        })
    }
}

/// The different labels of some nodes, in order, if they can be classes.
fn classes_among(nodes: &[&[String]], label_use: LabelUse) -> Result<Vec<String>, String> {
    let labels = || nodes.iter().copied().flatten();
    let classes = Vec::from_iter(labels().cloned().collect::<BTreeSet<String>>());
    let look_like_names = classes.len() > 10 && classes.len() == labels().count() && label_use != LabelUse::PerClass(1);
    if let [only] = classes.as_slice() {
        Err(format!("every training node has the label {only:?}, so there is nothing to tell apart"))
    } else if classes.len() > MAX_CLASSES || look_like_names {
        Err(format!(
            "there are {} among {}: the label should be a node's class (at most {MAX_CLASSES}), and not its name",
            counted(classes.len(), "different label"),
            counted(nodes.len(), "training node"),
        ))
    } else {
        Ok(classes)
    }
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
