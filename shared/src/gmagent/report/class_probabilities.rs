//! A probability for each class that agrees with a case's final prediction, whoever decided it.

use super::final_labels::FinalLabel;
use crate::dataset::{Answer, CaseId, Question, Target};
use crate::gmagent::debate::{Tally, WeightedAnswer};
use crate::gmagent::gnn::{MIN_PROBABILITY, Opinion};
use crate::gmagent::state::{AnalysisState, DecidedBy};

/// By how much a predicted class leads at least, so that it still leads when written with four decimals.
const MIN_LEAD: f64 = 2e-4;

#[derive(Clone, Debug, PartialEq)]
pub struct ClassProbabilities {
    /// With one label they add up to 1. With several, each is that of the node having that label.
    pub by_class: Vec<f64>,
    /// The likeliest answer but the prediction, with its probability.
    pub runner_up: Opinion,
}

impl ClassProbabilities {
    /// `label` is the case's final one. If that is the user's, it is certain.
    pub fn of(state: &AnalysisState, case: CaseId, label: &FinalLabel, decided_by: DecidedBy) -> Self {
        let Question { target, classes, .. } = &state.question;
        let predicted = Answer::of((0..classes.len()).filter(|&class| label.labels.contains(&classes[class])));
        let support = support(state, case, decided_by);
        let by_class = match target {
            _ if label.source.is_users() => (0..classes.len()).map(|class| f64::from(predicted.has(class))).collect(),
            Target::OneLabel | Target::Link => with_leader(&support, predicted.first(), label.confidence),
            Target::SeveralLabels => with_labels(&support, &predicted),
        };
        let best = target.answer(&support);
        let answer = if best == predicted { target.runner_up(&support) } else { best };
        Self { runner_up: Opinion { confidence: target.probability(&answer, &by_class), answer }, by_class }
    }
}

/// Each class's share in the vote that decided.
fn support(state: &AnalysisState, case: CaseId, decided_by: DecidedBy) -> Vec<f64> {
    let target = state.question.target;
    let gnns = state.deciding_gnns(case).vote_probabilities(case);
    let Some(decision) = state.decision(case).filter(|_| decided_by == DecidedBy::Panel) else { return gnns };
    match state.checked_vote(case).filter(|_| state.is_checked()) {
        Some(answers) => support_in_checked_vote(target, &answers, &gnns),
        None => support_in_tallies(target, &decision.tallies, &gnns),
    }
}

/// What the vote leaves to the answers that nobody gave is shared as the GNNs would share it.
fn support_in_checked_vote(target: Target, answers: &[WeightedAnswer], gnns: &[f64]) -> Vec<f64> {
    let mut support = gnns.to_vec();
    let mut total = 1.0;
    if target != Target::SeveralLabels {
        for (class, share) in support.iter_mut().enumerate() {
            let is_named = answers.iter().any(|row| row.answer.has(class));
            *share = if is_named { 0.0 } else { share.max(MIN_PROBABILITY) };
        }
        total = support.iter().sum::<f64>().max(MIN_PROBABILITY);
    }
    let rest = (1.0 - answers.iter().map(|row| row.probability).sum::<f64>()).max(0.0);
    for (class, share) in support.iter_mut().enumerate() {
        let named: f64 = answers.iter().filter(|row| row.answer.has(class)).map(|row| row.probability).sum();
        *share = named + rest * *share / total;
    }
    support
}

/// The GNNs' probabilities only break ties, as they do in the vote.
fn support_in_tallies(target: Target, tallies: &[Vec<Tally>], gnns: &[f64]) -> Vec<f64> {
    let share_of = |vote: usize, class: usize| {
        let rows = tallies.get(vote).map_or(&[][..], Vec::as_slice);
        let own: f64 = rows.iter().filter(|row| row.class == class).map(|row| row.score).sum();
        own / rows.iter().map(|row| row.score).sum::<f64>().max(MIN_PROBABILITY)
    };
    let support = |(class, tie_breaker): (usize, &f64)| {
        let share = if target == Target::SeveralLabels { share_of(class, Tally::FOR) } else { share_of(0, class) };
        share + MIN_PROBABILITY * (tie_breaker - share)
    };
    gnns.iter().enumerate().map(support).collect()
}

/// The `leader` gets its confidence, and the other classes share the rest by their support, with none passing it.
/// Only a confidence that is too low for any class to lead with is raised.
fn with_leader(support: &[f64], leader: usize, confidence: f64) -> Vec<f64> {
    let leading = confidence.max(1.0 / support.len() as f64 + MIN_LEAD).min(1.0);
    let weight = |class: usize| support[class].max(f64::EPSILON);
    let mut rivals: Vec<usize> = (0..support.len()).filter(|&class| class != leader).collect();
    rivals.sort_by(|&a, &b| weight(b).total_cmp(&weight(a)));
    let mut probabilities = vec![leading; support.len()];
    let mut left = 1.0 - leading;
    let mut weight_left: f64 = rivals.iter().map(|&class| weight(class)).sum();
    for class in rivals {
        let share = weight(class) / weight_left.max(weight(class));
        probabilities[class] = (left * share).min(leading - MIN_LEAD);
        left -= probabilities[class];
        weight_left -= weight(class);
    }
    probabilities
}

/// Puts the answer's labels above one half and the others below, unless the support gives that answer already.
fn with_labels(support: &[f64], answer: &Answer) -> Vec<f64> {
    if Target::SeveralLabels.answer(support) == *answer {
        return support.to_vec();
    }
    let on_its_side = |(class, share): (usize, &f64)| {
        if answer.has(class) { share.max(0.5 + MIN_LEAD) } else { share.min(0.5 - MIN_LEAD) }
    };
    support.iter().enumerate().map(on_its_side).collect()
}
