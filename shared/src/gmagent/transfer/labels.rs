//! The labels that are known of a new graph, and each of its nodes' split.

use std::collections::{BTreeSet, HashMap};

use super::original::Original;
use crate::dataset::{CaseId, Corrections, Dataset, Node, Split, plain_label};
use crate::graph::NodeId;
use crate::wording::{clipped, counted, listed};

const MAX_LISTED_LABELS: usize = 5;

/// For data without a column of labels: its nodes keep the labels, and the split, that the run's data gave them.
pub(super) fn copy_labels(new: &mut Dataset, earlier: &Dataset, originals: &[Option<NodeId>]) -> Option<String> {
    let mut count = 0;
    for (node, original) in new.nodes.iter_mut().zip(originals) {
        let Some(original) = original.map(|it| &earlier.nodes[it.index()]) else { continue };
        node.labels.clone_from(&original.labels);
        node.split = node.split.or(original.split);
        count += usize::from(!node.labels.is_empty());
    }
    (count > 0).then(|| {
        format!(
            "Kept the labels that the run's data gave {}. To predict those too, add --label-column \"\".",
            counted(count, "node")
        )
    })
}

/// Spells each label as its class is spelled. Returns a note on the labels that are no class.
pub(super) fn match_to_classes(new: &mut Dataset, original: &Original) -> Option<String> {
    let classes = &original.question.classes;
    let earlier_labels = original.dataset.labels();
    let mut by_plain_name: HashMap<String, Vec<&String>> = HashMap::new();
    for class in classes {
        by_plain_name.entry(plain_label(class)).or_default().push(class);
    }
    let mut unknown = BTreeSet::new();
    for label in new.nodes.iter_mut().flat_map(|node| &mut node.labels).filter(|label| !classes.contains(label)) {
        // Without its sign or its point, a number is another number.
        let may_be_respelled = label.contains(char::is_alphabetic) && !earlier_labels.contains(label);
        match by_plain_name.get(&plain_label(label)).map(Vec::as_slice) {
            Some([class]) if may_be_respelled => label.clone_from(class),
            _ => _ = unknown.insert(label.clone()),
        }
    }
    let mut names: Vec<String> =
        unknown.iter().take(MAX_LISTED_LABELS).map(|label| format!("{:?}", clipped(label, 40))).collect();
    if unknown.len() > names.len() {
        names.push(format!("{} more", unknown.len() - names.len()));
    }
    (!names.is_empty()).then(|| {
        format!(
            "The run was not trained on {}. A node that has such a label keeps it, but no other node can get it.",
            listed(&names)
        )
    })
}

/// The run's corrections of nodes that are still here. Where the data has been given yet another label since the run,
/// that label stands. Also returns a note on those.
pub(super) fn kept_corrections(
    new: &Dataset,
    original: &Original,
    originals: &[Option<NodeId>],
) -> (Corrections, Option<String>) {
    let mut kept = Corrections::default();
    let mut replaced = Vec::new();
    for (node, position) in new.nodes.iter().zip(originals) {
        let (Some(position), Some(labels)) = (position, original.corrections.get(&node.id)) else { continue };
        let is_relabelled =
            !node.labels.is_empty() && !has_same_labels(node, &original.dataset.nodes[position.index()]);
        if is_relabelled && BTreeSet::from_iter(node.labels.iter().cloned()) != *labels {
            replaced.push(&node.id);
        } else {
            kept.set(node.id.clone(), labels.clone());
        }
    }
    let note = replaced.first().map(|first| {
        format!(
            "Used the data's new label in place of the run's correction for {}, the first being {:?}.",
            counted(replaced.len(), "node"),
            clipped(first, 60)
        )
    });
    (kept, note)
}

fn has_same_labels(first: &Node, second: &Node) -> bool {
    BTreeSet::from_iter(&first.labels) == BTreeSet::from_iter(&second.labels)
}

/// Before any corrections. A node that is labelled as it was keeps its split, so that the run's own graph is predicted
/// as the run predicted it. Any other label is known to the agents, unless the data marks it for testing.
pub(super) fn splits(new: &Dataset, original: &Original, originals: &[Option<NodeId>]) -> Vec<Split> {
    let context_types = context_types(original);
    let split = |(index, node): (usize, &Node)| {
        let is_as_it_was = |position: &NodeId| {
            let earlier = &original.dataset.nodes[position.index()];
            has_same_labels(node, earlier) && node.split == earlier.split
        };
        if let Some(position) = originals[index].filter(is_as_it_was) {
            return original.question.split_before_corrections(CaseId(position.0));
        }
        let is_of_context_type = new.node_types.name(index).is_some_and(|name| context_types.contains(name));
        match node.split {
            Some(Split::Context) => Split::Context,
            _ if node.labels.is_empty() && is_of_context_type => Split::Context,
            _ if node.labels.is_empty() => Split::Unlabelled,
            Some(Split::Test) => Split::Test,
            _ => Split::Train,
        }
    };
    new.nodes.iter().enumerate().map(split).collect()
}

/// The types of node that the run did not predict.
fn context_types<'a>(Original { dataset, question, .. }: &Original<'a>) -> BTreeSet<&'a str> {
    let mut types: BTreeSet<&str> = dataset.node_types.names.iter().map(String::as_str).collect();
    for case in question.cases().filter(|case| question.splits[case.index()] != Split::Context) {
        types.remove(dataset.node_types.name(case.index()).unwrap_or_default());
    }
    types
}
