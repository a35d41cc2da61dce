//! The Adam optimiser (Kingma and Ba, 2015), with weight decay added to the gradient as in PyTorch.

use tch::Tensor;

use super::autograd::Value;
use crate::cpu::{AdamStep, LANES};

struct Moments {
    mean: Tensor,
    square: Tensor,
}

pub(super) struct Adam {
    pub learning_rate: f32,
    weight_decay: f32,
    /// For each weight. They are made at the first step, since an agent with saved weights takes none.
    moments: Vec<Moments>,
    steps: i32,
}

impl Adam {
    pub fn new(learning_rate: f32, weight_decay: f32) -> Self {
        Self { learning_rate, weight_decay, moments: Vec::new(), steps: 0 }
    }

    /// Updates the weights in place, and uses up the gradients that a backward pass left on them.
    pub fn step(&mut self, weights: &mut [Value], uses_kernels: bool) {
        if self.moments.is_empty() {
            let zeros =
                |weight: &Value| Moments { mean: weight.tensor.zeros_like(), square: weight.tensor.zeros_like() };
            self.moments = weights.iter().map(zeros).collect();
        }
        self.steps += 1;
        let step = AdamStep {
            step_size: self.learning_rate / (1.0 - AdamStep::MEAN_DECAY.powi(self.steps)),
            root_correction: (1.0 - AdamStep::SQUARE_DECAY.powi(self.steps)).sqrt().recip(),
            weight_decay: self.weight_decay,
        };
        for (weight, moments) in weights.iter_mut().zip(&mut self.moments) {
            let Some(gradient) = weight.gradient.take() else { continue };
            if uses_kernels && weight.tensor.numel().is_multiple_of(LANES) {
                step.apply(&mut weight.tensor, &mut moments.mean, &mut moments.square, &gradient);
            } else {
                apply_with_libtorch(step, &mut weight.tensor, moments, gradient);
            }
        }
    }
}

fn apply_with_libtorch(step: AdamStep, weight: &mut Tensor, moments: &mut Moments, gradient: Tensor) {
    let gradient = gradient + &*weight * f64::from(step.weight_decay);
    moments.mean = moments.mean.lerp(&gradient, 1.0 - f64::from(AdamStep::MEAN_DECAY));
    moments.square = moments.square.lerp(&gradient.square(), 1.0 - f64::from(AdamStep::SQUARE_DECAY));
    let root = moments.square.sqrt() * f64::from(step.root_correction) + f64::from(AdamStep::EPSILON);
    *weight -= &moments.mean / root * f64::from(step.step_size);
}

#[cfg(test)]
mod tests {
    use tch::nn::OptimizerConfig;

    use super::*;
    use crate::testing::{device, gap, kernel_choices, tolerance};

    #[test]
    fn adam_is_libtorchs() {
        let start = Tensor::linspace(-2.0, 2.0, 16, tch::kind::FLOAT_CPU);
        let store = tch::nn::VarStore::new(tch::Device::Cpu);
        let theirs = store.root().var_copy("weight", &start);
        let mut optimizer = tch::nn::Adam::default().wd(0.1).build(&store, 0.05).unwrap();
        for _ in 0..20 {
            optimizer.backward_step(&theirs.pow_tensor_scalar(4).sum(None));
        }
        for &uses_kernels in kernel_choices() {
            let mut ours = Value::variable(start.copy().to(device()));
            let mut adam = Adam::new(0.05, 0.1);
            for _ in 0..20 {
                ours.gradient.add(|| ours.tensor.pow_tensor_scalar(3) * 4.0);
                adam.step(std::slice::from_mut(&mut ours), uses_kernels);
            }
            let gap = gap(&ours.tensor, &theirs);
            assert!(gap < tolerance(1e-5), "the weights differ by up to {gap}; kernels: {uses_kernels}");
        }
    }
}
