//! An agent's weights, and Adam.

use tch::{Device, Kind, Tensor};

use super::autograd::Value;
use super::kernels::{AdamStep, LANES};
use crate::ModelError;

pub(super) struct Weights {
    pub device: Device,
    /// In the order in which the networks made them.
    pub all: Vec<Value>,
    moments: Vec<[Tensor; 2]>,
    steps: i32,
}

impl Weights {
    pub fn new(device: Device) -> Self {
        Self { device, all: Vec::new(), moments: Vec::new(), steps: 0 }
    }

    fn add(&mut self, initial: Tensor) -> Value {
        self.all.push_mut(Value::variable(initial.to(self.device))).clone()
    }

    pub fn uniform(&mut self, shape: &[i64], bound: f64) -> Value {
        self.add(Tensor::empty(shape, tch::kind::FLOAT_CPU).uniform_(-bound, bound))
    }

    /// The last two sizes are the inputs and the outputs.
    pub fn glorot(&mut self, shape: &[i64]) -> Value {
        self.uniform(shape, (6.0 / shape.iter().rev().take(2).sum::<i64>() as f64).sqrt())
    }

    pub fn filled(&mut self, shape: &[i64], value: f64) -> Value {
        self.add(Tensor::full(shape, value, tch::kind::FLOAT_CPU))
    }

    /// A weight and a bias.
    pub fn linear(&mut self, inputs: i64, outputs: i64) -> [Value; 2] {
        [self.glorot(&[inputs, outputs]), self.filled(&[outputs], 0.0)]
    }

    pub fn layer_norm(&mut self, width: i64) -> [Value; 2] {
        [1.0, 0.0].map(|value| self.filled(&[width], value))
    }

    /// Uses up the gradients that a backward pass left.
    pub fn step(&mut self, learning_rate: f32, weight_decay: f32, uses_kernels: bool) {
        self.steps += 1;
        let [first, second] = AdamStep::BETAS;
        let step = AdamStep {
            step_size: learning_rate / (1.0 - first.powi(self.steps)),
            root_correction: (1.0 - second.powi(self.steps)).sqrt().recip(),
            weight_decay,
        };
        let unstarted =
            self.all.iter().skip(self.moments.len()).map(|weight| [(); 2].map(|()| weight.tensor.zeros_like()));
        self.moments.extend(unstarted.collect::<Vec<_>>());
        for (Value { tensor: weight, gradient }, [mean, square]) in self.all.iter_mut().zip(&mut self.moments) {
            let Some(gradient) = gradient.take() else { continue };
            if uses_kernels && weight.numel() % LANES == 0 {
                step.apply([weight, mean, square], &gradient);
                continue;
            }
            let gradient = gradient + &*weight * f64::from(weight_decay);
            *mean = mean.lerp(&gradient, 1.0 - f64::from(first));
            *square = square.lerp(&gradient.square(), 1.0 - f64::from(second));
            let root = square.sqrt() * f64::from(step.root_correction) + f64::from(AdamStep::EPSILON);
            *weight -= &*mean / root * f64::from(step.step_size);
        }
    }

    /// A copy of them all, end to end.
    pub fn snapshot(&self) -> Tensor {
        Tensor::cat(&self.all.iter().map(|weight| weight.tensor.view(-1)).collect::<Vec<_>>(), 0)
    }

    pub fn restore(&mut self, snapshot: &Tensor) -> Result<(), ModelError> {
        let sizes: Vec<i64> = self.all.iter().map(|weight| weight.tensor.numel() as i64).collect();
        for (weight, values) in self.all.iter().zip(snapshot.to_kind(Kind::Float).f_split_with_sizes(sizes, 0)?) {
            weight.tensor.view(-1).f_copy_(&values)?;
        }
        Ok(())
    }
}
