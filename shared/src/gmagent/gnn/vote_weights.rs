//! The weighted GNN vote. It multiplies the agents' probabilities, each raised to the power of its agent's weight,
//! which is known as a log-linear pool.

use serde::{Deserialize, Serialize};

use super::training::{MIN_PROBABILITY, TrainedAgent};
use super::views::View;
use crate::dataset::{Answer, CaseId, Target};
use crate::stats::choice::{self, Observation, Outcome};

/// More cases than this would slow the fit, and hardly change so few weights.
const MAX_FITTED_CASES: usize = 5000;
/// The precision of the prior on the weights' common factor, and of that on each weight.
const SCALE_RIDGE: f64 = 1.0;
const WEIGHT_RIDGE: f64 = 4.0;
/// Label propagation alone is too sure.
const PROPAGATION_SCALE: f64 = 0.5;
/// Agents that a few labels show to be no better than chance still decide, with little confidence.
const MIN_SCALE: f64 = 0.25;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct VoteWeights {
    /// One for each agent. With 0 it has no say.
    pub agents: Vec<f64>,
    /// Added to each class's log-odds where the labels misrepresent how common the classes are. Otherwise empty.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub class_shifts: Vec<f64>,
}

impl VoteWeights {
    /// The weights that make the validation cases' answers likeliest, drawn towards the agents' usual weights. Where
    /// `views_are_unrelated`, they are drawn towards the view that does better.
    pub(super) fn fit(
        agents: &[TrainedAgent],
        target: Target,
        validation: &[(CaseId, Answer)],
        views_are_unrelated: bool,
    ) -> Self {
        let stride = validation.len().div_ceil(MAX_FITTED_CASES).max(1);
        let cases = validation.iter().step_by(stride);
        let observations: Vec<Observation> =
            cases.flat_map(|(case, truth)| observations_of(agents, target, *case, truth)).collect();
        let start = if views_are_unrelated {
            towards_better_view(agents, &observations)
        } else {
            Scaled::fit(&usual_weights(agents, |_| true), &observations).weights
        };
        Self { agents: fit_from(&start, observations), class_shifts: Vec::new() }
    }

    /// The case's probability of each class. `shifts` are added to the classes' log-odds.
    pub(super) fn pool(&self, agents: &[TrainedAgent], target: Target, case: CaseId, shifts: &[f64]) -> Vec<f64> {
        let mut scores = shifts.to_vec();
        for (trained, weight) in agents.iter().zip(&self.agents) {
            let Some(row) = trained.probabilities.get(case.index()) else { continue };
            scores.resize(row.len(), 0.0);
            for (score, &probability) in scores.iter_mut().zip(row) {
                *score += weight * evidence(target, probability);
            }
        }
        if target == Target::SeveralLabels {
            return scores.into_iter().map(|score| 1.0 / (1.0 + (-score).exp())).collect();
        }
        choice::softmax(scores)
    }
}

/// What an agent's probability adds to a class's score, at a weight of 1.
fn evidence(target: Target, probability: f32) -> f64 {
    let log = |probability: f64| probability.max(MIN_PROBABILITY).ln();
    let probability = f64::from(probability);
    if target == Target::SeveralLabels { log(probability) - log(1.0 - probability) } else { log(probability) }
}

/// What an agent added to each label's calibrated log-odds, to move its threshold to one half.
fn threshold_shift(trained: &TrainedAgent) -> f64 {
    trained.record.threshold.map_or(0.0, |threshold| -evidence(Target::SeveralLabels, threshold as f32))
}

/// One choice among the classes or, with several labels, a choice for and against each.
fn observations_of<'a>(agents: &'a [TrainedAgent], target: Target, case: CaseId, truth: &Answer) -> Vec<Observation> {
    // The weights are fitted by likelihood, so to the probabilities as they were before any shift.
    let with_shift =
        |trained: &'a TrainedAgent| Some((trained.probabilities.get(case.index())?, threshold_shift(trained)));
    let rows: Vec<(&Vec<f32>, f64)> = agents.iter().filter_map(with_shift).collect();
    let classes = 0..rows.first().map_or(0, |(row, _)| row.len());
    let outcome = |class: usize| {
        let features = rows.iter().map(|(row, shift)| evidence(target, row[class]) - shift).collect();
        Outcome { log_prior: 0.0, features }
    };
    if target != Target::SeveralLabels {
        return vec![Observation { outcomes: classes.map(outcome).collect(), truth: truth.first() }];
    }
    let without = Outcome { log_prior: 0.0, features: vec![0.0; rows.len()] };
    let for_and_against = |class: usize| Observation {
        outcomes: vec![without.clone(), outcome(class)],
        truth: usize::from(truth.has(class)),
    };
    classes.map(for_and_against).collect()
}

/// They add up to 1, and are 0 for the agents whose view is not wanted.
fn usual_weights(agents: &[TrainedAgent], is_wanted: impl Fn(View) -> bool) -> Vec<f64> {
    let share = |trained: &TrainedAgent| if is_wanted(View::of(trained)) { trained.agent.usual_weight() } else { 0.0 };
    let shares: Vec<f64> = agents.iter().map(share).collect();
    let total: f64 = shares.iter().sum();
    shares.iter().map(|share| share / total).collect()
}

/// Weights times the one factor that says how far their agents are too sure or too unsure.
struct Scaled {
    weights: Vec<f64>,
    log_posterior: f64,
}

impl Scaled {
    fn fit(weights: &[f64], observations: &[Observation]) -> Self {
        let pooled_outcome = |outcome: &Outcome| {
            let score = outcome.support(weights);
            Outcome { log_prior: score, features: vec![score] }
        };
        let pooled = |observation: &Observation| Observation {
            outcomes: observation.outcomes.iter().map(pooled_outcome).collect(),
            truth: observation.truth,
        };
        let observations: Vec<Observation> = observations.iter().map(pooled).collect();
        let change = choice::fit(&observations, &[MIN_SCALE - 1.0], SCALE_RIDGE);
        Self {
            weights: weights.iter().map(|weight| weight * (1.0 + change[0])).collect(),
            log_posterior: choice::log_posterior(&observations, &change, SCALE_RIDGE),
        }
    }
}

/// The weights of the two views, each in proportion to how likely it is to be the useful one.
fn towards_better_view(agents: &[TrainedAgent], observations: &[Observation]) -> Vec<f64> {
    let by_node = Scaled::fit(&usual_weights(agents, |view| view == View::Node), observations);
    let mut edge_weights = usual_weights(agents, |view| view == View::Edges);
    for weight in &mut edge_weights {
        *weight *= PROPAGATION_SCALE;
    }
    let by_edges = Scaled::fit(&edge_weights, observations);
    let shares = choice::softmax(vec![by_node.log_posterior, by_edges.log_posterior]);
    by_node.weights.iter().zip(by_edges.weights).map(|(node, edges)| shares[0] * node + shares[1] * edges).collect()
}

/// Fits how far each weight is from `start`. None falls below 0.
fn fit_from(start: &[f64], mut observations: Vec<Observation>) -> Vec<f64> {
    for outcome in observations.iter_mut().flat_map(|observation| &mut observation.outcomes) {
        outcome.log_prior = outcome.support(start);
    }
    let floors: Vec<f64> = start.iter().map(|weight| -weight).collect();
    let changes = choice::fit(&observations, &floors, WEIGHT_RIDGE);
    let weights: Vec<f64> = start.iter().zip(changes).map(|(weight, change)| weight + change).collect();
    if weights.iter().sum::<f64>() < MIN_SCALE { start.to_vec() } else { weights }
}
