//! Krippendorff's alpha for nominal data, with any number of raters and missing values.

use serde::{Deserialize, Serialize};

use crate::random::{Purpose, Stream};

const RESAMPLES: usize = 1000;
/// Resampling fewer items than this gives intervals that are far too narrow.
const MIN_ITEMS: usize = 10;

/// What one item adds to the coincidence matrices. Each aspect, such as an option of a multiple choice, has its own.
#[derive(Clone, Debug, Default)]
pub struct Coincidences {
    disagreement: f64,
    /// Each an aspect, a value, and how often it was given.
    totals: Vec<(usize, usize, f64)>,
}

impl Coincidences {
    /// `counts` says how many raters gave each value. A lone rating pairs with none, and is left out.
    pub fn add_unit(&mut self, aspect: usize, counts: &[usize]) {
        let raters: usize = counts.iter().sum();
        if raters < 2 {
            return;
        }
        let unlike_pairs = raters.pow(2) - counts.iter().map(|count| count.pow(2)).sum::<usize>();
        self.disagreement += unlike_pairs as f64 / (raters - 1) as f64;
        for (value, &count) in counts.iter().enumerate().filter(|(_, count)| **count > 0) {
            match self.totals.iter_mut().find(|total| (total.0, total.1) == (aspect, value)) {
                Some(total) => total.2 += count as f64,
                None => self.totals.push((aspect, value, count as f64)),
            }
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Alpha {
    /// `None` where it is undefined: no item has two labels, or all labels are the same.
    pub value: Option<f64>,
    /// 95%, from resampling items. `None` with under ten of them.
    pub interval: Option<[f64; 2]>,
    /// Those with two labels or more.
    pub items: usize,
}

impl Alpha {
    /// Over several aspects, observed and expected disagreements are each summed, as with the Hamming distance.
    pub fn of(items: &[Coincidences]) -> Self {
        let items: Vec<&Coincidences> = items.iter().filter(|item| !item.totals.is_empty()).collect();
        let all = || items.iter().flat_map(|item| &item.totals);
        let [aspects, values] =
            [all().map(|it| it.0).max(), all().map(|it| it.1).max()].map(|most| most.unwrap_or(0) + 1);
        let alpha = |drawn: &mut dyn Iterator<Item = &Coincidences>| {
            let mut observed = 0.0;
            let mut totals = vec![0.0; aspects * values];
            for item in drawn {
                observed += item.disagreement;
                item.totals.iter().for_each(|&(aspect, value, count)| totals[aspect * values + value] += count);
            }
            let by_chance = |totals: &[f64]| {
                let sum: f64 = totals.iter().sum();
                (sum * sum - totals.iter().map(|total| total * total).sum::<f64>()) / (sum - 1.0).max(1.0)
            };
            let expected: f64 = totals.chunks(values).map(by_chance).sum();
            (expected > 0.0).then(|| 1.0 - observed / expected)
        };
        let value = alpha(&mut items.iter().copied());
        let interval = value.filter(|_| items.len() >= MIN_ITEMS).and_then(|_| {
            let mut stream = Stream::new(0, Purpose::Resampling, [1, 0]);
            let resample = |_| alpha(&mut (0..items.len()).filter_map(|_| stream.choose(&items)));
            let mut alphas: Vec<f64> = (0..RESAMPLES).filter_map(resample).collect();
            alphas.sort_by(f64::total_cmp);
            Some([*alphas.get(alphas.len() / 40)?, *alphas.iter().rev().nth(alphas.len() / 40)?])
        });
        Self { value, interval, items: items.len() }
    }

    /// "0.74 (0.41 to 0.93)", or "undefined".
    pub fn in_words(self) -> String {
        match (self.value, self.interval) {
            (None, _) => "undefined".to_owned(),
            (Some(value), None) => format!("{value:.2}"),
            (Some(value), Some([low, high])) => format!("{value:.2} ({low:.2} to {high:.2})"),
        }
    }
}
