//! An activation and its dropout in one pass over memory.

use multiversion::multiversion;
use tch::Tensor;

use super::rows::LANES_PER_CHUNK;
use crate::cpu::borrow;
use crate::cpu::dropout::Dropout;
use crate::cpu::lanes::Lanes;
use crate::cpu::output::{Chunk, Output};
use crate::cpu::threads::in_parallel;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Activation {
    Identity,
    Relu,
    Elu,
}

impl Activation {
    #[inline(always)]
    fn apply(self, input: Lanes) -> Lanes {
        let positive = input.max(Lanes::default());
        match self {
            Self::Identity => input,
            Self::Relu => positive,
            Self::Elu => positive + ((input - positive).exp() - Lanes::all(1.0)),
        }
    }

    /// The slope of the activation with its dropout, from their output.
    #[inline(always)]
    fn slope(self, output: Lanes, dropout: Dropout, position: u64) -> Lanes {
        let scale = dropout.scale();
        match self {
            Self::Identity => dropout.factors(position),
            Self::Relu => output.map(|output| if output > 0.0 { scale } else { 0.0 }),
            // Below zero ELU's slope is its value plus one. What was dropped has the value 0.
            Self::Elu => dropout.factors(position) + output - output.max(Lanes::default()),
        }
    }
}

pub(crate) fn activate(input: &Tensor, activation: Activation, dropout: Dropout) -> Tensor {
    let mut output = Output::new(&input.size());
    // SAFETY: only the new output is written while the slice lives.
    let input = unsafe { borrow::lanes(input) };
    let chunks = output.chunks(LANES_PER_CHUNK).zip(input.chunks(LANES_PER_CHUNK));
    in_parallel(chunks.enumerate(), |(index, (output, input))| {
        forward(activation, dropout, index * LANES_PER_CHUNK, input, output);
    });
    output.finish()
}

#[multiversion(targets("x86_64+avx2"))]
fn forward(activation: Activation, dropout: Dropout, first: usize, input: &[Lanes], mut output: Chunk<'_>) {
    for (position, &input) in (first as u64..).zip(input) {
        output.push(activation.apply(input) * dropout.factors(position));
    }
}

/// The input's gradient, from the output and its gradient.
pub(crate) fn activation_gradient(
    output: &Tensor,
    gradient: &Tensor,
    activation: Activation,
    dropout: Dropout,
) -> Tensor {
    let mut result = Output::new(&output.size());
    // SAFETY: only the new result is written while the slices live.
    let (output, gradient) = unsafe { (borrow::lanes(output), borrow::lanes(gradient)) };
    let inputs = output.chunks(LANES_PER_CHUNK).zip(gradient.chunks(LANES_PER_CHUNK));
    in_parallel(result.chunks(LANES_PER_CHUNK).zip(inputs).enumerate(), |(index, (result, (output, gradient)))| {
        backward(activation, dropout, index * LANES_PER_CHUNK, output, gradient, result);
    });
    result.finish()
}

#[multiversion(targets("x86_64+avx2"))]
fn backward(
    activation: Activation,
    dropout: Dropout,
    first: usize,
    output: &[Lanes],
    gradient: &[Lanes],
    mut result: Chunk<'_>,
) {
    for (position, (&output, &gradient)) in (first as u64..).zip(output.iter().zip(gradient)) {
        result.push(gradient * activation.slope(output, dropout, position));
    }
}
