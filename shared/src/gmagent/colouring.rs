//! Sorts a graph's nodes into the groups that a drawing colours.

use std::collections::HashMap;

use super::{AnalysisState, Change, Settings};
use crate::dataset::{AnswerKey, CaseId, Dataset, Target};
use crate::graph::NodeId;

const OUTCOMES: [&str; 4] = ["agreed", "conflict", "fixed", "broken"];
const CONFIDENCES: [(f64, &str); 5] =
    [(0.5, "under 50%"), (0.7, "50 to 70%"), (0.9, "70 to 90%"), (0.99, "90 to 99%"), (f64::INFINITY, "99% or more")];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Colouring {
    Prediction,
    Outcome,
    Confidence,
    Label,
    NodeType,
    /// By position in [`Settings::agents`].
    Agent(usize),
}

impl Colouring {
    /// Those that the run has, the usual one first, each with its name in a link and its title.
    pub fn offered(dataset: &Dataset, settings: &Settings) -> Vec<(Self, String, String)> {
        let of_nodes = settings.task == crate::dataset::Task::Node;
        let plain = [
            (Self::Prediction, "prediction", "final prediction", of_nodes),
            (Self::Outcome, "outcome", "outcome", true),
            (Self::Confidence, "confidence", "confidence", of_nodes),
            (Self::Label, "label", "true label", dataset.nodes.iter().any(|node| !node.labels.is_empty())),
            (Self::NodeType, "type", "node type", !dataset.node_types.names.is_empty()),
        ];
        let plain = plain
            .into_iter()
            .filter(|row| row.3)
            .map(|(colouring, name, title, _)| (colouring, name.to_owned(), title.to_owned()));
        let agents = settings.agents.iter().enumerate().filter(|_| of_nodes);
        plain.chain(agents.map(|(index, agent)| (Self::Agent(index), agent.to_string(), agent.title()))).collect()
    }
}

/// Gives nodes their groups one at a time, so that a page can breathe between.
pub struct Painter {
    colouring: Colouring,
    pub names: Vec<String>,
    labels: HashMap<String, usize>,
    /// Of the nodes that are in a conflict or a debate.
    outcomes: HashMap<NodeId, usize>,
}

impl Painter {
    pub fn new(colouring: Colouring, state: &AnalysisState, dataset: &Dataset, key: &AnswerKey) -> Self {
        let question = &state.question;
        let mut outcomes = HashMap::new();
        let names = match colouring {
            Colouring::Label if question.target == Target::Link => Vec::new(),
            Colouring::Prediction | Colouring::Agent(_) | Colouring::Label => question.classes.clone(),
            Colouring::NodeType => dataset.node_types.names.clone(),
            Colouring::Confidence => CONFIDENCES.map(|(_, name)| name.to_owned()).to_vec(),
            Colouring::Outcome => {
                let conflicts = state.conflicts.iter().flatten().map(|&case| (case, 1));
                let changed = state.debates.keys().filter_map(|&case| match state.change(key, case)? {
                    Change::Fixed => Some((case, 2)),
                    Change::Broken => Some((case, 3)),
                    Change::StillRight | Change::StillWrong => None,
                });
                for (case, outcome) in conflicts.chain(changed) {
                    outcomes.extend(question.nodes(case).into_iter().map(|node| (node, outcome)));
                }
                OUTCOMES.map(str::to_owned).to_vec()
            }
        };
        Self { colouring, labels: names.iter().cloned().zip(0..).collect(), names, outcomes }
    }

    /// A position in `names`. A node with several labels goes by its first, and a pair's outcome colours both its ends.
    pub fn group(&mut self, node: NodeId, state: &AnalysisState, dataset: &Dataset) -> Option<usize> {
        let case = CaseId(node.0);
        let is_trained = state.conflicts.is_some();
        let prediction = || is_trained.then(|| state.prediction(case).opinion);
        let group = match self.colouring {
            Colouring::Prediction => prediction()?.answer.first(),
            Colouring::Agent(agent) => state.gnns.opinion_of(state.gnns.agents.get(agent)?, case).answer.first(),
            Colouring::Confidence => {
                prediction().and_then(|own| CONFIDENCES.iter().position(|(limit, _)| own.confidence < *limit))?
            }
            Colouring::Outcome => self.outcomes.get(&node).copied().or(is_trained.then_some(0))?,
            Colouring::NodeType => dataset.node_types.index(node.index()),
            Colouring::Label => {
                let label = dataset.nodes.get(node.index())?.labels.first()?;
                if !self.labels.contains_key(label) {
                    self.labels.insert(label.clone(), self.names.len());
                    self.names.push(label.clone());
                }
                self.labels[label]
            }
        };
        (group < self.names.len()).then_some(group)
    }
}
