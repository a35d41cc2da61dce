//! 95% intervals for F1 and AUC.
//!
//! Each is Wilson's interval for as many trials as would give the score's variance, and never more than there are
//! cases. For an accuracy that is the usual Wilson interval. Unlike a bootstrap it takes one pass, and it stays wide
//! where a few cases are all right.

use super::interval::{Estimate, wilson};
use super::metrics::{F1Counts, auc, mentions};

fn with_variance(value: f64, variance: f64, cases: usize) -> Estimate {
    let cases = cases as f64;
    let spread = value * (1.0 - value);
    let trials = if variance > 0.0 && spread > 0.0 { cases.min(spread / variance) } else { cases };
    wilson(value, trials)
}

/// Micro- and Macro-F1 from each case's true and predicted labels. The variances come from the delta method.
pub fn f1_estimates(cases: &[(&[usize], &[usize])]) -> Option<[Estimate; 2]> {
    let counts = F1Counts::of(cases.iter().copied());
    let [micro_f1, macro_f1] = counts.scores()?;
    let on_micro = |(_, hit): (usize, f64)| (hit - micro_f1) / counts.overall.all;
    let on_macro = |(label, hit): (usize, f64)| {
        let count = counts.by_label[&label];
        (hit - count.f1()) / count.all / counts.by_label.len() as f64
    };
    let variance = |influence: &dyn Fn((usize, f64)) -> f64| {
        cases.iter().map(|&case| mentions(case).map(influence).sum::<f64>().powi(2)).sum::<f64>()
    };
    Some([
        with_variance(micro_f1, variance(&on_micro), cases.len()),
        with_variance(macro_f1, variance(&on_macro), cases.len()),
    ])
}

/// From each case's score and whether it is positive. The variance is Hanley and McNeil's (1982).
pub fn auc_estimate(cases: &[(f64, bool)]) -> Option<Estimate> {
    let area = auc(cases.iter().copied())?;
    let positives = cases.iter().filter(|(_, is_positive)| *is_positive).count() as f64;
    let negatives = cases.len() as f64 - positives;
    let among_positives = (positives - 1.0) * (area / (2.0 - area) - area * area);
    let among_negatives = (negatives - 1.0) * (2.0 * area * area / (1.0 + area) - area * area);
    let variance = (area * (1.0 - area) + among_positives + among_negatives) / (positives * negatives);
    Some(with_variance(area, variance, cases.len()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::{Purpose, Stream};
    use crate::stats::Share;

    fn estimates(cases: &[[[usize; 1]; 2]]) -> [Estimate; 2] {
        f1_estimates(&cases.iter().map(|[truth, predicted]| (&truth[..], &predicted[..])).collect::<Vec<_>>()).unwrap()
    }

    #[test]
    fn with_one_label_micro_f1_has_the_wilson_interval_of_the_accuracy() {
        for (hits, trials) in [(6, 6), (0, 5), (27, 40)] {
            let cases: Vec<_> =
                (0..trials).map(|case| [[case % 3], [(case + usize::from(case >= hits)) % 3]]).collect();
            let found = estimates(&cases)[0];
            let expected = Share { hits: hits as u64, trials: trials as u64 }.wilson().unwrap();
            assert!((found.low - expected.low).abs() + (found.high - expected.high).abs() < 1e-9, "{found:?}");
        }
    }

    #[test]
    fn the_macro_f1_interval_holds_the_true_value_about_as_often_as_it_claims() {
        let mut stream = Stream::new(0, Purpose::Resampling, [0, 0]);
        let mut draw = |count: usize| {
            let case = |_| {
                let truth = [0, 0, 0, 0, 0, 1, 1, 1, 2, 3][stream.below(10)];
                [[truth], [if stream.unit() < 0.7 { truth } else { stream.below(4) }]]
            };
            estimates(&(0..count).map(case).collect::<Vec<_>>())[1]
        };
        let truth = draw(200_000).value;
        let covered = (0..500).map(|_| draw(200)).filter(|found| found.low <= truth && truth <= found.high).count();
        assert!((460..495).contains(&covered), "{covered}");
    }

    #[test]
    fn the_auc_interval_holds_the_true_value_at_least_as_often_as_it_claims() {
        let mut stream = Stream::new(1, Purpose::Resampling, [0, 0]);
        // Uniform scores that are half their width apart have an AUC of 7/8.
        let mut draw = || {
            let cases: Vec<_> =
                (0..100).map(|case| (stream.unit() + f64::from(case % 2) / 2.0, case % 2 == 1)).collect();
            auc_estimate(&cases).unwrap()
        };
        let found: Vec<Estimate> = (0..500).map(|_| draw()).collect();
        assert!(found.iter().filter(|found| found.low <= 0.875 && 0.875 <= found.high).count() >= 470);
        assert!(found.iter().all(|found| found.high - found.low < 0.22));
    }
}
