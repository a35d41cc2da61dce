//! Trains one agent an epoch at a time, until it stops improving on the validation cases, and keeps its best weights.

use std::time::Instant;

use graphmoot_core::dataset::{Answer, CaseId, Split, Target};
use graphmoot_core::gmagent::{TrainedAgent, Training, TrainingRecord, TriedSize};
use graphmoot_core::random::{Purpose, Stream};
use tch::{Device, Kind, Tensor};

use super::adam::Adam;
use super::agent_training::{AgentTraining, TrainingStep};
use super::autograd::Pass;
use super::early_stopping::EarlyStopping;
use super::features::Features;
use super::fit::Fit;
use super::job::TrainingJob;
use super::kept_epoch::{KeptEpoch, follow_saved_design, take_saved_epoch};
use super::label_threshold::LabelThreshold;
use super::objective::scaled;
use super::recipe::{centring_for, max_epochs_for, optimiser_for};
use super::weights::Weights;
use super::{calibration, self_training};
use crate::device::{device_name, selected_device};
use crate::error::{ModelError, TrainingError};

/// Raise it with any change to what training gives, so that a new run does not reuse older weights.
pub const TRAINING_VERSION: u32 = 4;

pub struct Trainer {
    job: TrainingJob,
    /// The first makes the predictions. Under cross-validation one for each fold follows, or else any refit.
    /// All are trained in step.
    fits: Vec<Fit>,
    /// The weights of all fits.
    pub(super) weights: Weights,
    optimiser: Adam,
    /// The cases that the fits hold out, end to end.
    validation: Vec<(CaseId, Answer)>,
    early_stopping: EarlyStopping,
    pub(super) uses_kernels: bool,
    epoch: usize,
    kept: Option<KeptEpoch>,
    was_reused: bool,
    training_seconds: f64,
}

/// Other jobs draw from libtorch's one generator too, so each job seeds it just before it makes its weights.
pub(super) fn seed_libtorch(job: &TrainingJob) {
    let mut stream = Stream::new(job.seed, Purpose::Training, [0, job.agent.kind as u64 + 2]);
    // The CPU's generator keeps only 32 bits.
    tch::manual_seed(stream.below(1 << 31) as i64);
}

fn make_fits(job: &TrainingJob, features: &[Features], weights: &mut Weights) -> Vec<Fit> {
    let supervision = &job.graph.supervision;
    // Under cross-validation the first fit learns from every label.
    let held_out_by_first: &[_] = if supervision.folds.is_empty() { &supervision.validation } else { &[] };
    let held_out_sets = std::iter::once(held_out_by_first).chain(supervision.folds.iter().map(Vec::as_slice));
    let mut fits = Vec::new();
    for (number, held_out) in held_out_sets.enumerate() {
        fits.push(Fit::validated(job, features, held_out, weights.scope(&format!("fit{number}"))));
    }
    if job.refits {
        fits.push(Fit::refitted(job, features, weights.scope("refit")));
    }
    fits
}

impl Trainer {
    pub fn new(mut job: TrainingJob) -> Result<Self, ModelError> {
        let device = selected_device()?;
        if job.graph.supervision.question.target != Target::OneLabel || job.agent.kind.is_linear() {
            job.self_trains = false;
        }
        job.max_epochs = max_epochs_for(&job);
        follow_saved_design(&mut job)?;
        seed_libtorch(&job);
        let features = job.take_features(device);
        let mut weights = Weights::new(device);
        let fits = make_fits(&job, &features, &mut weights);
        let kept = take_saved_epoch(&mut job, &weights)?;
        let validation: Vec<_> = fits.iter().flat_map(|fit| fit.held_out.clone()).collect();
        let cross_validates = !job.graph.supervision.folds.is_empty();
        Ok(Self {
            optimiser: optimiser_for(&job),
            early_stopping: EarlyStopping::new(validation.len(), cross_validates),
            uses_kernels: device == Device::Cpu,
            was_reused: kept.is_some(),
            epoch: 0,
            training_seconds: 0.0,
            job,
            fits,
            weights,
            validation,
            kept,
        })
    }

