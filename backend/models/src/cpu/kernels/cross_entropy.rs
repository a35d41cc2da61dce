//! Softmax cross-entropy and its gradient in one pass, with no copy of the training rows.

use multiversion::multiversion;
use tch::Tensor;

use super::rows::{Matrix, ROWS_PER_CHUNK};
use crate::cpu::borrow;
use crate::cpu::lanes::{LANES, Lanes};
use crate::cpu::output::{Chunk, Output};
use crate::cpu::threads::in_parallel;

/// A smaller exponential becomes zero, or products with it would be subnormal and slow.
const NEGLIGIBLE: f32 = 1e-12;

#[derive(Clone, Copy)]
struct Loss<'a> {
    logits: Matrix<'a>,
    /// Added to a row of logits, it rules out the columns past the classes.
    mask: &'a [Lanes],
    /// One over the number of rows that are trained on.
    row_weight: f32,
}

/// The mean loss, and its gradient. `classes` has one for each row, or -1 where the row is not trained on. Columns from
/// `class_count` on are padding.
pub(crate) fn cross_entropy(logits: &Tensor, classes: &Tensor, class_count: usize) -> (f64, Tensor) {
    let mut gradient = Output::new(&logits.size());
    // SAFETY: only the new gradient is written while the slices live.
    let (logits, classes) = unsafe { (Matrix::borrow(logits), borrow::indices(classes)) };
    let training_rows = classes.iter().filter(|&&class| (class as usize) < class_count).count();
    let mut mask = vec![0.0_f32; logits.width * LANES];
    mask[class_count..].fill(f32::MIN);
    let loss = Loss { logits, mask: bytemuck::cast_slice(&mask), row_weight: (training_rows as f32).recip() };

    let mut sums = vec![0.0; classes.len().div_ceil(ROWS_PER_CHUNK)];
    let chunks = gradient.chunks(ROWS_PER_CHUNK * logits.width).zip(classes.chunks(ROWS_PER_CHUNK)).zip(&mut sums);
    in_parallel(chunks.enumerate(), |(index, ((gradient, classes), sum))| {
        *sum = differentiate_rows(loss, index * ROWS_PER_CHUNK, classes, gradient);
    });
    let mean = sums.iter().sum::<f64>() * f64::from(loss.row_weight);
    (mean, gradient.finish())
}

/// Writes the gradient of some rows, and returns the sum of their losses.
#[multiversion(targets("x86_64+avx2"))]
fn differentiate_rows(loss: Loss, first_row: usize, classes: &[u32], mut gradients: Chunk<'_>) -> f64 {
    let mut total = 0.0;
    for (row, &class) in (first_row..).zip(classes) {
        let gradient = gradients.next_zeroed(loss.logits.width);
        let group = class as usize / LANES;
        let lane = class as usize % LANES;
        // As an index, a class of -1 lies past the row.
        if group >= gradient.len() {
            continue;
        }
        let logits = loss.logits.row(row);
        let mut highest = Lanes::all(f32::MIN);
        for (&logits, &mask) in logits.iter().zip(loss.mask) {
            highest = highest.max(logits + mask);
        }
        let highest = highest.largest();
        let mut sum = Lanes::default();
        for ((gradient, &logits), &mask) in gradient.iter_mut().zip(logits).zip(loss.mask) {
            let exponentials = (logits + mask - Lanes::all(highest)).exp();
            *gradient = exponentials.map(|value| if value < NEGLIGIBLE { 0.0 } else { value });
            sum += *gradient;
        }
        let sum = sum.total().0[0];
        for gradient in gradient.iter_mut() {
            *gradient = *gradient * Lanes::all(loss.row_weight / sum);
        }
        gradient[group].0[lane] -= loss.row_weight;
        total += f64::from(sum.ln() + highest - logits[group].0[lane]);
    }
    total
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_loss_and_its_gradient_are_libtorchs() {
        let logits =
            (Tensor::arange(600 * 16, tch::kind::FLOAT_CPU).sin() * 30.0).view([600, 16]).set_requires_grad(true);
        let classes = Tensor::arange(600, tch::kind::INT64_CPU).remainder(12) - 1;
        let expected =
            logits.narrow(1, 0, 11).cross_entropy_loss::<Tensor>(&classes, None, tch::Reduction::Mean, -1, 0.0);
        expected.backward();
        let (loss, gradient) = cross_entropy(&logits, &classes.to_kind(tch::Kind::Int), 11);
        assert!((loss - expected.double_value(&[])).abs() < 1e-4, "{loss} against {expected}");
        assert!(gradient.allclose(&logits.grad(), 0.0, 1e-8, false), "{}", gradient - logits.grad());
    }
}
