//! Scores of predictions, as scikit-learn defines them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[derive(strum::Display, strum::IntoStaticStr, strum::VariantArray)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Metric {
    MicroF1,
    MacroF1,
    Auc,
    Accuracy,
}

impl Metric {
    pub fn title(self) -> &'static str {
        match self {
            Self::MicroF1 => "Micro-F1",
            Self::MacroF1 => "Macro-F1",
            Self::Auc => "AUC",
            Self::Accuracy => "Accuracy",
        }
    }
}

/// A case's true labels, then its predicted ones, each with 1 if it is in both lists and otherwise 0. A true positive
/// thus counts twice, as it does in F1.
pub(super) fn mentions<'a>((truth, predicted): (&'a [usize], &'a [usize])) -> impl Iterator<Item = (usize, f64)> + 'a {
    let is_hit = move |label: &usize| truth.contains(label) && predicted.contains(label);
    truth.iter().chain(predicted).map(move |label| (*label, f64::from(is_hit(label))))
}

#[derive(Clone, Copy, Default)]
pub(super) struct MentionCount {
    hits: f64,
    pub all: f64,
}

impl MentionCount {
    fn add(&mut self, hit: f64) {
        self.hits += hit;
        self.all += 1.0;
    }

    /// F1 is the share of the mentions that are hits.
    pub fn f1(self) -> f64 {
        self.hits / self.all
    }
}

#[derive(Default)]
pub(super) struct F1Counts {
    pub overall: MentionCount,
    pub by_label: BTreeMap<usize, MentionCount>,
}

impl F1Counts {
    pub fn of<'a>(cases: impl IntoIterator<Item = (&'a [usize], &'a [usize])>) -> Self {
        let mut counts = Self::default();
        for (label, hit) in cases.into_iter().flat_map(mentions) {
            counts.overall.add(hit);
            counts.by_label.entry(label).or_default().add(hit);
        }
        counts
    }

    pub fn scores(&self) -> Option<[f64; 2]> {
        let summed_f1: f64 = self.by_label.values().map(|count| count.f1()).sum();
        (!self.by_label.is_empty()).then(|| [self.overall.f1(), summed_f1 / self.by_label.len() as f64])
    }
}

/// Micro- and Macro-F1 from each case's true and predicted labels. The macro mean is over labels seen on either side.
pub fn f1_scores<'a>(cases: impl IntoIterator<Item = (&'a [usize], &'a [usize])>) -> Option<[f64; 2]> {
    F1Counts::of(cases).scores()
}

/// Sorts by value, and gives each item twice its rank, which is whole even where ties share the mean of theirs.
pub(super) fn doubled_ranks<T: Copy>(mut items: Vec<(f64, T)>) -> Vec<(usize, T)> {
    items.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut ranked = Vec::with_capacity(items.len());
    for tied in items.chunk_by(|a, b| a.0 == b.0) {
        let doubled_rank = 2 * ranked.len() + tied.len() + 1;
        ranked.extend(tied.iter().map(|&(_, item)| (doubled_rank, item)));
    }
    ranked
}

/// The chance that a positive case outscores a negative one, a tie counting half. It needs a case of each kind.
pub fn auc(cases: impl IntoIterator<Item = (f64, bool)>) -> Option<f64> {
    let ranked = doubled_ranks(cases.into_iter().collect());
    let ranks_of_positives = ranked.iter().filter(|(_, is_positive)| *is_positive).map(|(rank, _)| *rank as f64 / 2.0);
    let positives = ranks_of_positives.clone().count() as f64;
    let pairs = positives * (ranked.len() as f64 - positives);
    (pairs > 0.0).then(|| (ranks_of_positives.sum::<f64>() - positives * (positives + 1.0) / 2.0) / pairs)
}

/// The mean and the sample standard deviation, which needs two or more values.
pub fn mean_and_deviation(values: &[f64]) -> (f64, Option<f64>) {
    let mean = values.iter().sum::<f64>() / values.len() as f64;
    let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
    (mean, (values.len() > 1).then(|| (squares / (values.len() - 1) as f64).sqrt()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_close(found: [f64; 2], expected: [f64; 2]) {
        assert!((found[0] - expected[0]).abs() + (found[1] - expected[1]).abs() < 1e-12, "{found:?}");
    }

    #[test]
    fn the_f1_of_worked_examples() {
        // Label 0 has precision 2/3 and recall 1, so F1 0.8; labels 1 and 2 are never right.
        let single = [0, 1, 2, 0, 1, 2].chunks(1).zip([0, 2, 1, 0, 0, 1].chunks(1));
        assert_close(f1_scores(single).unwrap(), [1.0 / 3.0, 0.8 / 3.0]);
        // Four hits and one false label; the labels' F1 are 2/3, 1 and 1.
        let several: [(&[usize], &[usize]); 3] = [(&[0, 1], &[0, 1]), (&[1, 2], &[0, 1, 2]), (&[], &[])];
        assert_close(f1_scores(several).unwrap(), [8.0 / 9.0, 8.0 / 9.0]);
        assert_eq!(f1_scores([]), None);
    }

    #[test]
    fn auc_counts_a_tie_as_half() {
        assert_eq!(auc([(0.1, false), (0.4, false), (0.35, true), (0.8, true)]), Some(0.75));
        assert_eq!(auc([(0.5, false), (0.5, true), (0.9, true)]), Some(0.75));
        assert_eq!(auc([(0.5, true)]), None);
    }
}
