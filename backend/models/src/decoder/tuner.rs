//! Trains a LoRA adapter on examples, with the loss on their responses alone.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use graphmoot_core::random::{Purpose, Stream};
use graphmoot_core::tuning::{Example, Recipe, TuningState};
use tch::{Device, Kind, Reduction, Tensor};

use super::adapter::{Adapter, layout};
use super::llama::Llama;
use super::projection::Precision;
use super::vocabulary::Vocabulary;
use crate::checkpoint::{Checkpoint, read_tensors, write_tensors};
use crate::engine::guarded;
use crate::{ModelError, ModelFiles};

const CHECKPOINT: &str = "checkpoint.safetensors";
const CHECKPOINT_INTERVAL: Duration = Duration::from_secs(60);
const BETAS: [f64; 2] = [0.9, 0.999];
const MAX_GRADIENT_NORM: f64 = 1.0;

pub struct TuningJob {
    pub files: ModelFiles,
    /// What the adapter will name as its base model.
    pub base: String,
    pub examples: Vec<Example>,
    pub recipe: Recipe,
    /// Gets the adapter and its checkpoint. One that is there already must be of the same job, and is resumed.
    pub folder: PathBuf,
}

/// A prompt, its response and the token that ends a reply.
pub(super) struct Text {
    pub tokens: Vec<u32>,
    pub response_length: usize,
}

pub(super) struct Tuner {
    model: Llama,
    kind: Kind,
    recipe: Recipe,
    texts: Vec<Text>,
    /// All of the adapter's weights end to end, in full precision whatever the model's.
    pub weights: Tensor,
    moments: [Tensor; 2],
    pub state: TuningState,
}

/// `goes_on` is told the state before each example. Where it says no, the steps that are whole are saved.
pub fn tune(job: TuningJob, mut goes_on: impl FnMut(&TuningState) -> bool) -> Result<TuningState, ModelError> {
    guarded(|| {
        if job.files.adapter.is_some() {
            return Err(ModelError::Unusable(format!("{} is an adapter: tune its base model", job.base)));
        }
        let device = crate::device();
        let checkpoint = job.folder.join(CHECKPOINT);
        let precision = Precision::for_tuning(device);
        let model = Llama::load(&job.files, device, precision)?;
        let vocabulary = Vocabulary::load(&job.files.folder, &model.config)?;
        let texts = job.examples.iter().map(|example| vocabulary.taught(example)).collect::<Result<_, _>>()?;
        let mut tuner = Tuner::new(model, (precision.kind(), device), texts, job.recipe)?;
        if checkpoint.exists() {
            tuner.restore(checkpoint.clone())?;
        }
        let mut saved = Instant::now();
        loop {
            let has_stepped = tuner.state.losses.len() < tuner.state.steps && tuner.step(&mut goes_on)?;
            if !has_stepped || saved.elapsed() > CHECKPOINT_INTERVAL {
                tuner.save(&checkpoint)?;
                tuner.adapter().write(&job.folder, &tuner.model.config, &job.base, &tuner.recipe)?;
                saved = Instant::now();
            }
            if !has_stepped {
                return Ok(tuner.state);
            }
        }
    })
}

impl Tuner {
    pub fn new(
        model: Llama,
        (kind, device): (Kind, Device),
        mut texts: Vec<Text>,
        recipe: Recipe,
    ) -> Result<Self, ModelError> {
        let count = texts.len();
        let longest = recipe.max_tokens.min(model.config.max_position_embeddings);
        texts.retain(|text| text.tokens.len() <= longest);
        if texts.is_empty() {
            return Err(ModelError::Unusable(format!("every example is longer than {longest} tokens")));
        }
        let mut stream = Stream::new(recipe.seed, Purpose::Tuning, [0, 0]);
        let mut initial = Vec::new();
        // As PEFT starts them, so that the adapter changes nothing at first.
        for [(_, [rank, inputs]), (_, [outputs, _])] in layout(&model.config, recipe.rank as i64) {
            initial.extend((0..rank * inputs).map(|_| ((2.0 * stream.unit() - 1.0) / (inputs as f64).sqrt()) as f32));
            initial.extend((0..rank * outputs).map(|_| 0.0));
        }
        let weights = Tensor::from_slice(&initial).to(device);
        let steps = recipe.epochs * texts.len().div_ceil(recipe.batch_size);
        Ok(Self {
            state: TuningState { steps, too_long: count - texts.len(), ..TuningState::default() },
            moments: [(); 2].map(|()| weights.zeros_like()),
            weights,
            model,
            kind,
            recipe,
            texts,
        })
    }

