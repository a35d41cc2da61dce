//! Where a node may have several labels, the probability from which a label is given.
//!
//! For calibrated probabilities, F1 is highest at a threshold of half that highest F1 (Lipton et al., 2014). So the
//! logits are calibrated on the validation nodes, and then shifted to put that threshold at one half.

use graphmoot_core::dataset::{Answer, CaseId, Target};
use graphmoot_core::gmagent::GnnKind;
use tch::{Kind, Tensor};

use super::calibration;
use super::job::TrainingJob;
use crate::error::ModelError;

const MIN_VALIDATION_NODES: usize = 100;
/// More nodes than make up this many logits would slow each epoch, and hardly change two numbers.
const MAX_LOGITS: usize = 20_000;
/// Below this, a weak agent would give most labels to every node.
const MIN_THRESHOLD: f64 = 0.25;
/// The threshold and its F1 depend on each other, and settle within this many rounds.
const ROUNDS: usize = 3;

pub(super) struct LabelThreshold {
    pub threshold: f64,
    /// The slope and the intercept that calibrate a logit and shift it.
    pub scaling: [f64; 2],
    /// The geometric mean of the calibrated probabilities of the truth about each label.
    pub likelihood: f64,
}

impl LabelThreshold {
    /// Label propagation is left out, since a shift would give it an opinion where no label arrives.
    pub fn applies_to(job: &TrainingJob) -> bool {
        let supervision = &job.graph.supervision;
        let can_fit = supervision.folds.is_empty() && supervision.validation.len() >= MIN_VALIDATION_NODES;
        let is_trained = job.frozen.is_none() && job.agent.kind != GnnKind::Lp;
        supervision.question.target == Target::SeveralLabels && can_fit && is_trained
    }

    /// `logits` has a row for each of the `validation` nodes.
    pub fn fit(logits: &Tensor, validation: &[(CaseId, Answer)]) -> Result<Self, ModelError> {
        let rows = Vec::<Vec<f64>>::try_from(logits.to_kind(Kind::Double).contiguous())?;
        let stride = logits.numel().div_ceil(MAX_LOGITS).max(1);
        let mut pairs = Vec::new();
        for (row, (_, truth)) in rows.iter().zip(validation).step_by(stride) {
            pairs.extend(row.iter().enumerate().map(|(label, &logit)| (logit, truth.has(label))));
        }
        Ok(Self::of_pairs(&pairs))
    }

    /// Each pair is a label's logit, and whether the node has that label.
    fn of_pairs(pairs: &[(f64, bool)]) -> Self {
        let (slope, intercept) = calibration::fit(pairs);
        let calibrate = |&(logit, is_true): &(f64, bool)| (1.0 / (1.0 + f64::exp(-slope * logit - intercept)), is_true);
        let calibrated: Vec<(f64, bool)> = pairs.iter().map(calibrate).collect();
        let mut threshold = 0.5;
        for _ in 0..ROUNDS {
            threshold = (f1_at(threshold, &calibrated) / 2.0).max(MIN_THRESHOLD);
        }
        let shift = (1.0 / threshold - 1.0).ln();
        Self { threshold, scaling: [slope, intercept + shift], likelihood: likelihood(&calibrated) }
    }
}

fn f1_at(threshold: f64, calibrated: &[(f64, bool)]) -> f64 {
    let given = || calibrated.iter().filter(|(probability, _)| *probability > threshold);
    let hits = given().filter(|(_, is_true)| *is_true).count();
    let true_labels = calibrated.iter().filter(|(_, is_true)| *is_true).count();
    2.0 * hits as f64 / (given().count() + true_labels).max(1) as f64
}

fn likelihood(calibrated: &[(f64, bool)]) -> f64 {
    let of_truth = |&(probability, is_true): &(f64, bool)| if is_true { probability } else { 1.0 - probability };
    let log_sum: f64 = calibrated.iter().map(of_truth).map(|probability| probability.max(f64::EPSILON).ln()).sum();
    (log_sum / calibrated.len().max(1) as f64).exp()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A thousand labels at each probability, with logits that are three times too large.
    fn overconfident(percents: &[usize]) -> Vec<(f64, bool)> {
        let logit = |percent: usize| 3.0 * (percent as f64 / (100 - percent) as f64).ln();
        percents.iter().flat_map(|&percent| (0..1000).map(move |draw| (logit(percent), draw % 100 < percent))).collect()
    }

    #[test]
    fn a_label_is_given_below_one_half_where_that_raises_f1() {
        let pairs = overconfident(&[10, 40, 80]);
        let LabelThreshold { threshold, scaling: [slope, intercept], .. } = LabelThreshold::of_pairs(&pairs);
        // Giving the last two groups has an F1 of 2 × 1,200 / (2,000 + 1,300).
        assert!((threshold - 1200.0 / 3300.0).abs() < 1e-6, "{threshold}");
        assert!((slope - 1.0 / 3.0).abs() < 1e-2, "{slope}");
        let is_given = [0, 1000, 2000].map(|position| slope * pairs[position].0 + intercept > 0.0);
        assert_eq!(is_given, [false, true, true]);
    }

    #[test]
    fn a_sure_agent_keeps_one_half_and_a_weak_one_stops_at_the_floor() {
        assert!(LabelThreshold::of_pairs(&overconfident(&[1, 99])).threshold > 0.49);
        assert!((LabelThreshold::of_pairs(&overconfident(&[5, 10])).threshold - MIN_THRESHOLD).abs() < 1e-9);
    }
}
