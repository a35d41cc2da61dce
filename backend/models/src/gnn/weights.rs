//! An agent's named weights, and how they are initialised.

use tch::{Device, Kind, Tensor};

use super::autograd::Value;
use super::saved_weights::WeightSpec;
use crate::error::ModelError;

pub(super) struct Weights {
    device: Device,
    /// In the order in which the networks made them. Each shares its memory with the network's own copy.
    pub all: Vec<Value>,
    /// The name and shape of each of `all`.
    pub specs: Vec<WeightSpec>,
    /// Another network's weights, which are handed out in order in place of new ones.
    shared: Vec<Value>,
}

impl Weights {
    pub fn new(device: Device) -> Self {
        Self { device, all: Vec::new(), specs: Vec::new(), shared: Vec::new() }
    }

    /// For making a network again, with the `weights` that it made the first time.
    pub fn sharing(weights: &[Value], device: Device) -> Self {
        Self { shared: weights.to_vec(), ..Self::new(device) }
    }

    /// Makes weights whose names start with `name`.
    pub fn scope(&mut self, name: &str) -> Scope<'_> {
        Scope { weights: self, prefix: name.to_owned() }
    }

    /// A copy of them all, end to end.
    pub fn snapshot(&self) -> Tensor {
        let flat: Vec<Tensor> = self.all.iter().map(|weight| weight.tensor.view(-1)).collect();
        if flat.is_empty() {
            return Tensor::zeros([0], (Kind::Float, self.device));
        }
        Tensor::cat(&flat, 0)
    }

    pub fn restore(&mut self, snapshot: &Tensor) -> Result<(), ModelError> {
        let sizes: Vec<i64> = self.specs.iter().map(|spec| spec.value_count() as i64).collect();
        let parts = snapshot.f_split_with_sizes(sizes, 0)?;
        for (weight, part) in self.all.iter().zip(parts) {
            weight.tensor.view(-1).f_copy_(&part)?;
        }
        Ok(())
    }
}

#[derive(Clone)]
pub(super) struct Linear {
    /// Inputs by outputs.
    pub weight: Value,
    pub bias: Value,
}

#[derive(Clone)]
pub(super) struct LayerNorm {
    pub scale: Value,
    pub shift: Value,
}

/// Makes the weights of one part of a network, under that part's name.
///
/// Random weights are drawn from libtorch's generator, so the order of the calls decides what a seed gives. The names
/// are stored, so a change to one makes saved weights unreadable.
pub(super) struct Scope<'a> {
    weights: &'a mut Weights,
    prefix: String,
}

impl Scope<'_> {
    pub fn device(&self) -> Device {
        self.weights.device
    }

    /// Every weight that has been made so far, in this scope or another.
    pub fn all(&self) -> &[Value] {
        &self.weights.all
    }

    pub fn scope(&mut self, name: &str) -> Scope<'_> {
        Scope { prefix: format!("{}.{name}", self.prefix), weights: self.weights }
    }

    pub fn uniform(&mut self, name: &str, shape: &[i64], bound: f64) -> Value {
        self.add(name, || Tensor::empty(shape, tch::kind::FLOAT_CPU).uniform_(-bound, bound))
    }

    /// Glorot's initialisation. The last two sizes are the inputs and the outputs.
    pub fn glorot(&mut self, name: &str, shape: &[i64]) -> Value {
        let inputs_and_outputs: i64 = shape.iter().rev().take(2).sum();
        self.uniform(name, shape, (6.0 / inputs_and_outputs as f64).sqrt())
    }

    pub fn filled(&mut self, name: &str, shape: &[i64], value: f64) -> Value {
        self.add(name, || Tensor::full(shape, value, tch::kind::FLOAT_CPU))
    }

    pub fn linear(&mut self, name: &str, inputs: i64, outputs: i64) -> Linear {
        let mut layer = self.scope(name);
        Linear { weight: layer.glorot("weight", &[inputs, outputs]), bias: layer.filled("bias", &[outputs], 0.0) }
    }

    pub fn layer_norm(&mut self, name: &str, width: i64) -> LayerNorm {
        let mut layer = self.scope(name);
        LayerNorm { scale: layer.filled("scale", &[width], 1.0), shift: layer.filled("shift", &[width], 0.0) }
    }

    fn add(&mut self, name: &str, initial: impl FnOnce() -> Tensor) -> Value {
        let shared = self.weights.shared.get(self.weights.all.len()).cloned();
        let weight = shared.unwrap_or_else(|| Value::variable(initial().to(self.device())));
        self.weights.specs.push(WeightSpec { name: format!("{}.{name}", self.prefix), shape: weight.tensor.size() });
        self.weights.all.push(weight.clone());
        weight
    }
}
