//! Micro- and Macro-F1 for single-label predictions.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Scores {
    pub micro_f1: f64,
    pub macro_f1: f64,
}

impl Scores {
    /// From pairs of true and predicted label. As in scikit-learn, the macro mean is over labels seen on either side.
    pub fn of<'a>(pairs: impl IntoIterator<Item = (&'a str, &'a str)>) -> Option<Self> {
        // For each label: twice its hits, and how often it was true or predicted.
        let mut labels: BTreeMap<&str, (f64, f64)> = BTreeMap::new();
        for (truth, predicted) in pairs {
            for label in [truth, predicted] {
                let (double_hits, mentions) = labels.entry(label).or_default();
                *double_hits += f64::from(truth == predicted);
                *mentions += 1.0;
            }
        }
        let (double_hits, mentions) = labels.values().fold((0.0, 0.0), |sum, label| (sum.0 + label.0, sum.1 + label.1));
        let macro_f1 =
            labels.values().map(|(double_hits, mentions)| double_hits / mentions).sum::<f64>() / labels.len() as f64;
        (mentions > 0.0).then_some(Self { micro_f1: double_hits / mentions, macro_f1 })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_scores_of_a_worked_example() {
        // Label 0 has precision 2/3 and recall 1, so F1 0.8; labels 1 and 2 are never right.
        let scores =
            Scores::of(["0", "1", "2", "0", "1", "2"].into_iter().zip(["0", "2", "1", "0", "0", "1"])).unwrap();
        assert!((scores.micro_f1 - 1.0 / 3.0).abs() < 1e-12 && (scores.macro_f1 - 0.8 / 3.0).abs() < 1e-12);
        assert_eq!(Scores::of([]), None);
    }
}
