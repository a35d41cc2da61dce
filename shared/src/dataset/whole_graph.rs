//! The whole graph, for scoring pairs that are no part of a test. Links are held out only to measure the agents, and a
//! prediction that the user wants is better for seeing them.

use std::collections::BTreeSet;

use super::labelled_graph::{Dataset, Split};
use super::question::Question;
use super::supervision::Supervision;
use crate::graph::{NodeId, ordered};

impl Supervision {
    /// For agents that were trained on this: the question whether each of `pairs` is linked, with all other edges
    /// visible. `pairs` are sorted, and each has its lower end first.
    pub fn on_whole_graph(&self, dataset: &Dataset, pairs: Vec<[NodeId; 2]>) -> Self {
        let Question { target, classes, choices, .. } = self.question.clone();
        let splits = vec![Split::Unlabelled; pairs.len()];
        let question = Question { target, classes, choices, splits, pairs, ..Question::default() };

        // HGT has weights only for the relations that it was trained on.
        let node_types = |ends: [NodeId; 2]| ordered(ends.map(|end| dataset.node_types.index(end.index())));
        let trained_on =
            self.edges.iter().enumerate().map(|(edge, &ends)| (self.edge_types.index(edge), node_types(ends)));
        let relations = BTreeSet::from_iter(trained_on);
        let is_known =
            |&edge: &usize| relations.contains(&(dataset.edge_types.index(edge), node_types(dataset.edges[edge])));
        let visible: Vec<usize> = question.visible_edges(dataset).filter(is_known).collect();
        Self {
            question,
            edges: visible.iter().map(|&edge| ordered(dataset.edges[edge])).collect(),
            edge_types: dataset.edge_types.among(&visible),
            ..Self::default()
        }
    }
}
