//! Keeps each class as common as an earlier vote found it, after the agents have learnt from a lopsided set of labels.

use super::outputs::GnnOutputs;
use crate::dataset::{CaseId, Question, Target};

const MAX_SAMPLED_CASES: usize = 2000;
const ROUNDS: usize = 10;

impl GnnOutputs {
    /// Shifts the classes' log-odds until their mean probabilities on the open cases are those of `earlier`.
    pub(in crate::gmagent) fn match_class_shares(&mut self, earlier: &Self, question: &Question) {
        if self.target != Target::OneLabel {
            return;
        }
        let stride = question.open_cases().count().div_ceil(MAX_SAMPLED_CASES).max(1);
        let sample: Vec<CaseId> = question.open_cases().step_by(stride).collect();
        let wanted = earlier.summed_probabilities(&sample, question.classes.len());
        for _ in 0..ROUNDS {
            let found = self.summed_probabilities(&sample, wanted.len());
            let weights = self.calibration.as_mut().and_then(|calibration| calibration.vote_weights.as_mut());
            let Some(weights) = weights else { return };
            weights.class_shifts.resize(wanted.len(), 0.0);
            for (class, shift) in weights.class_shifts.iter_mut().enumerate() {
                *shift += (wanted[class] / found[class]).ln();
            }
        }
    }

    /// By class. No sum is 0.
    fn summed_probabilities(&self, cases: &[CaseId], class_count: usize) -> Vec<f64> {
        let mut sums = vec![f64::EPSILON; class_count];
        for &case in cases {
            for (sum, probability) in sums.iter_mut().zip(self.vote_probabilities(case)) {
                *sum += probability;
            }
        }
        sums
    }
}
