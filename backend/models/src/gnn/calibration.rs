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
        let mut slope_gradient = RIDGE * slope;
        let mut intercept_gradient = RIDGE * intercept;
        // The three distinct entries of the Hessian.
        let mut slope_curvature = RIDGE;
        let mut mixed_curvature = 0.0;
        let mut intercept_curvature = RIDGE;
        for &(logit, is_link) in pairs {
            let probability = 1.0 / (1.0 + f64::exp(-(slope * logit + intercept)));
            let error = probability - f64::from(is_link);
            let variance = probability * (1.0 - probability);
            slope_gradient += error * logit;
            intercept_gradient += error;
            slope_curvature += variance * logit * logit;
            mixed_curvature += variance * logit;
            intercept_curvature += variance;
        }
        let determinant = slope_curvature * intercept_curvature - mixed_curvature * mixed_curvature;
        // Half steps, since whole ones can overshoot where a few logits are far out.
        let scale = 0.5 / determinant;
        slope -= scale * (intercept_curvature * slope_gradient - mixed_curvature * intercept_gradient);
        intercept -= scale * (slope_curvature * intercept_gradient - mixed_curvature * slope_gradient);
    }
    // A negative slope would invert a network that happens to be worse than chance on a few pairs.
    let is_usable = slope > 0.0 && slope.is_finite() && intercept.is_finite();
    if is_usable { (slope, intercept) } else { (1.0, 0.0) }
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
