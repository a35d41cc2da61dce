//! How many of an analysis's predicted labels are right, for a user who does not know the true ones.

use serde::{Deserialize, Serialize};

use super::final_labels::UserLabels;
use crate::dataset::{AnswerKey, CaseId, Dataset};
use crate::gmagent::settings::Settings;
use crate::gmagent::state::AnalysisState;
use crate::stats::{Estimate, Share, wilson};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Accuracy {
    /// The mean confidence of the predicted labels. `None` with too few known labels, or without a calibration.
    pub estimated: Option<Estimate>,
    /// How many known labels the confidence was calibrated on.
    pub known_labels: usize,
    /// On the test nodes, if there are any.
    pub tested: Share,
}

impl Accuracy {
    /// With fewer known labels, the interval would span half of the scale.
    pub const MIN_KNOWN_LABELS: usize = 20;

    /// The share of known labels that the models get right would be too low, since a user labels the hard nodes. So
    /// those labels only say how often a prediction of each confidence is right, and the mean is over the other nodes.
    pub fn of(state: &AnalysisState, dataset: &Dataset, settings: &Settings) -> Self {
        let question = &state.question;
        let user_labels = UserLabels::of(question, settings);
        let is_predicted = |case: &CaseId| user_labels.label(question, dataset, *case).is_none();
        let predicted = question.open_cases().filter(is_predicted);
        // No known label vouches for the confidence of an unchecked panel.
        let is_unchecked = |case: CaseId| state.is_model_labelled(case) && state.checked_vote(case).is_none();
        let opinion =
            |case| if is_unchecked(case) { state.calibrated_vote(case) } else { state.prediction(case).opinion };
        let confidences: Vec<f64> = predicted.map(|case| opinion(case).confidence).collect();
        let known_labels = question.cases().filter(|&case| question.is_for_validation(case)).count();
        let can_estimate =
            state.gnns.calibration.is_some() && known_labels >= Self::MIN_KNOWN_LABELS && !confidences.is_empty();
        let mean = || confidences.iter().sum::<f64>() / confidences.len() as f64;
        let corrected = question.corrected.iter().filter(|node| question.is_for_validation(node.case)).count();
        let estimated = can_estimate.then(|| interval_around(mean(), confidences.len(), known_labels, corrected));
        let mut tested = Share::default();
        for (&case, truth) in &AnswerKey::of(dataset, question).answers {
            tested.record(state.prediction(case).opinion.answer == *truth);
        }
        Self { estimated, known_labels, tested }
    }
}

/// Even at the same confidence, the nodes that a user corrects are harder than others. They can show that the accuracy
/// is not lower than the estimate, but not that it is no higher, so the interval's high end leaves them out.
fn interval_around(mean: f64, predictions: usize, known_labels: usize, corrected: usize) -> Estimate {
    // Chance acts on the labels that calibrate, and again on the predictions.
    let trials = |labels: usize| 1.0 / (1.0 / labels.max(1) as f64 + 1.0 / predictions as f64);
    let high = wilson(mean, trials(known_labels.saturating_sub(corrected))).high;
    Estimate { high, ..wilson(mean, trials(known_labels)) }
}
