//! GAT's attention in one pass over the edges each way, with nothing stored for an edge.
//!
//! With eight heads, a lane is a head. With one, every lane holds the same score.

use std::ops::Range;

use multiversion::multiversion;
use tch::Tensor;

use crate::cpu::lanes::{Dropout, EDGES_AHEAD, LANES, Lanes, ROWS_A_TURN, add_scaled, dot};
use crate::cpu::raw::{in_parallel, indices, lanes, lanes_mut, prefetch, thread_count, unwritten};
use crate::gnn::sparse::Rows;

/// What the backward pass needs to know of an edge's target.
#[derive(Clone, Copy, Default)]
struct TargetTerms {
    score: Lanes,
    /// Of its edges' scores.
    highest: Lanes,
    /// One over the softmax's denominator.
    scale: Lanes,
    /// The output times its gradient, which is the mean gradient of the attention.
    mean_gradient: Lanes,
}

/// A forward pass, kept for the backward one. The rows must be symmetric, each with a loop.
pub(in crate::gnn) struct AdditiveAttention {
    rows: Rows,
    values: Tensor,
    /// The vectors that score a source and a target, and the bias.
    weights: [Tensor; 3],
    is_one_head: bool,
    dropout: Dropout,
    source_scores: Vec<Lanes>,
    targets: Vec<TargetTerms>,
    pub output: Tensor,
}

#[derive(Clone, Copy)]
struct Layer<'a> {
    starts: &'a [u32],
    columns: &'a [u32],
    values: &'a [Lanes],
    weights: [&'a [Lanes]; 3],
    width: usize,
    is_one_head: bool,
    dropout: Dropout,
}

impl<'a> Layer<'a> {
    fn new(rows: &'a Rows, values: &'a Tensor, weights: &'a [Tensor; 3], is_one_head: bool, dropout: Dropout) -> Self {
        let starts = indices(&rows.starts);
        let columns = indices(&rows.columns);
        let width = values.size()[1] as usize / LANES;
        Self {
            starts,
            columns,
            values: lanes(values),
            weights: weights.each_ref().map(lanes),
            width,
            is_one_head,
            dropout,
        }
    }

    #[inline(always)]
    fn edges(self, node: usize) -> Range<usize> {
        self.starts[node] as usize..self.starts[node + 1] as usize
    }

    #[inline(always)]
    fn dot(self, left: &[Lanes], right: &[Lanes]) -> Lanes {
        if self.is_one_head { dot(left, right).total() } else { dot(left, right) }
    }

    #[inline(always)]
    fn kept(self, target: usize, source: usize) -> Lanes {
        let factors = self.dropout.factors((target as u64) << 32 | source as u64);
        if self.is_one_head { Lanes::all(factors.0[0]) } else { factors }
    }
}

#[inline(always)]
fn leaky(scores: Lanes) -> Lanes {
    scores.max(scores * Lanes::all(AdditiveAttention::NEGATIVE_SLOPE))
}

impl AdditiveAttention {
    pub const NEGATIVE_SLOPE: f32 = 0.2;

    pub fn forward(rows: Rows, values: Tensor, weights: [Tensor; 3], is_one_head: bool, dropout: Dropout) -> Self {
        let layer = Layer::new(&rows, &values, &weights, is_one_head, dropout);
        let mut source_scores = vec![Lanes::default(); rows.count() as usize];
        let mut targets = vec![TargetTerms::default(); source_scores.len()];
        let turns = source_scores.chunks_mut(ROWS_A_TURN).zip(targets.chunks_mut(ROWS_A_TURN)).enumerate();
        in_parallel(turns, |(turn, (sources, targets))| score(layer, turn * ROWS_A_TURN, sources, targets));
        let mut output = unwritten(&values.size());
        let turns = lanes_mut(&mut output).chunks_mut(ROWS_A_TURN * layer.width).zip(targets.chunks_mut(ROWS_A_TURN));
        in_parallel(turns.enumerate(), |(turn, (output, targets))| {
            attend(layer, &source_scores, turn * ROWS_A_TURN, targets, output)
        });
        Self { rows, values, weights, is_one_head, dropout, source_scores, targets, output }
    }

