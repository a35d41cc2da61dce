//! Makes an agent of an outside model's opinions. Where it has none, its row of probabilities is even.

use super::nearby_opinions::rows_by_nearby_labels;
use super::training::{TrainedAgent, TrainingRecord};
use crate::dataset::{CaseId, NodeOpinion, Opinions, Question, Supervision, Target};
use crate::gmagent::settings::{GnnKind, OutsideAgent};

/// For several labels that come without a confidence.
const USUAL_CONFIDENCE: f32 = 0.9;
/// A label that was certain would overrule every other agent.
const MAX_CONFIDENCE: f32 = 0.99;
/// However low its confidence, a label stays this far above an even row, so that it remains the answer.
const MIN_LEAD: f32 = 0.01;

impl TrainedAgent {
    /// The outside agent's predictions for the question that `supervision` poses.
    pub fn of_opinions(outside: &OutsideAgent, opinions: &Opinions, supervision: &Supervision) -> Self {
        let question = &supervision.question;
        let position = |class: &String| opinions.classes.iter().position(|known| known == class);
        let positions: Vec<Option<usize>> = question.classes.iter().map(position).collect();
        let row = |case: CaseId| match opinions.by_node.get(case.index()).and_then(Option::as_ref) {
            None => even_row(question),
            Some(NodeOpinion::Labels { classes, confidence }) => {
                let is_chosen = |position: &Option<usize>| position.is_some_and(|class| classes.contains(&class));
                let chosen: Vec<bool> = positions.iter().map(is_chosen).collect();
                row_of_labels(question, &chosen, confidence.unwrap_or(USUAL_CONFIDENCE))
            }
            Some(NodeOpinion::Probabilities(by_class)) => {
                let given: Vec<Option<f32>> = positions.iter().map(|&position| *by_class.get(position?)?).collect();
                row_of_probabilities(question, &given)
            }
        };
        let labels: Vec<_> = question.cases().map(|case| bare_label(opinions, case, question, &positions)).collect();
        let by_nearby_labels = rows_by_nearby_labels(&labels, question.classes.len(), &supervision.edges);
        let rows = question.cases().zip(by_nearby_labels).map(|(case, nearby)| nearby.unwrap_or_else(|| row(case)));
        Self {
            agent: outside.agent(),
            probabilities: rows.collect(),
            attention: Vec::new(),
            record: TrainingRecord::default(),
        }
    }

    /// An outside agent may have no opinion. Nor has label propagation where no label arrives, or a linear agent that
    /// had nothing to learn from, or GraphGPT on a node that is only context.
    pub fn abstains_on(&self, case: CaseId) -> bool {
        // Where a node may have several labels, an even row above one half says yes to them all.
        let is_even = |row: &Vec<f32>| row.iter().all(|&share| share == row[0] && share <= 0.5);
        let can_abstain = |kind: GnnKind| matches!(kind, GnnKind::Lp | GnnKind::GraphGpt) || kind.is_linear();
        let may_abstain = self.agent.gnn().is_none_or(|agent| can_abstain(agent.kind));
        may_abstain && self.probabilities.get(case.index()).is_none_or(is_even)
    }

    /// An outside agent on a graph that has been changed: it keeps its opinions, and has none on the added nodes.
    pub fn carried_over_to(&self, question: &Question) -> Self {
        let mut carried = self.clone();
        carried.probabilities.resize(question.splits.len(), even_row(question));
        carried
    }
}

/// The class of an opinion that is one label and nothing more. `positions` are the question's classes in `opinions`.
fn bare_label(opinions: &Opinions, case: CaseId, question: &Question, positions: &[Option<usize>]) -> Option<usize> {
    let NodeOpinion::Labels { classes, confidence: None } = opinions.by_node.get(case.index())?.as_ref()? else {
        return None;
    };
    let &[class] = classes.as_slice() else { return None };
    positions.iter().position(|&position| position == Some(class)).filter(|_| question.target == Target::OneLabel)
}

fn even_row(question: &Question) -> Vec<f32> {
    let count = question.classes.len();
    let share = if question.target == Target::SeveralLabels { 0.5 } else { 1.0 / count as f32 };
    vec![share; count]
}

/// The chosen classes get the confidence, and the others what is left.
fn row_of_labels(question: &Question, chosen: &[bool], confidence: f32) -> Vec<f32> {
    let class_count = chosen.len() as f32;
    let chosen_count = chosen.iter().filter(|&&is_chosen| is_chosen).count() as f32;
    let above = |even: f32| confidence.min(MAX_CONFIDENCE).max(even + MIN_LEAD * (1.0 - even));
    let (if_chosen, if_not) = match question.target {
        _ if chosen_count == 0.0 => return even_row(question),
        Target::SeveralLabels => (above(0.5), 1.0 - above(0.5)),
        _ if chosen_count == class_count => return even_row(question),
        _ => {
            let together = above(chosen_count / class_count);
            (together / chosen_count, (1.0 - together) / (class_count - chosen_count))
        }
    };
    chosen.iter().map(|&is_chosen| if is_chosen { if_chosen } else { if_not }).collect()
}

fn row_of_probabilities(question: &Question, given: &[Option<f32>]) -> Vec<f32> {
    if question.target == Target::SeveralLabels {
        return given.iter().map(|share| share.unwrap_or(0.5)).collect();
    }
    // What the model gives to classes that are not asked about is spread evenly, and so does not make it look surer.
    let total: f32 = given.iter().flatten().sum();
    let rest = (1.0 - total).max(0.0) / given.len() as f32;
    given.iter().map(|share| ((share.unwrap_or(0.0) + rest) / total.max(1.0)).min(1.0)).collect()
}
