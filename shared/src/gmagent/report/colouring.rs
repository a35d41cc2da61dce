//! Sorts a graph's nodes into the groups that a drawing colours.

use std::collections::HashMap;

use super::change::Change;
use super::final_labels::UserLabels;
use crate::dataset::{AnswerKey, CaseId, Dataset, Target, Task};
use crate::gmagent::settings::Settings;
use crate::gmagent::state::AnalysisState;
use crate::graph::NodeId;

const OUTCOME_NAMES: [&str; 4] = ["agreed", "disagreed", "fixed", "broken"];
const MODEL_LABEL_NAMES: [&str; 3] = ["others", "model-labelled", "changed by teaching"];
/// Each group's upper limit, and its name.
const CONFIDENCES: [(f64, &str); 5] =
    [(0.5, "under 50%"), (0.7, "50 to 70%"), (0.9, "70 to 90%"), (0.99, "90 to 99%"), (f64::INFINITY, "99% or more")];

/// In the order of [`OUTCOME_NAMES`].
#[derive(Clone, Copy)]
enum Outcome {
    Agreed,
    Conflict,
    Fixed,
    Broken,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Colouring {
    Prediction,
    Outcome,
    Confidence,
    Label,
    /// Which nodes a panel labelled, and which the agents changed once they had learnt from those.
    ModelLabels,
    NodeType,
    /// By position in [`Settings::all_agents`].
    Agent(usize),
}

impl Colouring {
    /// The colourings that suit this analysis, the default first. Each comes with its name in a URL, and its title.
    pub fn offered(dataset: &Dataset, settings: &Settings) -> Vec<(Self, String, String)> {
        let classifies_nodes = settings.task == Task::Node;
        let mut offered = Vec::new();
        let mut offer =
            |colouring, name: &str, title: &str| offered.push((colouring, name.to_owned(), title.to_owned()));
        if classifies_nodes {
            offer(Self::Prediction, "prediction", "final prediction");
        }
        offer(Self::Outcome, "outcome", "outcome");
        if classifies_nodes {
            offer(Self::Confidence, "confidence", "confidence");
        }
        if dataset.nodes.iter().any(|node| !node.labels.is_empty()) {
            offer(Self::Label, "label", "true label");
        }
        if settings.panel_teaches() {
            offer(Self::ModelLabels, "model-labels", "model labels");
        }
        if !dataset.node_types.names.is_empty() {
            offer(Self::NodeType, "type", "node type");
        }
        if classifies_nodes {
            for (index, agent) in settings.all_agents().iter().enumerate() {
                offer(Self::Agent(index), &agent.to_string(), &agent.title());
            }
        }
        offered
    }
}

/// Assigns nodes to groups one at a time, so that a page can yield to the browser in between.
pub struct NodeGrouper {
    colouring: Colouring,
    /// The groups' names. A label that is not among the classes is added when it is first met.
    pub names: Vec<String>,
    groups_by_name: HashMap<String, usize>,
    /// Only for the nodes on which the GNNs disagree, or that a debate fixed or broke.
    outcomes: HashMap<NodeId, Outcome>,
}

impl NodeGrouper {
    pub fn new(colouring: Colouring, state: &AnalysisState, dataset: &Dataset, key: &AnswerKey) -> Self {
        let question = &state.question;
        let names = match colouring {
            Colouring::Label if question.target == Target::Link => Vec::new(),
            Colouring::Prediction | Colouring::Agent(_) | Colouring::Label => question.classes.clone(),
            Colouring::NodeType => dataset.node_types.names.clone(),
            Colouring::Confidence => CONFIDENCES.map(|(_, name)| name.to_owned()).to_vec(),
            Colouring::ModelLabels => MODEL_LABEL_NAMES.map(str::to_owned).to_vec(),
            Colouring::Outcome => OUTCOME_NAMES.map(str::to_owned).to_vec(),
        };
        let groups_by_name = names.iter().cloned().zip(0..).collect();
        let outcomes = if colouring == Colouring::Outcome { outcomes(state, key) } else { HashMap::new() };
        Self { colouring, names, groups_by_name, outcomes }
    }

    /// The node's position in `names`. A node with several labels goes by its first.
    pub fn group(
        &mut self,
        node: NodeId,
        state: &AnalysisState,
        dataset: &Dataset,
        user_labels: &UserLabels,
    ) -> Option<usize> {
        let case = CaseId(node.0);
        let is_trained = state.conflicts.is_some();
        let group = match self.colouring {
            Colouring::Prediction | Colouring::Confidence | Colouring::Outcome | Colouring::ModelLabels
                if !is_trained =>
            {
                return None;
            }
            Colouring::Prediction => self.group_of_label(user_labels.final_label(state, dataset, case).labels.first()?),
            Colouring::Confidence => {
                let confidence = user_labels.final_label(state, dataset, case).confidence;
                CONFIDENCES.iter().position(|(limit, _)| confidence < *limit)?
            }
            Colouring::Outcome => self.outcomes.get(&node).copied().unwrap_or(Outcome::Agreed) as usize,
            Colouring::ModelLabels if user_labels.label(&state.question, dataset, case).is_some() => 0,
            Colouring::ModelLabels if state.is_model_labelled(case) => 1,
            Colouring::ModelLabels if state.is_changed_by_teaching(case) => 2,
            Colouring::ModelLabels => 0,
            Colouring::Agent(agent) => {
                *state.gnns.opinion_of(state.gnns.agents.get(agent)?, case).answer.classes().first()?
            }
            Colouring::NodeType => dataset.node_types.index(node.index()),
            Colouring::Label => {
                let node = dataset.nodes.get(node.index())?;
                let corrected = user_labels.corrections.get(&node.id).and_then(|labels| labels.first());
                self.group_of_label(corrected.or(node.labels.first())?)
            }
        };
        (group < self.names.len()).then_some(group)
    }

    fn group_of_label(&mut self, label: &str) -> usize {
        if !self.groups_by_name.contains_key(label) {
            self.groups_by_name.insert(label.to_owned(), self.names.len());
            self.names.push(label.to_owned());
        }
        self.groups_by_name[label]
    }
}

/// A pair's outcome goes to both of its ends.
fn outcomes(state: &AnalysisState, key: &AnswerKey) -> HashMap<NodeId, Outcome> {
    let mut outcomes = HashMap::new();
    let mut set = |case, outcome| outcomes.extend(state.question.nodes(case).into_iter().map(|node| (node, outcome)));
    for &case in state.conflicts.iter().flatten() {
        set(case, Outcome::Conflict);
    }
    for &case in state.debates.keys() {
        match Change::of_case(state, key, case) {
            Some(Change::Fixed) => set(case, Outcome::Fixed),
            Some(Change::Broken) => set(case, Outcome::Broken),
            Some(Change::StillRight | Change::StillWrong) | None => {}
        }
    }
    outcomes
}
