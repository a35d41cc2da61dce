//! A step of Adam in one pass over memory.

use multiversion::multiversion;
use tch::Tensor;

use super::rows::LANES_PER_CHUNK;
use crate::cpu::borrow;
use crate::cpu::lanes::Lanes;
use crate::cpu::threads::in_parallel;

/// One step of Adam, with weight decay added to the gradient as in PyTorch.
#[derive(Clone, Copy)]
pub(crate) struct AdamStep {
    /// The learning rate over the first moment's bias correction.
    pub step_size: f32,
    /// One over the root of the second moment's bias correction.
    pub root_correction: f32,
    pub weight_decay: f32,
}

impl AdamStep {
    /// The paper's β₁.
    pub const MEAN_DECAY: f32 = 0.9;
    /// The paper's β₂.
    pub const SQUARE_DECAY: f32 = 0.999;
    pub const EPSILON: f32 = 1e-8;

    /// Updates the weight and its two moments in place. Panics if any of the four tensors share memory.
    pub fn apply(self, weight: &mut Tensor, mean: &mut Tensor, square: &mut Tensor, gradient: &Tensor) {
        // SAFETY: only these four are used while the slices live, and each is checked against those after it.
        unsafe {
            let weight = borrow::lanes_mut(weight, &[mean, square, gradient]);
            let mean = borrow::lanes_mut(mean, &[square, gradient]);
            let square = borrow::lanes_mut(square, &[gradient]);
            self.apply_to_lanes(weight, mean, square, borrow::lanes(gradient));
        }
    }

    fn apply_to_lanes(self, weights: &mut [Lanes], means: &mut [Lanes], squares: &mut [Lanes], gradients: &[Lanes]) {
        let moments = means.chunks_mut(LANES_PER_CHUNK).zip(squares.chunks_mut(LANES_PER_CHUNK));
        let chunks = weights.chunks_mut(LANES_PER_CHUNK).zip(moments).zip(gradients.chunks(LANES_PER_CHUNK));
        in_parallel(chunks, |((weights, (means, squares)), gradients)| {
            update(self, weights, means, squares, gradients)
        });
    }
}

/// The weights of rare words decay towards subnormal numbers, which some CPUs take a hundred times as long over.
#[inline(always)]
fn flush_to_zero(values: Lanes, smallest: f32) -> Lanes {
    values.map(|value| if value.abs() < smallest { 0.0 } else { value })
}

#[inline(always)]
fn moving_average(average: Lanes, decay: f32, new: Lanes) -> Lanes {
    flush_to_zero(average * Lanes::all(decay) + new * Lanes::all(1.0 - decay), 1e-30)
}

#[multiversion(targets("x86_64+avx2"))]
fn update(step: AdamStep, weights: &mut [Lanes], means: &mut [Lanes], squares: &mut [Lanes], gradients: &[Lanes]) {
    for (((weight, mean), square), &gradient) in weights.iter_mut().zip(means).zip(squares).zip(gradients) {
        let gradient = gradient + *weight * Lanes::all(step.weight_decay);
        *mean = moving_average(*mean, AdamStep::MEAN_DECAY, gradient);
        *square = moving_average(*square, AdamStep::SQUARE_DECAY, gradient * gradient);
        let change =
            mean.zip_with(*square, |mean, square| mean / (square.sqrt() * step.root_correction + AdamStep::EPSILON));
        *weight = flush_to_zero(*weight - change * Lanes::all(step.step_size), 1e-12);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[should_panic(expected = "shares memory")]
    fn a_gradient_that_is_the_weight_under_another_name_is_refused() {
        let zeros = || Tensor::zeros([16], tch::kind::FLOAT_CPU);
        let mut weight = zeros();
        let gradient = weight.shallow_clone();
        let step = AdamStep { step_size: 1.0, root_correction: 1.0, weight_decay: 0.0 };
        step.apply(&mut weight, &mut zeros(), &mut zeros(), &gradient);
    }
}
