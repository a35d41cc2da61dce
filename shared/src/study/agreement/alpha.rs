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
    totals: Vec<Total>,
}

/// How often one value was given for one aspect.
#[derive(Clone, Debug)]
struct Total {
    aspect: usize,
    value: usize,
    count: f64,
}

impl Coincidences {
    /// `counts` says how many raters gave each value. A lone rating pairs with none, and is left out.
    pub fn add_unit(&mut self, aspect: usize, counts: &[usize]) {
        let raters: usize = counts.iter().sum();
        if raters < 2 {
            return;
        }
        let like_pairs: usize = counts.iter().map(|count| count.pow(2)).sum();
        let unlike_pairs = raters.pow(2) - like_pairs;
        self.disagreement += unlike_pairs as f64 / (raters - 1) as f64;
        for (value, &count) in counts.iter().enumerate().filter(|(_, count)| **count > 0) {
            match self.totals.iter_mut().find(|total| total.aspect == aspect && total.value == value) {
                Some(total) => total.count += count as f64,
                None => self.totals.push(Total { aspect, value, count: count as f64 }),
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
    /// How far raters agree beyond chance: 1 is perfect agreement, and 0 is chance.
    ///
    /// Over several aspects, observed and expected disagreements are each summed, as with the Hamming distance.
    ///
    /// ```
    /// use graphmoot_core::study::{Alpha, Coincidences};
    ///
    /// // For each item, how many of three raters said "no" and how many "yes".
    /// let items = [[3, 0], [0, 3], [3, 0], [1, 2]].map(|counts| {
    ///     let mut item = Coincidences::default();
    ///     item.add_unit(0, &counts);
    ///     item
    /// });
    /// assert_eq!(Alpha::of(&items).in_words(), "0.69");
    /// ```
    pub fn of(items: &[Coincidences]) -> Self {
        let items: Vec<&Coincidences> = items.iter().filter(|item| !item.totals.is_empty()).collect();
        let shape = Shape::of(&items);
        let value = alpha(items.iter().copied(), shape);
        let has_interval = value.is_some() && items.len() >= MIN_ITEMS;
        let interval = if has_interval { bootstrap_interval(&items, shape) } else { None };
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

/// How many aspects there are, and the most values that one has.
#[derive(Clone, Copy)]
struct Shape {
    aspects: usize,
    values: usize,
}

impl Shape {
    fn of(items: &[&Coincidences]) -> Self {
        let mut shape = Self { aspects: 1, values: 1 };
        for total in items.iter().flat_map(|item| &item.totals) {
            shape.aspects = shape.aspects.max(total.aspect + 1);
            shape.values = shape.values.max(total.value + 1);
        }
        shape
    }
}

fn alpha<'a>(items: impl Iterator<Item = &'a Coincidences>, shape: Shape) -> Option<f64> {
    let mut observed = 0.0;
    let mut counts = vec![0.0; shape.aspects * shape.values];
    for item in items {
        observed += item.disagreement;
        for total in &item.totals {
            counts[total.aspect * shape.values + total.value] += total.count;
        }
    }
    let expected: f64 = counts.chunks(shape.values).map(disagreement_by_chance).sum();
    (expected > 0.0).then(|| 1.0 - observed / expected)
}

fn disagreement_by_chance(counts: &[f64]) -> f64 {
    let ratings: f64 = counts.iter().sum();
    let like_pairs: f64 = counts.iter().map(|count| count * count).sum();
    (ratings * ratings - like_pairs) / (ratings - 1.0).max(1.0)
}

fn bootstrap_interval(items: &[&Coincidences], shape: Shape) -> Option<[f64; 2]> {
    let mut stream = Stream::new(0, Purpose::Resampling, [1, 0]);
    let mut alphas = Vec::new();
    for _ in 0..RESAMPLES {
        let resampled = (0..items.len()).filter_map(|_| stream.choose(items));
        if let Some(alpha) = alpha(resampled, shape) {
            alphas.push(alpha);
        }
    }
    alphas.sort_by(f64::total_cmp);
    // 2.5% at each end.
    let tail = alphas.len() / 40;
    let low = *alphas.get(tail)?;
    let high = alphas[alphas.len() - 1 - tail];
    Some([low, high])
}
