//! What the agents may know. No test label and no held-out link is in it, so none can reach a prompt or a prediction.

use std::collections::{BTreeMap, BTreeSet};

use super::{Answer, CaseId, Dataset, Question, Split, Target, Task, Types};
use crate::graph::NodeId;
use crate::random::{Purpose, Stream};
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
    pub validation: Vec<(CaseId, Answer)>,
    /// The edges that pass messages and are described.
    pub edges: Vec<[NodeId; 2]>,
    pub edge_types: Types,
    /// Those among `edges` that are of the type to be predicted.
    pub training_links: Vec<[NodeId; 2]>,
}

impl Supervision {
    pub fn of(dataset: &Dataset, task: Task, seed: u64) -> Result<Self, String> {
        match task {
            Task::Node => Self::of_nodes(dataset, seed),
            Task::Link => Self::of_links(dataset, seed),
        }
    }

    fn of_nodes(dataset: &Dataset, seed: u64) -> Result<Self, String> {
        let splits = split_nodes(dataset, seed);
        let labelled_in = |wanted: Split| {
            let nodes = (0..).map(CaseId).zip(&dataset.nodes).zip(&splits).filter(move |(_, split)| **split == wanted);
            nodes.map(|((case, node), _)| (case, &node.labels))
        };
        let known = || labelled_in(Split::Train).chain(labelled_in(Split::Validation)).map(|(_, labels)| labels);
        let classes = Vec::from_iter(known().flatten().cloned().collect::<BTreeSet<String>>());
        let answer =
            |labels: &[String]| Answer::of(labels.iter().filter_map(|label| classes.binary_search(label).ok()));
        let [train, validation] = [Split::Train, Split::Validation]
            .map(|split| labelled_in(split).map(|(case, labels)| (case, answer(labels))).collect::<Vec<_>>());
        match classes.len() {
            _ if dataset.nodes.iter().all(|node| node.labels.is_empty()) => {
                Err("no node has a label: add a `label` column, choose another as the label, or predict links"
                    .to_owned())
            }
            _ if train.is_empty() => Err("no labelled node is in the training split".to_owned()),
            1 => Err(format!("every training node has the label {:?}, so there is nothing to tell apart", classes[0])),
            count if count > MAX_CLASSES || count > 10 && count == known().flatten().count() => Err(format!(
                "there are {} among {}: the label should be a node's class (at most {MAX_CLASSES}), and not its name",
                counted(count, "different label"),
                counted(known().count(), "training node"),
            )),
            count => {
                let has_several = train.iter().chain(&validation).any(|(_, answer)| answer.classes().len() > 1);
                let target = if has_several { Target::SeveralLabels } else { Target::OneLabel };
                let choices = (0..count).map(|class| Answer::of([class])).chain(commonest_sets(&train)).collect();
                Ok(Self {
                    question: Question { target, classes, splits, pairs: Vec::new(), choices },
                    train,
                    validation,
                    edges: dataset.edges.clone(),
                    edge_types: dataset.edge_types.clone(),
                    training_links: Vec::new(),
                })
            }
        }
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

/// The data's own split where it has one, and otherwise a seeded 60/20/20. It looks at no label's value.
fn split_nodes(dataset: &Dataset, seed: u64) -> Vec<Split> {
    let is_labelled = |node: &usize| !dataset.nodes[*node].labels.is_empty();
    let all = 0..dataset.nodes.len();
    let labelled_types: BTreeSet<usize> =
        all.clone().filter(is_labelled).map(|node| dataset.node_types.index(node)).collect();
    let given = |node: usize| match dataset.nodes[node].split {
        Some(split) if is_labelled(&node) || split == Split::Context => split,
        _ if labelled_types.contains(&dataset.node_types.index(node)) => Split::Unlabelled,
        _ => Split::Context,
    };
    let mut splits: Vec<Split> = all.clone().map(given).collect();
    let mut stream = Stream::new(seed, Purpose::Split, [0, 0]);
    let mut deal = |splits: &mut [Split], mut nodes: Vec<usize>, fifths: [Split; 5]| {
        stream.shuffle(&mut nodes);
        nodes.iter().enumerate().for_each(|(rank, &node)| splits[node] = fifths[5 * rank / nodes.len()]);
    };
    let (train, validation) = (Split::Train, Split::Validation);
    let open = all.clone().filter(is_labelled).filter(|&node| dataset.nodes[node].split.is_none()).collect();
    deal(&mut splits, open, [train, train, train, validation, Split::Test]);
    // Early stopping needs validation nodes. On HGB's IMDB this gives the usual 24/6/70.
    if !splits.contains(&validation) {
        let training = all.filter(|&node| splits[node] == train).collect();
        deal(&mut splits, training, [train, train, train, train, validation]);
    }
    splits
}
