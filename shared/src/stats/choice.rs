//! McFadden's conditional logit: which of several outcomes came true, from their prior odds and some features.

const MAX_SWEEPS: usize = 300;
const TOLERANCE: f64 = 1e-5;

#[derive(Clone, Debug, PartialEq)]
pub struct Outcome {
    /// The logarithm of its probability before the features count.
    pub log_prior: f64,
    pub features: Vec<f64>,
}

#[derive(Clone)]
pub struct Observation {
    pub outcomes: Vec<Outcome>,
    /// The position of the true one.
    pub truth: usize,
}

impl Outcome {
    /// What the features add to the outcome's log-odds.
    pub fn support(&self, weights: &[f64]) -> f64 {
        self.features.iter().zip(weights).map(|(feature, weight)| feature * weight).sum()
    }
}

/// The softmax of the outcomes' scores. With no weights it gives their priors.
pub fn probabilities(outcomes: &[Outcome], weights: &[f64]) -> Vec<f64> {
    let mut shares: Vec<f64> = outcomes.iter().map(|outcome| outcome.log_prior + outcome.support(weights)).collect();
    let highest = shares.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    for share in &mut shares {
        *share = (*share - highest).exp();
    }
    let total: f64 = shares.iter().sum();
    for share in &mut shares {
        *share /= total;
    }
    shares
}

impl Observation {
    pub fn log_likelihood(&self, weights: &[f64]) -> f64 {
        probabilities(&self.outcomes, weights)[self.truth].ln()
    }
}

/// Fits the weights by coordinate ascent. Each is at least its floor, and has a normal prior with mean 0 and precision
/// `ridge`.
pub fn fit(observations: &[Observation], floors: &[f64], ridge: f64) -> Vec<f64> {
    let mut weights = vec![0.0; floors.len()];
    for _ in 0..MAX_SWEEPS {
        let mut largest_step: f64 = 0.0;
        for (index, &floor) in floors.iter().enumerate() {
            let next = (weights[index] + newton_step(observations, &weights, index, ridge)).max(floor);
            largest_step = largest_step.max((next - weights[index]).abs());
            weights[index] = next;
        }
        if largest_step < TOLERANCE {
            break;
        }
    }
    weights
}

/// Newton's step for one weight, kept short enough for the curvature to hold along it.
fn newton_step(observations: &[Observation], weights: &[f64], index: usize, ridge: f64) -> f64 {
    let mut slope = -ridge * weights[index];
    let mut curvature = ridge;
    let mut largest_feature = 1.0_f64;
    for Observation { outcomes, truth } in observations {
        let values = || outcomes.iter().map(|outcome| outcome.features[index]);
        let shares = probabilities(outcomes, weights);
        let mean: f64 = values().zip(&shares).map(|(value, share)| value * share).sum();
        slope += outcomes[*truth].features[index] - mean;
        curvature += values().zip(&shares).map(|(value, share)| share * (value - mean).powi(2)).sum::<f64>();
        largest_feature = values().map(f64::abs).fold(largest_feature, f64::max);
    }
    (slope / curvature).clamp(-1.0 / largest_feature, 1.0 / largest_feature)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_weight_is_the_log_of_the_factor_by_which_its_feature_changes_the_odds() {
        // The prior odds are 1 to 4, and with the feature they are seen to be 3 to 1.
        let outcomes = [(0.2_f64, 1.0), (0.8, 0.0)]
            .map(|(prior, feature)| Outcome { log_prior: prior.ln(), features: vec![feature] });
        let seen = |one_in: usize| -> Vec<_> {
            (0..400)
                .map(|case| Observation { outcomes: outcomes.to_vec(), truth: usize::from(case % one_in == 0) })
                .collect()
        };
        assert!((fit(&seen(4), &[0.0], 1e-9)[0] - 12.0_f64.ln()).abs() < 1e-6);
        assert_eq!((fit(&seen(1), &[0.0], 1.0), fit(&[], &[-1.0], 1.0)), (vec![0.0], vec![0.0]));
    }
}