    /// The gradients of the values, and of the two vectors that score them.
    pub fn backward(self, gradient: &Tensor) -> [Tensor; 3] {
        let Self { rows, values, weights, is_one_head, dropout, source_scores, mut targets, output } = self;
        let layer = Layer::new(&rows, &values, &weights, is_one_head, dropout);
        let gradient = lanes(gradient);
        let count = targets.len();
        let turn_lanes = ROWS_A_TURN * layer.width;
        let turns =
            targets.chunks_mut(ROWS_A_TURN).zip(lanes(&output).chunks(turn_lanes).zip(gradient.chunks(turn_lanes)));
        in_parallel(turns, |(targets, (output, gradient))| mean_gradients(layer, output, gradient, targets));
        drop(output);

        // Each part adds to target sums of its own, and the parts are fixed, so a run repeats exactly.
        let part_rows = count.div_ceil(thread_count()).max(ROWS_A_TURN);
        let mut of_targets = vec![vec![Lanes::default(); count]; count.div_ceil(part_rows)];
        let mut of_values = unwritten(&values.size());
        let mut of_sources = source_scores;
        let parts = lanes_mut(&mut of_values).chunks_mut(part_rows * layer.width).zip(of_sources.chunks_mut(part_rows));
        in_parallel(parts.zip(&mut of_targets).enumerate(), |(part, ((of_values, sources), of_targets))| {
            spread(layer, &targets, gradient, part * part_rows, (of_values, sources, of_targets));
        });

        let mut of_vectors =
            Tensor::zeros([count.div_ceil(ROWS_A_TURN) as i64, 2, values.size()[1]], tch::kind::FLOAT_CPU);
        let turns = lanes_mut(&mut of_values)
            .chunks_mut(turn_lanes)
            .zip(lanes_mut(&mut of_vectors).chunks_mut(2 * layer.width));
        in_parallel(turns.enumerate(), |(turn, (of_values, of_vectors))| {
            through_scores(layer, &of_sources, &of_targets, turn * ROWS_A_TURN, of_values, of_vectors);
        });
        let of_vectors = of_vectors.sum_dim_intlist(0, false, None);
        [of_values, of_vectors.get(0), of_vectors.get(1)]
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn score(layer: Layer, first: usize, sources: &mut [Lanes], targets: &mut [TargetTerms]) {
    let rows = layer.values[first * layer.width..].chunks_exact(layer.width);
    for ((source, target), row) in sources.iter_mut().zip(targets).zip(rows) {
        (*source, target.score) = (layer.dot(row, layer.weights[0]), layer.dot(row, layer.weights[1]));
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn attend(layer: Layer, source_scores: &[Lanes], first: usize, targets: &mut [TargetTerms], output: &mut [Lanes]) {
    let row = |node: u32| &layer.values[node as usize * layer.width..][..layer.width];
    for (node, (target, output)) in (first..).zip(targets.iter_mut().zip(output.chunks_exact_mut(layer.width))) {
        let mut highest = Lanes::all(f32::MIN);
        for &source in &layer.columns[layer.edges(node)] {
            highest = highest.max(source_scores[source as usize]);
        }
        let highest = leaky(highest + target.score);
        let mut sum = Lanes::default();
        output.fill(Lanes::default());
        for edge in layer.edges(node) {
            if let Some(&ahead) = layer.columns.get(edge + 2 * EDGES_AHEAD) {
                prefetch(row(ahead));
                prefetch(&source_scores[ahead as usize..][..1]);
            }
            let source = layer.columns[edge];
            let share = (leaky(source_scores[source as usize] + target.score) - highest).exp();
            sum += share;
            add_scaled(output, share * layer.kept(node, source as usize), row(source));
        }
        let scale = sum.map(f32::recip);
        for (output, &bias) in output.iter_mut().zip(layer.weights[2]) {
            *output = *output * scale + bias;
        }
        (target.highest, target.scale) = (highest, scale);
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn mean_gradients(layer: Layer, output: &[Lanes], gradient: &[Lanes], targets: &mut [TargetTerms]) {
    for (target, (output, gradient)) in
        targets.iter_mut().zip(output.chunks_exact(layer.width).zip(gradient.chunks_exact(layer.width)))
    {
        target.mean_gradient = layer.dot(output, gradient) - layer.dot(layer.weights[2], gradient);
    }
}

/// From each source along its edges. A source's score is replaced by its gradient.
#[multiversion(targets("x86_64+avx2"))]
fn spread(
    layer: Layer,
    targets: &[TargetTerms],
    gradient: &[Lanes],
    first: usize,
    results: (&mut [Lanes], &mut [Lanes], &mut [Lanes]),
) {
    let (of_values, sources, of_targets) = results;
    let gradient_row = |node: usize| &gradient[node * layer.width..][..layer.width];
    for (node, (source, of_row)) in (first..).zip(sources.iter_mut().zip(of_values.chunks_exact_mut(layer.width))) {
        let row = &layer.values[node * layer.width..][..layer.width];
        let mut of_source = Lanes::default();
        of_row.fill(Lanes::default());
        for edge in layer.edges(node) {
            if let Some(ahead) = layer.columns.get(edge + EDGES_AHEAD).map(|&ahead| ahead as usize) {
                prefetch(gradient_row(ahead));
                prefetch(&targets[ahead..][..1]);
                prefetch(&of_targets[ahead..][..1]);
            }
            let other = layer.columns[edge] as usize;
            let target = targets[other];
            let kept = layer.kept(other, node);
            let score = *source + target.score;
            let share = (leaky(score) - target.highest).exp() * target.scale;
            let slope = score.map(|score| if score > 0.0 { 1.0 } else { AdditiveAttention::NEGATIVE_SLOPE });
            let of_score = share * slope * (kept * layer.dot(row, gradient_row(other)) - target.mean_gradient);
            of_source += of_score;
            of_targets[other] += of_score;
            add_scaled(of_row, share * kept, gradient_row(other));
        }
        *source = of_source;
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn through_scores(
    layer: Layer,
    of_sources: &[Lanes],
    of_targets: &[Vec<Lanes>],
    first: usize,
    of_values: &mut [Lanes],
    of_vectors: &mut [Lanes],
) {
    for (node, of_row) in (first..).zip(of_values.chunks_exact_mut(layer.width)) {
        let of_target = of_targets.iter().fold(Lanes::default(), |sum, part| sum + part[node]);
        let vectors = layer.weights.iter().zip(of_vectors.chunks_exact_mut(layer.width));
        for (of_score, (vector, of_vector)) in [of_sources[node], of_target].into_iter().zip(vectors) {
            add_scaled(of_row, of_score, vector);
            add_scaled(of_vector, of_score, &layer.values[node * layer.width..][..layer.width]);
        }
    }
}
