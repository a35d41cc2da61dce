//! Trains one agent an epoch at a time, until it stops improving on the validation cases, and keeps its best weights.

use std::time::Instant;

use graphmoot_core::dataset::{Answer, CaseId, Supervision, Target};
use graphmoot_core::gmagent::{GnnKind, TrainedAgent, Training, TrainingRecord};
use graphmoot_core::random::{Purpose, Stream};
use tch::{Device, Kind, Tensor};

use super::autograd::Pass;
use super::fit::{Fit, Member};
use super::weights::Weights;
use super::{TrainingJob, calibration, self_training};
use crate::ModelError;

/// Part of the key of saved weights. Raise it with any change to what training gives.
pub const TRAINING_VERSION: u32 = 1;
/// Epochs without a better validation score.
const PATIENCE: usize = 30;

/// The weights that are kept, and the epoch that they are of.
struct Kept {
    epoch: usize,
    weights: Tensor,
}

pub struct Trainer {
    job: TrainingJob,
    /// The first predicts. Under cross-validation one for each fold follows, and all are trained in step.
    fits: Vec<Fit>,
    /// Those of all fits.
    weights: Weights,
    /// The cases that the fits hold out, end to end.
    validation: Vec<(CaseId, Answer)>,
    pub(super) uses_kernels: bool,
    epoch: usize,
    kept: Option<Kept>,
    best_score: Option<f64>,
    /// The last epoch that was better than all before it.
    improved_at: usize,
    was_reused: bool,
    seconds: f64,
}

/// The learning rate and the weight decay, chosen on validation cases. The more there is to learn from, the less decay.
fn rates(job: &TrainingJob) -> (f32, f32) {
    let supervision = &job.graph.supervision;
    let examples = supervision.train.len().max(supervision.training_links.len());
    let learning_rate = match (job.agent.kind, supervision.question.target) {
        (GnnKind::Hgt | GnnKind::Hinormer | GnnKind::RevGnn, Target::Link) => 0.005,
        (GnnKind::Hgt | GnnKind::Hinormer, _) => 0.0015,
        _ => 0.01,
    };
    // Self-training would learn its own mistakes by heart, so its few labels count as the few that they are.
    let least_examples = if job.self_trains { 40 } else { 1000 };
    (learning_rate, 0.5 / examples.max(least_examples) as f32)
}

impl Trainer {
    pub fn new(mut job: TrainingJob) -> Self {
        let device = crate::device();
        // Other jobs draw from libtorch's one generator too, and its CPU form keeps only 32 bits.
        tch::manual_seed(Stream::new(job.seed, Purpose::Training, [0, job.agent.kind as u64 + 2]).below(1 << 31) as i64);
        job.self_trains &= job.graph.supervision.question.target == Target::OneLabel;
        let features = job.take_features(device);
        let Supervision { validation, folds, .. } = &job.graph.supervision;
        let held_out_by_first: &[_] = if folds.is_empty() { validation } else { &[] };
        let parts = [held_out_by_first].into_iter().chain(folds.iter().map(Vec::as_slice));
        let mut weights = Weights::new(device);
        let fits: Vec<Fit> = parts.map(|held_out| Fit::new(&job, &features, held_out, &mut weights)).collect();
        let saved = job.saved.take().and_then(|bytes| Kept::from_bytes(&bytes));
        let kept = saved.filter(|kept| weights.restore(&kept.weights).is_ok());
        Self {
            validation: fits.iter().flat_map(|fit| fit.held_out.clone()).collect(),
            uses_kernels: device == Device::Cpu,
            was_reused: kept.is_some(),
            epoch: 0,
            best_score: None,
            improved_at: 0,
            seconds: 0.0,
            job,
            fits,
            weights,
            kept,
        }
    }

    /// One forward pass, backward pass and update. Returns the loss of the fit that predicts.
    pub fn learn(&mut self) -> Result<f64, ModelError> {
        if self.job.self_trains && self.epoch > 0 && self.epoch.is_multiple_of(self_training::INTERVAL) {
            self.fits.iter_mut().try_for_each(|fit| fit.renew_pseudo_labels(&self.job, self.uses_kernels))?;
        }
        self.epoch += 1;
        let backward =
            |(number, fit): (u64, &Fit)| fit.backward(&self.job, [self.epoch as u64, number], self.uses_kernels);
        let losses: Vec<f64> = (0..).zip(&self.fits).map(backward).collect::<Result<_, _>>()?;
        if let Some(loss) = losses.iter().find(|loss| !loss.is_finite()) {
            let agent = self.job.agent.title();
            return Err(ModelError::Unusable(format!("{agent}'s loss is {loss} at epoch {}", self.epoch)));
        }
        let (learning_rate, weight_decay) = rates(&self.job);
        self.weights.step(learning_rate, weight_decay, self.uses_kernels);
        Ok(losses[0])
    }

    /// A row for each of the validation cases. `None` where there are none.
    fn validation_logits(&self) -> Option<Tensor> {
        let judged = self.fits.iter().filter(|fit| !fit.held_out.is_empty());
        let parts: Vec<Tensor> = judged.map(|fit| fit.held_out_logits(self.uses_kernels)).collect();
        (!parts.is_empty()).then(|| Tensor::cat(&parts, 0).to(Device::Cpu))
    }

    fn score(&self, validation_logits: Option<&Tensor>) -> Result<Option<f64>, ModelError> {
        validation_logits.map_or(Ok(None), |logits| self.fits[0].objective.score(logits, &self.validation))
    }

