//! The steps of training a LoRA adapter, with the loss on the examples' responses alone.

use std::path::Path;
use std::sync::Arc;

use graphmoot_core::random::{Purpose, Stream};
use graphmoot_core::tuning::{Recipe, TuningState};
use tch::{Kind, Reduction, Tensor};

use super::adapter::{Adapter, BaseModel, LoraModule, lora_modules};
use super::llama::{Llama, token_tensor};
use super::vocabulary::EncodedExample;
use crate::error::{FileError, ModelError, TuningError};
use crate::files::{Checkpoint, read_tensors, write_tensors};

/// Adam's β₁, β₂ and ε.
const MEAN_DECAY: f64 = 0.9;
const SQUARE_DECAY: f64 = 0.999;
const EPSILON: f64 = 1e-8;
const MAX_GRADIENT_NORM: f64 = 1.0;

pub(super) struct Tuner {
    model: Llama,
    recipe: Recipe,
    examples: Vec<EncodedExample>,
    /// All of the adapter's weights end to end, in full precision whatever the model's.
    pub weights: Tensor,
    /// Adam's two moments.
    mean: Tensor,
    square: Tensor,
    pub state: TuningState,
}

/// As PEFT starts them: A at random and B at zero, so that the adapter changes nothing at first.
fn initial_weights(modules: &[LoraModule], seed: u64) -> Tensor {
    let mut stream = Stream::new(seed, Purpose::Tuning, [0, 0]);
    let mut values = Vec::new();
    for LoraModule { down, up } in modules {
        let [_, inputs] = down.shape;
        for _ in 0..down.value_count() {
            let uniform = 2.0 * stream.unit() - 1.0;
            values.push((uniform / (inputs as f64).sqrt()) as f32);
        }
        values.extend(std::iter::repeat_n(0.0, up.value_count() as usize));
    }
    Tensor::from_slice(&values)
}

impl Tuner {
    pub fn new(model: Llama, mut examples: Vec<EncodedExample>, recipe: Recipe) -> Result<Self, TuningError> {
        let given = examples.len();
        let max_tokens = recipe.max_tokens.min(model.config.max_position_embeddings);
        examples.retain(|example| example.tokens.len() <= max_tokens);
        if examples.is_empty() {
            return Err(TuningError::ExamplesTooLong { max_tokens });
        }
        let modules = lora_modules(&model.config, recipe.rank as i64);
        let weights = initial_weights(&modules, recipe.seed).to(model.device());
        let steps = recipe.epochs * examples.len().div_ceil(recipe.batch_size);
        Ok(Self {
            state: TuningState { steps, too_long: given - examples.len(), ..TuningState::default() },
            mean: weights.zeros_like(),
            square: weights.zeros_like(),
            weights,
            model,
            recipe,
            examples,
        })
    }

    pub fn is_done(&self) -> bool {
        self.state.losses.len() >= self.state.steps
    }

    /// Its tensors are views of the weights, so gradients flow back to them.
    fn adapter(&self) -> Adapter {
        let modules = lora_modules(&self.model.config, self.recipe.rank as i64);
        let specs: Vec<_> = modules.into_iter().flat_map(|module| [module.down, module.up]).collect();
        let sizes: Vec<i64> = specs.iter().map(|spec| spec.value_count()).collect();
        let parts = self.weights.split_with_sizes(sizes, 0);
        let tensors = specs.into_iter().zip(parts).map(|(spec, part)| (spec.name, part.view(spec.shape))).collect();
        Adapter { scale: self.recipe.alpha as f64 / self.recipe.rank as f64, tensors }
    }

    /// The summed loss on one example's response, and its gradient.
    pub fn differentiate(&mut self, example: usize) -> (f64, Tensor) {
        self.weights = self.weights.detach().set_requires_grad(true);
        self.model.set_adapter(&self.adapter());
        let EncodedExample { tokens, response_length } = &self.examples[example];
        let logits = self.model.forward_uncached(&tokens[..tokens.len() - 1], *response_length);
        let response = token_tensor(&tokens[tokens.len() - response_length..], logits.device());
        let loss = logits.cross_entropy_loss::<Tensor>(&response, None, Reduction::Sum, -1, 0.0);
        let gradient = Tensor::run_backward(&[&loss], &[&self.weights], false, false).remove(0);
        self.weights = self.weights.detach();
        (loss.double_value(&[]), gradient)
    }

