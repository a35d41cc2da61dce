//! Tells whether a benchmark's test labels are random. HGB published such labels while it ran a leaderboard, in files
//! that look like the true ones.

use std::collections::HashMap;

use crate::graph::NodeId;

/// A node and its labels.
pub type Labelled = (NodeId, Vec<String>);

/// How many standard errors make a difference certain.
const CERTAIN: f64 = 4.0;

/// Nodes that are linked, or share a neighbour, tend to share a label. The test labels are random if the training
/// labels clearly show that, and the test labels show almost none of it.
pub fn are_test_labels_random(node_count: usize, edges: &[[NodeId; 2]], train: &[Labelled], test: &[Labelled]) -> bool {
    let votes = Votes::of(node_count, edges, train);
    let in_train = Mean::of(train.iter().filter_map(|labelled| votes.excess_agreement(labelled, true)));
    let in_test = Mean::of(test.iter().filter_map(|labelled| votes.excess_agreement(labelled, false)));
    let (Some(in_train), Some(in_test)) = (in_train, in_test) else { return false };
    let is_clearly_less = in_train.value - in_test.value > CERTAIN * in_train.error.hypot(in_test.error);
    in_train.value > CERTAIN * in_train.error && is_clearly_less && in_test.value < in_train.value / 4.0
}

/// How many training nodes there are in some place, and how many of them have each label.
#[derive(Clone, Default)]
struct Tally<'a> {
    nodes: usize,
    by_label: HashMap<&'a str, usize>,
}

impl<'a> Tally<'a> {
    fn add(&mut self, labels: &'a [String]) {
        self.nodes += 1;
        for label in labels {
            *self.by_label.entry(label).or_default() += 1;
        }
    }

    /// The share of the nodes that have a label, averaged over `labels`. It excludes a node that `is_counted`.
    fn agreement(&self, labels: &[String], is_counted: bool) -> Option<f64> {
        let own = usize::from(is_counted);
        let others = self.nodes.saturating_sub(own) * labels.len();
        let count = |label: &String| self.by_label.get(label.as_str()).map_or(0, |count| count.saturating_sub(own));
        (others > 0).then(|| labels.iter().map(count).sum::<usize>() as f64 / others as f64)
    }
}

struct Votes<'a> {
    /// Each node's neighbours, and the node itself.
    neighbours: Vec<Vec<usize>>,
    /// By node, over its `neighbours`.
    around: Vec<Tally<'a>>,
    overall: Tally<'a>,
}

impl<'a> Votes<'a> {
    fn of(node_count: usize, edges: &[[NodeId; 2]], train: &'a [Labelled]) -> Self {
        let mut neighbours: Vec<Vec<usize>> = (0..node_count).map(|node| vec![node]).collect();
        for [u, v] in edges {
            neighbours[u.index()].push(v.index());
            neighbours[v.index()].push(u.index());
        }
        let mut around = vec![Tally::default(); node_count];
        let mut overall = Tally::default();
        for (node, labels) in train {
            overall.add(labels);
            for &neighbour in &neighbours[node.index()] {
                around[neighbour].add(labels);
            }
        }
        Self { neighbours, around, overall }
    }

    /// How much more the training nodes near a node agree with its labels than all of them do.
    fn excess_agreement(&self, (node, labels): &Labelled, is_training: bool) -> Option<f64> {
        let near = self.neighbours[node.index()].iter();
        let shares: Vec<f64> = near.filter_map(|&other| self.around[other].agreement(labels, is_training)).collect();
        let expected = self.overall.agreement(labels, is_training)?;
        (!shares.is_empty()).then(|| shares.iter().sum::<f64>() / shares.len() as f64 - expected)
    }
}

struct Mean {
    value: f64,
    /// The standard error.
    error: f64,
}

impl Mean {
    /// `None` for too few values to estimate the error.
    fn of(values: impl Iterator<Item = f64>) -> Option<Self> {
        const MIN_VALUES: usize = 20;
        let values: Vec<f64> = values.collect();
        let count = values.len() as f64;
        let value = values.iter().sum::<f64>() / count;
        let variance = values.iter().map(|own| (own - value).powi(2)).sum::<f64>() / (count - 1.0);
        (values.len() >= MIN_VALUES).then(|| Self { value, error: (variance / count).sqrt() })
    }
}