    /// One forward pass, backward pass and update, with no validation. Returns the loss of the fit that predicts.
    pub fn train_epoch(&mut self) -> Result<f64, ModelError> {
        if self.job.self_trains && self.epoch > 0 && self.epoch.is_multiple_of(self_training::INTERVAL) {
            for fit in &mut self.fits {
                fit.renew_pseudo_labels(&self.job, self.uses_kernels)?;
            }
        }
        self.epoch += 1;
        let mut losses = Vec::new();
        for (number, fit) in self.fits.iter().enumerate() {
            let loss = fit.backward(&self.job, self.epoch, number, self.uses_kernels)?;
            if !loss.is_finite() {
                return Err(TrainingError::Diverged { agent: self.job.agent, loss, epoch: self.epoch }.into());
            }
            losses.push(loss);
        }
        self.optimiser.step(&mut self.weights.all, self.uses_kernels);
        Ok(losses[0])
    }

    /// An epoch with its validation, or `None` once training is over.
    pub(crate) fn step(&mut self) -> Result<Option<Training>, ModelError> {
        if self.was_reused || self.early_stopping.has_stalled(self.epoch) || self.epoch == self.job.max_epochs {
            return Ok(None);
        }
        let started = Instant::now();
        let loss = self.train_epoch()?;
        let logits = self.validation_logits();
        let threshold = self.label_threshold(logits.as_ref())?;
        let score = self.score(logits.as_ref(), threshold.as_ref().map(|threshold| threshold.scaling))?;
        // With several labels, the likelihood is far less noisy than F1.
        let criterion = threshold.map(|threshold| threshold.likelihood).or(score);
        self.early_stopping.record(self.epoch, criterion);
        if self.early_stopping.is_worth_keeping(criterion) {
            self.kept = Some(KeptEpoch { epoch: self.epoch, snapshot: self.weights.snapshot() });
        }
        self.training_seconds += started.elapsed().as_secs_f64();
        Ok(Some(Training { epoch: self.epoch, max_epochs: self.job.max_epochs, loss, validation_score: score }))
    }

    /// The predictions of the epoch that was kept, and its weights for [`TrainingJob::saved`].
    pub(crate) fn finish(&mut self) -> Result<(TrainedAgent, Vec<u8>), ModelError> {
        let mut kept = self.kept.take().ok_or(TrainingError::NoEpoch)?;
        self.weights.restore(&kept.snapshot)?;
        let centring = centring_for(&self.job);
        if centring > 0.0 && !self.was_reused {
            for fit in &self.fits {
                fit.centre_logits(&self.job, centring, self.uses_kernels)?;
            }
            kept.snapshot = self.weights.snapshot();
        }
        let started = Instant::now();
        let mut logits = self.fits[0].all_logits(&self.job, self.uses_kernels).to(Device::Cpu);
        let inference_seconds = started.elapsed().as_secs_f64();
        let validation_logits = self.validation_logits();
        if let Some(held_out) = &validation_logits {
            // A cross-validated node's prediction is that of the fit which never saw its label.
            let cases: Vec<i64> = self.validation.iter().map(|(case, _)| case.0.into()).collect();
            logits = logits.index_copy(0, &Tensor::from_slice(&cases), held_out);
        }
        if self.job.refits {
            logits = self.with_refitted_rows(&logits);
        }
        let threshold = self.label_threshold(validation_logits.as_ref())?;
        let scaling = match &threshold {
            Some(threshold) => Some(threshold.scaling),
            None => self.frozen_or_link_scaling(validation_logits.as_ref())?,
        };
        logits = scaled(&logits, scaling);
        let design = &self.job.design;
        let record = TrainingRecord {
            best_epoch: kept.epoch,
            validation_score: self.score(validation_logits.as_ref(), scaling)?,
            was_reused: self.was_reused,
            device: device_name().to_owned(),
            training_seconds: self.training_seconds,
            inference_seconds,
            scaling,
            threshold: threshold.map(|threshold| threshold.threshold),
            size: (!design.sizes_tried.is_empty()).then_some(design.size),
            sizes_tried: design.sizes_tried.clone(),
            graphgpt: None,
        };
        let probabilities = self.fits[0].objective.probability_rows(&logits)?;
        let probabilities = probabilities.ok_or(TrainingError::PredictionsNotFinite { agent: self.job.agent })?;
        let attention = self.attention()?;
        let trained = TrainedAgent { agent: self.job.agent.into(), probabilities, attention, record };
        Ok((trained, kept.to_safetensors(&self.weights, &self.job)?))
    }

