//! How an adapter is trained, and the curve of its loss.

use serde::{Deserialize, Serialize};

use crate::chart::{Curve, Plot, Stroke};
use crate::wording::csv_text;

/// The share of the steps over which the learning rate rises.
const WARM_UP: f64 = 0.05;
/// The curve has at most this many points, each a mean of steps.
const MAX_POINTS: usize = 200;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Recipe {
    pub rank: usize,
    pub alpha: usize,
    pub learning_rate: f64,
    pub epochs: usize,
    pub batch_size: usize,
    /// Longer examples are left out, and never trimmed.
    pub max_tokens: usize,
    pub seed: u64,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct TuningState {
    /// Each step's mean loss over its response tokens, so far.
    pub losses: Vec<f64>,
    pub steps: usize,
    /// How many steps the checkpoint had.
    pub resumed_at: usize,
    /// Examples that were left out for their length.
    pub too_long: usize,
}

impl Default for Recipe {
    fn default() -> Self {
        Self { rank: 8, alpha: 16, learning_rate: 5e-4, epochs: 1, batch_size: 2, max_tokens: 2048, seed: 0 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RecipeError {
    #[error("the {name} must be from 1 to {max}")]
    OutOfRange { name: &'static str, max: usize },
    #[error("the learning rate must be above 0, and at most 1")]
    LearningRate,
}

impl Recipe {
    pub fn check(&self) -> Result<(), RecipeError> {
        let counts = [
            ("rank", self.rank, 256),
            ("alpha", self.alpha, 1024),
            ("epochs", self.epochs, 1000),
            ("batch size", self.batch_size, 4096),
        ];
        for (name, count, max) in counts {
            if !(1..=max).contains(&count) {
                return Err(RecipeError::OutOfRange { name, max });
            }
        }
        if self.learning_rate > 0.0 && self.learning_rate <= 1.0 { Ok(()) } else { Err(RecipeError::LearningRate) }
    }

    /// Linear warm-up, then linear decay towards 0. Steps count from 0.
    pub fn learning_rate_at(&self, step: usize, steps: usize) -> f64 {
        let step = step as f64;
        let steps = steps as f64;
        let warm_up = (WARM_UP * steps).ceil();
        self.learning_rate * f64::min((step + 1.0) / warm_up, (steps - step) / (steps - warm_up + 1.0))
    }
}

pub fn loss_csv(losses: &[f64]) -> String {
    let rows = (1..).zip(losses).map(|(step, loss): (usize, _)| vec![step.to_string(), format!("{loss:.6}")]);
    let header = vec!["step".to_owned(), "loss".to_owned()];
    csv_text(std::iter::once(header).chain(rows))
}

pub fn loss_plot(losses: &[f64]) -> Plot {
    let width = losses.len().div_ceil(MAX_POINTS).max(1);
    let point = |(index, steps): (usize, &[f64])| {
        ((index * width + steps.len()) as f64, steps.iter().sum::<f64>() / steps.len() as f64)
    };
    Plot {
        title: "Loss on the responses".to_owned(),
        axes: ["Step", "Nats per token"].map(str::to_owned),
        is_of_shares: false,
        curves: vec![Curve {
            name: "Training",
            stroke: Stroke::Line,
            points: losses.chunks(width).enumerate().map(point).collect(),
        }],
    }
}
