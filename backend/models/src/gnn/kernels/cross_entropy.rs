//! Softmax cross-entropy and its gradient in one pass, with no copy of the training rows.

use multiversion::multiversion;
use tch::Tensor;

use crate::cpu::lanes::{LANES, Lanes, ROWS_A_TURN};
use crate::cpu::raw::{in_parallel, indices, lanes, lanes_mut, unwritten};

/// The mean loss, and its gradient. `classes` has one for each row, or -1 where the row is not trained on. Columns from
/// `class_count` on are padding.
pub(in crate::gnn) fn cross_entropy(logits: &Tensor, classes: &Tensor, class_count: usize) -> (f64, Tensor) {
    let classes = indices(classes);
    let mut gradient = unwritten(&logits.size());
    let share = (classes.iter().filter(|&&class| (class as usize) < class_count).count() as f32).recip();
    let column = |group: usize, lane: usize| if group * LANES + lane < class_count { 0.0 } else { f32::MIN };
    let padding: Vec<Lanes> = (0..logits.size()[1] as usize / LANES)
        .map(|group| Lanes(std::array::from_fn(|lane| column(group, lane))))
        .collect();
    let turn_lanes = ROWS_A_TURN * padding.len();
    let mut losses = vec![0.0; classes.len().div_ceil(ROWS_A_TURN)];
    let given = lanes(logits).chunks(turn_lanes).zip(classes.chunks(ROWS_A_TURN));
    in_parallel(
        lanes_mut(&mut gradient).chunks_mut(turn_lanes).zip(given).zip(&mut losses),
        |((gradient, given), loss)| {
            *loss = rows(given.0, given.1, &padding, share, gradient);
        },
    );
    (losses.iter().sum::<f64>() * f64::from(share), gradient)
}

#[multiversion(targets("x86_64+avx2"))]
fn rows(logits: &[Lanes], classes: &[u32], padding: &[Lanes], share: f32, gradient: &mut [Lanes]) -> f64 {
    let mut loss = 0.0;
    for ((gradient, logits), &class) in
        gradient.chunks_exact_mut(padding.len()).zip(logits.chunks_exact(padding.len())).zip(classes)
    {
        let group = class as usize / LANES;
        let lane = class as usize % LANES;
        if group >= padding.len() {
            gradient.fill(Lanes::default());
            continue;
        }
        let mut highest = Lanes::all(f32::MIN);
        let mut sum = Lanes::default();
        for (&logits, &padding) in logits.iter().zip(padding) {
            highest = highest.max(logits + padding);
        }
        let highest = highest.0.into_iter().fold(f32::MIN, f32::max);
        for ((gradient, &logits), &padding) in gradient.iter_mut().zip(logits).zip(padding) {
            // Exactly zero far down, or products with it would be subnormal.
            *gradient =
                (logits + padding - Lanes::all(highest)).exp().map(|value| if value < 1e-12 { 0.0 } else { value });
            sum += *gradient;
        }
        let sum = sum.total().0[0];
        for gradient in gradient.iter_mut() {
            *gradient = *gradient * Lanes::all(share / sum);
        }
        gradient[group].0[lane] -= share;
        loss += f64::from(sum.ln() + highest - logits[group].0[lane]);
    }
    loss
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
        assert!((loss - expected.double_value(&[])).abs() < 1e-4, "{loss}");
        assert!(gradient.allclose(&logits.grad(), 0.0, 1e-8, false), "{loss}");
    }
}
