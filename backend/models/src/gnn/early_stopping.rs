//! Decides from the validation scores which epoch to keep, and when to stop.

/// Epochs without a better validation score.
const PATIENCE: usize = 30;

pub(super) struct EarlyStopping {
    validation_cases: usize,
    cross_validates: bool,
    best_score: Option<f64>,
    /// The last epoch that was better than all before it.
    improved_at: usize,
}

impl EarlyStopping {
    pub fn new(validation_cases: usize, cross_validates: bool) -> Self {
        Self { validation_cases, cross_validates, best_score: None, improved_at: 0 }
    }

    pub fn record(&mut self, epoch: usize, score: Option<f64>) {
        if score > self.best_score {
            self.best_score = score;
            self.improved_at = epoch;
        }
    }

    /// A tie goes to the later epoch, so that training still counts with few or no validation cases.
    pub fn is_worth_keeping(&self, score: Option<f64>) -> bool {
        let Some(best) = self.best_score else { return true };
        let Some(score) = score else { return false };
        if !self.cross_validates {
            return score >= best;
        }
        // Cross-validation is used on few nodes, where a difference of one standard error is chance.
        let standard_error = (best * (1.0 - best) / self.validation_cases as f64).sqrt();
        score >= best - standard_error
    }

    pub fn best_score(&self) -> Option<f64> {
        self.best_score
    }

    pub fn epochs_without_improving(&self, epoch: usize) -> usize {
        epoch - self.improved_at
    }

    pub fn has_stalled(&self, epoch: usize) -> bool {
        self.validation_cases > 0 && self.epochs_without_improving(epoch) >= PATIENCE
    }
}