    pub fn adapter(&self) -> Adapter {
        let shapes = layout(&self.model.config, self.recipe.rank as i64).into_flattened();
        let parts = self
            .weights
            .split_with_sizes(shapes.iter().map(|(_, [rows, columns])| rows * columns).collect::<Vec<_>>(), 0);
        let tensors = shapes.into_iter().zip(parts).map(|((name, shape), part)| (name, part.view(shape))).collect();
        Adapter { scale: self.recipe.alpha as f64 / self.recipe.rank as f64, tensors }
    }

    /// The summed loss on one text's response, and its gradient.
    pub fn differentiate(&mut self, text: usize) -> (f64, Tensor) {
        self.weights = self.weights.detach().set_requires_grad(true);
        self.model.updates = self.adapter().updates(&self.model.config, self.kind);
        let Text { tokens, response_length } = &self.texts[text];
        let response: Vec<i64> = tokens[tokens.len() - response_length..].iter().copied().map(i64::from).collect();
        let logits = self.model.forward_whole(&tokens[..tokens.len() - 1], *response_length);
        let loss = logits.cross_entropy_loss::<Tensor>(
            &Tensor::from_slice(&response).to(logits.device()),
            None,
            Reduction::Sum,
            -1,
            0.0,
        );
        let gradient = Tensor::run_backward(&[&loss], &[&self.weights], false, false).remove(0);
        self.weights = self.weights.detach();
        (loss.double_value(&[]), gradient)
    }

    /// Returns whether it took the step. Its batch depends on its number alone, so resuming changes nothing.
    pub fn step(&mut self, goes_on: &mut impl FnMut(&TuningState) -> bool) -> Result<bool, ModelError> {
        let done = self.state.losses.len();
        let steps_an_epoch = self.texts.len().div_ceil(self.recipe.batch_size);
        let mut order: Vec<usize> = (0..self.texts.len()).collect();
        Stream::new(self.recipe.seed, Purpose::Tuning, [1, (done / steps_an_epoch) as u64]).shuffle(&mut order);
        let mut loss = 0.0;
        let mut gradient = self.weights.zeros_like();
        let mut tokens = 0.0;
        for &text in order.iter().skip(done % steps_an_epoch * self.recipe.batch_size).take(self.recipe.batch_size) {
            if !goes_on(&self.state) {
                return Ok(false);
            }
            let (own_loss, own_gradient) = self.differentiate(text);
            (loss, tokens) = (loss + own_loss, tokens + self.texts[text].response_length as f64);
            gradient += own_gradient;
        }
        let norm = gradient.norm().double_value(&[]) / tokens;
        if !(loss + norm).is_finite() {
            return Err(ModelError::Unusable(format!(
                "the loss is not a number at step {}: lower the learning rate",
                done + 1
            )));
        }
        gradient /= tokens * (norm / MAX_GRADIENT_NORM).max(1.0);
        let [mean, square] = &mut self.moments;
        (*mean, *square) = (mean.lerp(&gradient, 1.0 - BETAS[0]), square.lerp(&gradient.square(), 1.0 - BETAS[1]));
        let [first, second] = BETAS.map(|beta| 1.0 - beta.powf(done as f64 + 1.0));
        let rate = self.recipe.learning_rate_at(done, self.state.steps);
        self.weights -= &*mean / ((&*square / second).sqrt() + 1e-8) * (rate / first);
        self.state.losses.push(loss / tokens);
        Ok(true)
    }

    pub fn save(&self, path: &std::path::Path) -> Result<(), ModelError> {
        let [mean, square] = &self.moments;
        let losses = Tensor::from_slice(&self.state.losses);
        write_tensors(path, [("weights", &self.weights), ("mean", mean), ("square", square), ("losses", &losses)])
    }

    pub fn restore(&mut self, path: PathBuf) -> Result<(), ModelError> {
        let misfit = |cause: &dyn std::fmt::Display| ModelError::Unusable(format!("{}: {cause}", path.display()));
        let losses = read_tensors(&path)?.remove("losses").and_then(|losses| Vec::<f64>::try_from(losses).ok());
        let mut stored = Checkpoint::read(std::slice::from_ref(&path), self.weights.device(), Kind::Float)?;
        let shape = self.weights.size();
        let mut take = |name: &str| stored.take(name, &shape).map_err(|error| misfit(&error));
        (self.weights, self.moments) = (take("weights")?, [take("mean")?, take("square")?]);
        self.state.losses = losses.ok_or_else(|| misfit(&"it has no losses"))?;
        self.state.resumed_at = self.state.losses.len();
        Ok(())
    }
}