    /// Takes the next step, unless `should_continue` stops it. Returns whether it did.
    pub fn step(&mut self, should_continue: &mut impl FnMut(&TuningState) -> bool) -> Result<bool, ModelError> {
        let step = self.state.losses.len();
        let mut loss = 0.0;
        let mut gradient = self.weights.zeros_like();
        let mut tokens = 0.0;
        for example in self.batch(step) {
            if !should_continue(&self.state) {
                return Ok(false);
            }
            let (own_loss, own_gradient) = self.differentiate(example);
            loss += own_loss;
            gradient += own_gradient;
            tokens += self.examples[example].response_length as f64;
        }
        let norm = gradient.norm().double_value(&[]) / tokens;
        if !loss.is_finite() || !norm.is_finite() {
            return Err(TuningError::Diverged { step: step + 1 }.into());
        }
        let clipping = (norm / MAX_GRADIENT_NORM).max(1.0);
        gradient /= tokens * clipping;
        self.apply_adam(&gradient, step);
        self.state.losses.push(loss / tokens);
        Ok(true)
    }

    /// A step's examples depend on its number alone, so resuming changes nothing.
    fn batch(&self, step: usize) -> Vec<usize> {
        let batch_size = self.recipe.batch_size;
        let steps_per_epoch = self.examples.len().div_ceil(batch_size);
        let epoch = step / steps_per_epoch;
        let mut order: Vec<usize> = (0..self.examples.len()).collect();
        Stream::new(self.recipe.seed, Purpose::Tuning, [1, epoch as u64]).shuffle(&mut order);
        order.into_iter().skip(step % steps_per_epoch * batch_size).take(batch_size).collect()
    }

    fn apply_adam(&mut self, gradient: &Tensor, step: usize) {
        self.mean = self.mean.lerp(gradient, 1.0 - MEAN_DECAY);
        self.square = self.square.lerp(&gradient.square(), 1.0 - SQUARE_DECAY);
        let mean_correction = 1.0 - MEAN_DECAY.powf(step as f64 + 1.0);
        let square_correction = 1.0 - SQUARE_DECAY.powf(step as f64 + 1.0);
        let root = (&self.square / square_correction).sqrt() + EPSILON;
        let learning_rate = self.recipe.learning_rate_at(step, self.state.steps);
        self.weights -= &self.mean / root * (learning_rate / mean_correction);
    }

    pub fn write_adapter(&self, folder: &Path, base: BaseModel) -> Result<(), ModelError> {
        Ok(self.adapter().write(folder, &self.model.config, base, &self.recipe)?)
    }

    pub fn save(&self, checkpoint: &Path) -> Result<(), FileError> {
        let losses = Tensor::from_slice(&self.state.losses);
        let tensors = [("weights", &self.weights), ("mean", &self.mean), ("square", &self.square), ("losses", &losses)];
        write_tensors(checkpoint, tensors)
    }

    pub fn restore(&mut self, checkpoint: &Path) -> Result<(), ModelError> {
        let losses = read_tensors(checkpoint)?.remove("losses").and_then(|losses| Vec::<f64>::try_from(losses).ok());
        let mut stored = Checkpoint::open(&[checkpoint.to_owned()], self.weights.device(), Kind::Float)?;
        let shape = self.weights.size();
        let with_path =
            |error: ModelError| FileError::Unreadable { path: checkpoint.to_owned(), cause: Arc::new(error) };
        self.weights = stored.take("weights", &shape).map_err(with_path)?;
        self.mean = stored.take("mean", &shape).map_err(with_path)?;
        self.square = stored.take("square", &shape).map_err(with_path)?;
        self.state.losses = losses.ok_or_else(|| TuningError::NoLosses { checkpoint: checkpoint.to_owned() })?;
        self.state.resumed_at = self.state.losses.len();
        Ok(())
    }
}
