//! Platt's scaling for links. A training link also passes messages and a held-out one does not, so held-out links score
//! lower than training taught, and a threshold of one half would miss many.

const NEWTON_STEPS: usize = 50;
/// Keeps the fit finite where the validation pairs are few, or perfectly apart.
const RIDGE: f64 = 1e-2;

/// The slope and the intercept of a logistic regression of whether a pair is a link on its logit.
pub(super) fn fit(pairs: &[(f64, bool)]) -> (f64, f64) {
    let mut slope = 0.0;
    let mut intercept = 0.0;
    for _ in 0..NEWTON_STEPS {
        let mut gradient = [RIDGE * slope, RIDGE * intercept];
        let mut curvature = [RIDGE, 0.0, RIDGE];
        for &(logit, is_link) in pairs {
            let probability = 1.0 / (1.0 + f64::exp(-(slope * logit + intercept)));
            let error = probability - f64::from(is_link);
            let spread = probability * (1.0 - probability);
            gradient = [gradient[0] + error * logit, gradient[1] + error];
            curvature = [curvature[0] + spread * logit * logit, curvature[1] + spread * logit, curvature[2] + spread];
        }
        // Half steps, since whole ones can overshoot where a few logits are far out.
        let scale = 0.5 / (curvature[0] * curvature[2] - curvature[1] * curvature[1]);
        slope -= scale * (curvature[2] * gradient[0] - curvature[1] * gradient[1]);
        intercept -= scale * (curvature[0] * gradient[1] - curvature[1] * gradient[0]);
    }
    // A network that is worse than chance on a few pairs is not turned round.
    if slope > 0.0 && slope.is_finite() && intercept.is_finite() { (slope, intercept) } else { (1.0, 0.0) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_fit_gives_each_logit_its_observed_odds() {
        // Odds of 1 to 3 at a logit of -4, and of 3 to 1 at -2.
        let pairs: Vec<(f64, bool)> =
            (0..4000).map(|pair| if pair < 2000 { (-4.0, pair % 4 == 0) } else { (-2.0, pair % 4 > 0) }).collect();
        let (slope, intercept) = fit(&pairs);
        assert!((slope - 3.0_f64.ln()).abs() < 1e-2, "{slope} {intercept}");
        assert!((intercept - 3.0 * 3.0_f64.ln()).abs() < 1e-2, "{slope} {intercept}");
        assert_eq!(fit(&[]), (1.0, 0.0));
    }
}
