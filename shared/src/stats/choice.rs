//! McFadden's conditional logit: which of several outcomes came true, from their prior odds and some features.

const MAX_STEPS: usize = 50;
const MAX_HALVINGS: usize = 30;
const MAX_SWEEPS: usize = 100;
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
    softmax(outcomes.iter().map(|outcome| outcome.log_prior + outcome.support(weights)).collect())
}

/// Shares that add up to 1, in proportion to the exponentials of the scores.
pub fn softmax(scores: Vec<f64>) -> Vec<f64> {
    let mut shares = scores;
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

/// Up to a constant, with the prior that [`fit`] has.
pub fn log_posterior(observations: &[Observation], weights: &[f64], ridge: f64) -> f64 {
    let likelihood: f64 = observations.iter().map(|observation| observation.log_likelihood(weights)).sum();
    likelihood - ridge / 2.0 * weights.iter().map(|weight| weight * weight).sum::<f64>()
}

/// Fits the weights by Newton's method. Each is at least its floor, and has a normal prior with mean 0 and precision
/// `ridge`.
pub fn fit(observations: &[Observation], floors: &[f64], ridge: f64) -> Vec<f64> {
    let log_posterior = |weights: &[f64]| log_posterior(observations, weights, ridge);
    let mut weights: Vec<f64> = floors.iter().map(|floor| floor.max(0.0)).collect();
    for _ in 0..MAX_STEPS {
        let step = Derivatives::at(&weights, observations, ridge).best_step(&weights, floors);
        if step.iter().all(|change| change.abs() < TOLERANCE) {
            return moved(&weights, &step, 1.0);
        }
        // The curvature may not hold along a whole step.
        let before = log_posterior(&weights);
        let mut tries = (0..MAX_HALVINGS).map(|halvings| moved(&weights, &step, 0.5_f64.powi(halvings as i32)));
        let Some(better) = tries.find(|tried| log_posterior(tried) > before) else { break };
        weights = better;
    }
    weights
}

fn moved(weights: &[f64], step: &[f64], share: f64) -> Vec<f64> {
    weights.iter().zip(step).map(|(weight, change)| weight + share * change).collect()
}

/// The log-posterior's gradient, and its Hessian negated.
struct Derivatives {
    slopes: Vec<f64>,
    curvatures: Vec<Vec<f64>>,
}

impl Derivatives {
    fn at(weights: &[f64], observations: &[Observation], ridge: f64) -> Self {
        let slopes = weights.iter().map(|weight| -ridge * weight).collect();
        let mut curvatures = vec![vec![0.0; weights.len()]; weights.len()];
        for (index, row) in curvatures.iter_mut().enumerate() {
            row[index] = ridge;
        }
        let mut derivatives = Self { slopes, curvatures };
        for observation in observations {
            derivatives.add(observation, weights);
        }
        derivatives
    }

    fn add(&mut self, Observation { outcomes, truth }: &Observation, weights: &[f64]) {
        let shares = probabilities(outcomes, weights);
        let mean = |index: usize| outcomes.iter().zip(&shares).map(|(own, share)| own.features[index] * share).sum();
        let means: Vec<f64> = (0..weights.len()).map(mean).collect();
        for (index, slope) in self.slopes.iter_mut().enumerate() {
            *slope += outcomes[*truth].features[index] - means[index];
        }
        for (Outcome { features, .. }, share) in outcomes.iter().zip(&shares) {
            for (first, row) in self.curvatures.iter_mut().enumerate() {
                let factor = share * (features[first] - means[first]);
                for (second, curvature) in row.iter_mut().enumerate() {
                    *curvature += factor * (features[second] - means[second]);
                }
            }
        }
    }

    /// The step to the top of the quadratic approximation that stays above the floors, by coordinate ascent.
    fn best_step(&self, weights: &[f64], floors: &[f64]) -> Vec<f64> {
        let mut step = vec![0.0; weights.len()];
        for _ in 0..MAX_SWEEPS {
            for (index, row) in self.curvatures.iter().enumerate() {
                let spent: f64 = row.iter().zip(&step).map(|(curvature, change)| curvature * change).sum();
                let best = step[index] + (self.slopes[index] - spent) / row[index];
                step[index] = best.max(floors[index] - weights[index]);
            }
        }
        step
    }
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
