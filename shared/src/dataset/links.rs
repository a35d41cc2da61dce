//! Holds links out, and draws as many pairs that are not links.

use std::collections::{BTreeMap, HashSet};

use serde::{Deserialize, Serialize};

use super::{Answer, CaseId, Dataset, Question, Split, Supervision, Target, Types};
use crate::graph::{NodeId, ordered};
use crate::random::{Purpose, Stream};

const MIN_LINKS: usize = 10;
/// Draws for one pair, before the graph is taken to have no more that are unlinked.
const MAX_DRAWS: usize = 1000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct LinkPlan {
    pub is_the_usual_task: bool,
    /// Only edges of this type are predicted; all pass messages.
    pub edge_type: Option<String>,
    pub validation_percent: usize,
    /// Unused where there are `test_pairs`.
    pub test_percent: usize,
    /// The data's own test set, each pair with whether it is a link.
    pub test_pairs: Vec<([NodeId; 2], bool)>,
    /// Pairs that the user wants predicted.
    pub candidates: Vec<[NodeId; 2]>,
}

impl Default for LinkPlan {
    fn default() -> Self {
        Self {
            is_the_usual_task: false,
            edge_type: None,
            validation_percent: 20,
            test_percent: 20,
            test_pairs: Vec::new(),
            candidates: Vec::new(),
        }
    }
}

struct PairDrawer<'a> {
    types: &'a Types,
    nodes_by_type: Vec<Vec<NodeId>>,
    stream: Stream,
}

impl<'a> PairDrawer<'a> {
    fn new(dataset: &'a Dataset, stream: Stream) -> Self {
        let types = &dataset.node_types;
        let mut nodes_by_type = vec![Vec::new(); dataset.node_types.count()];
        (0..dataset.nodes.len()).for_each(|node| nodes_by_type[types.index(node)].push(NodeId(node as u32)));
        Self { types, nodes_by_type, stream }
    }

    /// A pair of the link's own types, or the types alone would give it away.
    fn draw_like(&mut self, link: [NodeId; 2], is_free: impl Fn(&[NodeId; 2]) -> bool) -> Result<[NodeId; 2], String> {
        let draw =
            || link.map(|end| self.stream.choose(&self.nodes_by_type[self.types.index(end.index())]).unwrap_or(end));
        let found =
            std::iter::repeat_with(draw).take(MAX_DRAWS).map(ordered).find(|ends| ends[0] != ends[1] && is_free(ends));
        found.ok_or_else(|| "the graph is too dense to set its links against as many unlinked pairs".to_owned())
    }
}

impl Supervision {
    /// At most `count` training links and unlinked pairs as the only cases, each with its answer in `train`. The links
    /// are taken out of the graph, as those that a run asks about are, and so at most a fifth are taken.
    pub(crate) fn hiding_training_links(mut self, dataset: &Dataset, count: usize, seed: u64) -> Result<Self, String> {
        let mut stream = Stream::new(seed, Purpose::Corpus, [1, 0]);
        stream.shuffle(&mut self.training_links);
        let kept = self.training_links.split_off(count.div_ceil(2).min(self.training_links.len().div_ceil(5)));
        let hidden = std::mem::replace(&mut self.training_links, kept);
        let mut taken: HashSet<[NodeId; 2]> = self.edges.iter().chain(&self.question.pairs).copied().collect();
        let mut drawer = PairDrawer::new(dataset, stream);
        let mut pairs = Vec::new();
        for &link in &hidden {
            let unlinked = drawer.draw_like(link, |ends| !taken.contains(ends))?;
            taken.insert(unlinked);
            pairs.extend([link, unlinked]);
        }
        let hidden: HashSet<[NodeId; 2]> = hidden.into_iter().collect();
        let visible: Vec<usize> = (0..self.edges.len()).filter(|&edge| !hidden.contains(&self.edges[edge])).collect();
        Ok(Self {
            train: (0..).map(CaseId).zip(pairs.iter().map(|ends| Answer::for_link(hidden.contains(ends)))).collect(),
            validation: Vec::new(),
            folds: Vec::new(),
            edges: visible.iter().map(|&edge| self.edges[edge]).collect(),
            edge_types: self.edge_types.among(&visible),
            question: Question { splits: vec![Split::Train; pairs.len()], pairs, ..self.question },
            training_links: self.training_links,
        })
    }

    pub(super) fn of_links(dataset: &Dataset, seed: u64) -> Result<Self, String> {
        let plan = &dataset.links;
        // Sorted by their ends, so that a case's position says nothing of its answer.
        let mut cases: BTreeMap<[NodeId; 2], (Split, bool)> = BTreeMap::new();
        cases.extend(plan.candidates.iter().map(|&ends| (ordered(ends), (Split::Unlabelled, false))));
        cases.extend(plan.test_pairs.iter().map(|&(ends, _)| (ordered(ends), (Split::Test, false))));
        let is_predicted = |edge: &usize| {
            let name = dataset.edge_types.name(*edge);
            plan.edge_type.is_none() || name.is_none() || name == plan.edge_type.as_deref()
        };
        let ends_of = |edge: usize| ordered(dataset.edges[edge]);
        let mut links: Vec<[NodeId; 2]> = (0..dataset.edges.len())
            .filter(is_predicted)
            .map(ends_of)
            .filter(|ends| !cases.contains_key(ends))
            .collect();
        if links.len() < MIN_LINKS {
            return Err(format!("predicting links needs {MIN_LINKS} to learn from, and there are {}", links.len()));
        }
        // The order of a file's rows does not change what a seed holds out.
        links.sort_unstable();
        let mut stream = Stream::new(seed, Purpose::Split, [1, 0]);
        stream.shuffle(&mut links);
        let test_percent = if plan.test_pairs.is_empty() { plan.test_percent } else { 0 };
        let [test_count, validation_count] =
            [test_percent, plan.validation_percent].map(|share| links.len() * share / 100);
        let mut training_links = links.split_off((test_count + validation_count).min(links.len()));
        training_links.sort_unstable();

        let all_edges: HashSet<[NodeId; 2]> = (0..dataset.edges.len()).map(ends_of).collect();
        let mut drawer = PairDrawer::new(dataset, stream);
        for (rank, &link) in links.iter().enumerate() {
            let split = if rank < test_count { Split::Test } else { Split::Validation };
            let unlinked = drawer.draw_like(link, |ends| !all_edges.contains(ends) && !cases.contains_key(ends))?;
            cases.extend([(link, (split, true)), (unlinked, (split, false))]);
        }

        let visible: Vec<usize> =
            (0..dataset.edges.len()).filter(|&edge| !cases.contains_key(&ends_of(edge))).collect();
        let validation = (0..).map(CaseId).zip(cases.values()).filter(|(_, (split, _))| *split == Split::Validation);
        Ok(Self {
            train: Vec::new(),
            validation: validation.map(|(case, &(_, is_link))| (case, Answer::for_link(is_link))).collect(),
            folds: Vec::new(),
            edges: visible.iter().copied().map(ends_of).collect(),
            edge_types: dataset.edge_types.among(&visible),
            training_links,
            question: Question {
                target: Target::Link,
                classes: ["no", "yes"].map(str::to_owned).to_vec(),
                splits: cases.values().map(|(split, _)| *split).collect(),
                pairs: cases.into_keys().collect(),
                choices: [false, true].map(Answer::for_link).to_vec(),
                ..Question::default()
            },
        })
    }
}