    /// The lowest score that is as good as the best. On a few nodes, a difference of one standard error is chance.
    fn acceptable_score(&self) -> Option<f64> {
        let best = self.best_score?;
        let standard_error = (best * (1.0 - best) / self.validation.len() as f64).sqrt();
        Some(if self.job.graph.supervision.folds.is_empty() { best } else { best - standard_error })
    }

    /// An epoch with its validation, or `None` once training is over.
    pub(crate) fn step(&mut self) -> Result<Option<Training>, ModelError> {
        if self.job.frozen.is_some() && !self.was_reused {
            return Err(ModelError::Rejected(format!(
                "{}'s weights do not fit the changed graph",
                self.job.agent.title()
            )));
        }
        let has_stalled = !self.validation.is_empty() && self.epoch >= self.improved_at + PATIENCE;
        if self.was_reused || has_stalled || self.epoch == self.job.max_epochs {
            return Ok(None);
        }
        let started = Instant::now();
        let loss = self.learn()?;
        let score = self.score(self.validation_logits().as_ref())?;
        if score > self.best_score {
            self.best_score = score;
            self.improved_at = self.epoch;
        }
        // A tie goes to the later epoch, so that with few or no validation cases training still counts.
        if score >= self.acceptable_score() {
            self.kept = Some(Kept { epoch: self.epoch, weights: self.weights.snapshot() });
        }
        self.seconds += started.elapsed().as_secs_f64();
        Ok(Some(Training { epoch: self.epoch, max_epochs: self.job.max_epochs, loss, validation_score: score }))
    }

    /// The predictions of the epoch that was kept, and its weights for [`TrainingJob::saved`].
    pub(crate) fn finish(&mut self) -> Result<(TrainedAgent, Vec<u8>), ModelError> {
        let kept = self.kept.take().ok_or_else(|| ModelError::Unusable("no epoch was trained".to_owned()))?;
        self.weights.restore(&kept.weights)?;
        let started = Instant::now();
        let mut logits = self.fits[0].all_logits(&self.job, self.uses_kernels).to(Device::Cpu);
        let inference_seconds = started.elapsed().as_secs_f64();
        let validation_logits = self.validation_logits();
        if let Some(held_out) = &validation_logits {
            // A cross-validated node's prediction is that of the fit which never saw its label.
            let cases: Vec<i64> = self.validation.iter().map(|(case, _)| case.0.into()).collect();
            logits = logits.index_copy(0, &Tensor::from_slice(&cases), held_out);
        }
        let scaling = self.link_scaling(validation_logits.as_ref())?;
        if let Some([slope, intercept]) = scaling {
            logits = logits * slope + intercept;
        }
        let record = TrainingRecord {
            best_epoch: kept.epoch,
            validation_score: self.score(validation_logits.as_ref())?,
            was_reused: self.was_reused,
            device: crate::device_name().to_owned(),
            training_seconds: self.seconds,
            inference_seconds,
            scaling,
        };
        let probabilities = self.probabilities(&logits)?;
        let attention = self.attention()?;
        Ok((TrainedAgent { agent: self.job.agent, probabilities, attention, record }, kept.to_bytes()?))
    }

    /// The slope and the intercept that calibrate a link's logit. `None` where the cases are nodes.
    fn link_scaling(&self, validation_logits: Option<&Tensor>) -> Result<Option<[f64; 2]>, ModelError> {
        let frozen = self.job.frozen.as_ref().and_then(|frozen| frozen.scaling);
        if frozen.is_some() || self.job.graph.supervision.question.target != Target::Link {
            return Ok(frozen);
        }
        let values = validation_logits.map(|logits| Vec::<f64>::try_from(logits.to_kind(Kind::Double).view(-1)));
        let are_links = self.validation.iter().map(|(_, truth)| truth.is_link());
        let pairs: Vec<_> = values.transpose()?.into_iter().flatten().zip(are_links).collect();
        Ok(Some(calibration::fit(&pairs).into()))
    }

    fn probabilities(&self, logits: &Tensor) -> Result<Vec<Vec<f32>>, ModelError> {
        // Five decimals halve what is stored and sent, and are finer than training can resolve.
        let rounded = self.fits[0].objective.probabilities(logits).round_decimals(5);
        let flat = Vec::<f32>::try_from(rounded.reshape([-1]))?;
        if !flat.iter().all(|probability| probability.is_finite()) {
            return Err(ModelError::Unusable(format!("{}'s predictions are not numbers", self.job.agent.title())));
        }
        Ok(flat.chunks(self.job.graph.supervision.question.classes.len()).map(<[f32]>::to_vec).collect())
    }

    /// As [`TrainedAgent::attention`] has it.
    fn attention(&self) -> Result<Vec<[f32; 2]>, ModelError> {
        let Member { network, features, .. } = &self.fits[0].members[0];
        let Some(shares) = network.attention(&Pass::inference(self.uses_kernels), features, &self.job.graph) else {
            return Ok(Vec::new());
        };
        Ok(Vec::<f32>::try_from(shares.round_decimals(4).to(Device::Cpu))?.as_chunks().0.to_vec())
    }
}

impl Kept {
    /// Little-endian floats: the epoch, then the weights.
    fn to_bytes(&self) -> Result<Vec<u8>, ModelError> {
        let weights = Vec::<f32>::try_from(self.weights.to(Device::Cpu))?;
        Ok([self.epoch as f32].into_iter().chain(weights).flat_map(f32::to_le_bytes).collect())
    }

    fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let floats: Vec<f32> = bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect();
        let (epoch, weights) = floats.split_first()?;
        Some(Self { epoch: *epoch as usize, weights: Tensor::from_slice(weights) })
    }
}