    pub(super) fn was_reused(&self) -> bool {
        self.was_reused
    }

    pub(super) fn training_seconds(&self) -> f64 {
        self.training_seconds
    }

    /// The best value so far of what early stopping follows.
    pub(super) fn best_criterion(&self) -> Option<f64> {
        self.early_stopping.best_score()
    }

    pub(super) fn epochs_without_improving(&self) -> usize {
        self.early_stopping.epochs_without_improving(self.epoch)
    }

    pub(super) fn record_sizes_tried(&mut self, sizes_tried: Vec<TriedSize>) {
        self.job.design.sizes_tried = sizes_tried;
    }

    /// The refit's logits for the unlabelled nodes, and `logits` for the others.
    fn with_refitted_rows(&self, logits: &Tensor) -> Tensor {
        let splits = &self.job.graph.supervision.question.splits;
        let are_unlabelled: Vec<bool> = splits.iter().map(|split| *split == Split::Unlabelled).collect();
        let refitted = self.fits[self.fits.len() - 1].all_logits(&self.job, self.uses_kernels).to(Device::Cpu);
        refitted.where_self(&Tensor::from_slice(&are_unlabelled).unsqueeze(1), logits)
    }

    /// A row for each of the validation cases. `None` where there are none.
    fn validation_logits(&self) -> Option<Tensor> {
        if self.validation.is_empty() {
            return None;
        }
        let validated = self.fits.iter().filter(|fit| !fit.held_out.is_empty());
        let parts: Vec<Tensor> = validated.map(|fit| fit.held_out_logits(self.uses_kernels)).collect();
        Some(Tensor::cat(&parts, 0).to(Device::Cpu))
    }

    fn score(&self, validation_logits: Option<&Tensor>, scaling: Option<[f64; 2]>) -> Result<Option<f64>, ModelError> {
        let Some(logits) = validation_logits else { return Ok(None) };
        self.fits[0].objective.score(&scaled(logits, scaling), &self.validation)
    }

    fn label_threshold(&self, validation_logits: Option<&Tensor>) -> Result<Option<LabelThreshold>, ModelError> {
        let logits = validation_logits.filter(|_| LabelThreshold::applies_to(&self.job));
        logits.map(|logits| LabelThreshold::fit(logits, &self.validation)).transpose()
    }

    /// The slope and the intercept that a frozen agent keeps, or else those that calibrate a link's logit.
    fn frozen_or_link_scaling(&self, validation_logits: Option<&Tensor>) -> Result<Option<[f64; 2]>, ModelError> {
        if let Some(scaling) = self.job.frozen.as_ref().and_then(|frozen| frozen.scaling) {
            return Ok(Some(scaling));
        }
        if self.job.graph.supervision.question.target != Target::Link {
            return Ok(None);
        }
        let logits = match validation_logits {
            Some(logits) => Vec::<f64>::try_from(logits.to_kind(Kind::Double).view(-1))?,
            None => Vec::new(),
        };
        let are_links = self.validation.iter().map(|(_, truth)| truth.is_link());
        let pairs: Vec<_> = logits.into_iter().zip(are_links).collect();
        let (slope, intercept) = calibration::fit(&pairs);
        Ok(Some([slope, intercept]))
    }

    /// As [`TrainedAgent::attention`] has it.
    fn attention(&self) -> Result<Vec<[f32; 2]>, ModelError> {
        let member = &self.fits[0].members[0];
        let pass = Pass::inference(self.uses_kernels);
        let Some(shares) = member.network.attention(&pass, &member.features, &self.job.graph) else {
            return Ok(Vec::new());
        };
        let by_arc = Vec::<f32>::try_from(shares.round_decimals(4).to(Device::Cpu))?;
        let (by_edge, _) = by_arc.as_chunks();
        Ok(by_edge.to_vec())
    }
}

impl AgentTraining for Trainer {
    fn step(&mut self) -> Result<Option<TrainingStep>, ModelError> {
        Ok(Self::step(self)?.map(TrainingStep::Epoch))
    }

    fn finish(&mut self) -> Result<(TrainedAgent, Vec<u8>), ModelError> {
        Self::finish(self)
    }
}
