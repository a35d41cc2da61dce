//! 95% intervals for accuracies.

use serde::{Deserialize, Serialize};

use crate::random::{Purpose, Stream};

const Z_95: f64 = 1.959_963_984_540_054;
const RESAMPLES: usize = 1000;
/// Resampling fewer clusters than this gives intervals that are far too narrow.
const MIN_CLUSTERS: usize = 10;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Estimate {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

impl Estimate {
    /// "12.0% (9.1 to 15.6)".
    pub fn in_percent(self) -> String {
        format!("{:.1}% ({:.1} to {:.1})", 100.0 * self.value, 100.0 * self.low, 100.0 * self.high)
    }

    /// A difference of shares: "+2.0 (-1.1 to +5.2)".
    pub fn in_points(self) -> String {
        format!("{:+.1} ({:+.1} to {:+.1})", 100.0 * self.value, 100.0 * self.low, 100.0 * self.high)
    }

    /// A paired difference, for a sentence: "+2.0 points (paired 95% interval: -1.1 to +5.2)".
    pub fn in_words(self) -> String {
        let [value, low, high] = [self.value, self.low, self.high].map(|share| 100.0 * share);
        format!("{value:+.1} points (paired 95% interval: {low:+.1} to {high:+.1})")
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Share {
    pub hits: u64,
    pub trials: u64,
}

impl Share {
    pub fn record(&mut self, is_hit: bool) {
        self.hits += u64::from(is_hit);
        self.trials += 1;
    }

    pub fn value(self) -> Option<f64> {
        (self.trials > 0).then(|| self.hits as f64 / self.trials as f64)
    }

    /// The Wilson score interval, for independent trials.
    pub fn wilson(self) -> Option<Estimate> {
        Some(wilson(self.value()?, self.trials as f64))
    }
}

impl std::iter::Sum for Share {
    fn sum<I: Iterator<Item = Self>>(shares: I) -> Self {
        shares
            .fold(Self::default(), |sum, share| Self { hits: sum.hits + share.hits, trials: sum.trials + share.trials })
    }
}

pub(crate) fn wilson(value: f64, trials: f64) -> Estimate {
    let shrinkage = Z_95 * Z_95 / trials;
    let centre = (value + shrinkage / 2.0) / (1.0 + shrinkage);
    let half_width = Z_95 * (value * (1.0 - value) / trials + shrinkage / (4.0 * trials)).sqrt() / (1.0 + shrinkage);
    Estimate { value, low: (centre - half_width).clamp(0.0, value), high: (centre + half_width).clamp(value, 1.0) }
}

/// How far one system is ahead of another on the same trials, from those that only it and only the other got right.
/// The interval is Bonett and Price's (2012), which holds with few of either.
pub fn paired_difference(wins: usize, losses: usize, trials: usize) -> Option<Estimate> {
    let count = trials as f64 + 2.0;
    let won = (wins as f64 + 1.0) / count;
    let lost = (losses as f64 + 1.0) / count;
    let half_width = Z_95 * ((won + lost - (won - lost).powi(2)) / count).sqrt();
    (trials > 0).then(|| Estimate {
        value: (wins as f64 - losses as f64) / trials as f64,
        low: (won - lost - half_width).max(-1.0),
        high: (won - lost + half_width).min(1.0),
    })
}

/// A share of trials that come in clusters, such as the questions about one graph.
///
/// With one trial a cluster this is Wilson's interval. Otherwise whole clusters are resampled, and the interval is
/// never narrower than Wilson's. Where the clusters are few or do not vary, resampling would claim too much, so each
/// counts as one trial.
pub fn clustered_share(clusters: &[Share]) -> Option<Estimate> {
    let total: Share = clusters.iter().copied().sum();
    let independent = total.wilson()?;
    if clusters.iter().all(|cluster| cluster.trials <= 1) {
        return Some(independent);
    }
    let ratios: Vec<_> = clusters.iter().map(|cluster| (cluster.hits as f64, cluster.trials as f64)).collect();
    let resampled = resample(&ratios);
    Some(if resampled.low < resampled.high && clusters.len() >= MIN_CLUSTERS {
        Estimate { low: resampled.low.min(independent.low), high: resampled.high.max(independent.high), ..independent }
    } else {
        wilson(independent.value, clusters.len() as f64)
    })
}

/// How far the first of two systems is ahead on the same trials; each cluster holds both their shares.
pub fn clustered_difference(clusters: &[[Share; 2]]) -> Option<Estimate> {
    let leads: Vec<(f64, f64)> =
        clusters.iter().map(|[a, b]| (a.hits as f64 - b.hits as f64, a.trials as f64)).collect();
    if leads.iter().all(|(_, trials)| *trials == 0.0) {
        return None;
    }
    let resampled = resample(&leads);
    // With few clusters or no variation, this share of unseen clusters could still differ.
    let widening = if resampled.low < resampled.high && leads.len() >= MIN_CLUSTERS {
        0.0
    } else {
        wilson(0.0, leads.len() as f64).high
    };
    Some(Estimate {
        low: (resampled.low - widening).max(-1.0),
        high: (resampled.high + widening).min(1.0),
        ..resampled
    })
}

/// The percentile bootstrap of a ratio of sums, from each cluster's numerator and denominator.
fn resample(clusters: &[(f64, f64)]) -> Estimate {
    let ratio = |drawn: &mut dyn Iterator<Item = (f64, f64)>| {
        let (numerator, denominator) = drawn.fold((0.0, 0.0), |sum, cluster| (sum.0 + cluster.0, sum.1 + cluster.1));
        numerator / denominator.max(1.0)
    };
    let mut stream = Stream::new(0, Purpose::Resampling, [0, 0]);
    let mut ratios: Vec<f64> =
        (0..RESAMPLES).map(|_| ratio(&mut (0..clusters.len()).filter_map(|_| stream.choose(clusters)))).collect();
    ratios.sort_by(f64::total_cmp);
    Estimate {
        value: ratio(&mut clusters.iter().copied()),
        low: ratios[RESAMPLES / 40],
        high: ratios[RESAMPLES - 1 - RESAMPLES / 40],
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wilson_intervals_have_their_textbook_values() {
        for (hits, trials, low, high) in [(81, 263, 0.2553, 0.3662), (0, 20, 0.0, 0.1611), (1, 29, 0.0061, 0.1718)] {
            let found = Share { hits, trials }.wilson().unwrap();
            assert!((found.low - low).abs() < 1e-4, "{found:?}");
            assert!((found.high - high).abs() < 1e-4, "{found:?}");
        }
    }

    #[test]
    fn the_paired_interval_holds_the_true_difference_as_often_as_it_claims() {
        let mut stream = Stream::new(1, Purpose::Resampling, [0, 0]);
        let mut covers = |_: &usize| {
            let draws: Vec<f64> = (0..500).map(|_| stream.unit()).collect();
            let [wins, losses] =
                [0.0..0.04, 0.04..0.06].map(|range| draws.iter().filter(|draw| range.contains(*draw)).count());
            paired_difference(wins, losses, 500).is_some_and(|found| found.low <= 0.02 && 0.02 <= found.high)
        };
        assert!((1880..1940).contains(&(0..2000).filter(&mut covers).count()));
    }

    #[test]
    fn trials_that_move_together_widen_the_interval() {
        let clusters: Vec<Share> = (0..20).map(|graph| Share { hits: 50 * (graph % 2), trials: 50 }).collect();
        let found = clustered_share(&clusters).unwrap();
        assert_eq!(found.value, 0.5, "{found:?}");
        assert!(found.low < 0.35, "{found:?}");
        assert!(found.high > 0.65, "{found:?}");
        assert!(clustered_share(&[Share { hits: 0, trials: 100 }; 4]).unwrap().high > 0.4);
        assert!(clustered_share(&[4, 6].map(|hits| Share { hits, trials: 10 })).unwrap().low < 0.1);
    }

    #[test]
    fn pairing_finds_a_small_steady_lead() {
        let pair = |graph: u64| [graph + 1 + graph % 2, graph].map(|hits| Share { hits, trials: 40 });
        let found = clustered_difference(&(0..30).map(pair).collect::<Vec<_>>()).unwrap();
        assert!(found.low > 0.025, "{found:?}");
        assert!(found.high < 0.05, "{found:?}");
    }
}
