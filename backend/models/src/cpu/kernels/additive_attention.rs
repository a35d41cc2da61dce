//! GAT's attention in one pass over the edges each way, with nothing stored for an edge.
//!
//! With eight heads, a lane is a head. With one, every lane holds the same score.

use multiversion::multiversion;
use tch::Tensor;

use super::rows::{EDGES_AHEAD, Matrix, Pattern, ROWS_PER_CHUNK};
use crate::cpu::borrow;
use crate::cpu::dropout::Dropout;
use crate::cpu::lanes::{LANES, Lanes, add_scaled, dot};
use crate::cpu::memory::prefetch;
use crate::cpu::output::{Chunk, Output};
use crate::cpu::threads::{in_parallel, thread_count};
use crate::sparse::Rows;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Heads {
    One,
    Eight,
}

impl Heads {
    pub fn count(self) -> i64 {
        match self {
            Self::One => 1,
            Self::Eight => LANES as i64,
        }
    }
}

/// Three vectors as long as a row.
#[derive(Clone, Copy)]
pub(crate) struct AttentionWeights<T> {
    /// Scores the node that is attended to.
    pub source: T,
    /// Scores the node that attends.
    pub target: T,
    pub bias: T,
}

impl<T> AttentionWeights<T> {
    pub fn map<'a, U>(&'a self, convert: impl Fn(&'a T) -> U) -> AttentionWeights<U> {
        AttentionWeights { source: convert(&self.source), target: convert(&self.target), bias: convert(&self.bias) }
    }
}

/// The gradients of the values, and of the two vectors that score them.
pub(crate) struct Gradients {
    pub values: Tensor,
    pub source: Tensor,
    pub target: Tensor,
}

/// What the backward pass needs to know of an edge's target.
#[derive(Clone, Copy, Default)]
struct TargetTerms {
    score: Lanes,
    /// The highest of its edges' scores.
    highest: Lanes,
    /// One over the softmax's denominator.
    scale: Lanes,
    /// The output times its gradient, which is the mean gradient of the shares.
    mean_gradient: Lanes,
}

struct Inputs {
    edges: Rows,
    values: Tensor,
    weights: AttentionWeights<Tensor>,
    heads: Heads,
    dropout: Dropout,
}

/// [`Inputs`] as slices.
#[derive(Clone, Copy)]
struct Layer<'a> {
    edges: Pattern<'a>,
    values: Matrix<'a>,
    weights: AttentionWeights<&'a [Lanes]>,
    heads: Heads,
    dropout: Dropout,
}

impl<'a> Layer<'a> {
    /// # Safety
    /// As for [`borrow::lanes`].
    unsafe fn borrow(inputs: &'a Inputs) -> Self {
        // SAFETY: the caller's promise.
        unsafe {
            Self {
                edges: Pattern::borrow(&inputs.edges),
                values: Matrix::borrow(&inputs.values),
                weights: inputs.weights.map(|weight| borrow::lanes(weight)),
                heads: inputs.heads,
                dropout: inputs.dropout,
            }
        }
    }

    #[inline(always)]
    fn dot_by_head(self, left: &[Lanes], right: &[Lanes]) -> Lanes {
        let by_lane = dot(left, right);
        if self.heads == Heads::One { by_lane.total() } else { by_lane }
    }

    #[inline(always)]
    fn dropout_factors(self, target: usize, source: usize) -> Lanes {
        let factors = self.dropout.factors((target as u64) << 32 | source as u64);
        if self.heads == Heads::One { Lanes::all(factors.0[0]) } else { factors }
    }
}

#[inline(always)]
fn leaky_relu(scores: Lanes) -> Lanes {
    scores.max(scores * Lanes::all(AdditiveAttention::NEGATIVE_SLOPE))
}

/// A forward pass, kept for the backward one.
pub(crate) struct AdditiveAttention {
    inputs: Inputs,
    source_scores: Vec<Lanes>,
    targets: Vec<TargetTerms>,
    output: Tensor,
}

impl AdditiveAttention {
    pub const NEGATIVE_SLOPE: f32 = 0.2;

    /// `edges` must be symmetric, with a loop at each node.
    pub fn forward(
        edges: Rows,
        values: Tensor,
        weights: AttentionWeights<Tensor>,
        heads: Heads,
        dropout: Dropout,
    ) -> Self {
        let node_count = edges.count() as usize;
        let mut source_scores = vec![Lanes::default(); node_count];
        let mut targets = vec![TargetTerms::default(); node_count];
        let mut output = Output::new(&values.size());
        let inputs = Inputs { edges, values, weights, heads, dropout };
        // SAFETY: only the new output is written while the slices live.
        let layer = unsafe { Layer::borrow(&inputs) };

        let chunks = source_scores.chunks_mut(ROWS_PER_CHUNK).zip(targets.chunks_mut(ROWS_PER_CHUNK));
        in_parallel(chunks.enumerate(), |(index, (sources, targets))| {
            score_nodes(layer, index * ROWS_PER_CHUNK, sources, targets);
        });
        let chunks = output.chunks(ROWS_PER_CHUNK * layer.values.width).zip(targets.chunks_mut(ROWS_PER_CHUNK));
        in_parallel(chunks.enumerate(), |(index, (output, targets))| {
            attend(layer, &source_scores, index * ROWS_PER_CHUNK, targets, output);
        });
        Self { inputs, source_scores, targets, output: output.finish() }
    }

    pub fn output(&self) -> Tensor {
        self.output.shallow_clone()
    }

    pub fn backward(self, gradient: &Tensor) -> Gradients {
        let Self { inputs, source_scores, mut targets, output } = self;
        // SAFETY: only new tensors are written while the slices live.
        let (layer, outputs, gradient) =
            unsafe { (Layer::borrow(&inputs), Matrix::borrow(&output), Matrix::borrow(gradient)) };
        in_parallel(targets.chunks_mut(ROWS_PER_CHUNK).enumerate(), |(index, targets)| {
            set_mean_gradients(layer, outputs, gradient, index * ROWS_PER_CHUNK, targets);
        });
        drop(output);

        let mut value_gradients = Output::new(&inputs.values.size());
        let score_gradients = backward_to_scores(layer, &targets, gradient, source_scores, &mut value_gradients);
        let vector_gradients = backward_to_vectors(layer, &score_gradients, value_gradients.written());
        Gradients { values: value_gradients.finish(), source: vector_gradients.get(0), target: vector_gradients.get(1) }
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn score_nodes(layer: Layer, first: usize, source_scores: &mut [Lanes], targets: &mut [TargetTerms]) {
    for (node, (source_score, target)) in (first..).zip(source_scores.iter_mut().zip(targets)) {
        let row = layer.values.row(node);
        *source_score = layer.dot_by_head(row, layer.weights.source);
        target.score = layer.dot_by_head(row, layer.weights.target);
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn attend(layer: Layer, source_scores: &[Lanes], first: usize, targets: &mut [TargetTerms], mut output: Chunk<'_>) {
    for (node, target) in (first..).zip(targets) {
        let mut highest_source = Lanes::all(f32::MIN);
        for source in layer.edges.columns_of(node) {
            highest_source = highest_source.max(source_scores[source]);
        }
        let highest = leaky_relu(highest_source + target.score);
        let mut sum = Lanes::default();
        let row = output.next_zeroed(layer.values.width);
        for edge in layer.edges.entries(node) {
            if let Some(&ahead) = layer.edges.columns.get(edge + 2 * EDGES_AHEAD) {
                prefetch(layer.values.row(ahead as usize));
                prefetch(&source_scores[ahead as usize..][..1]);
            }
            let source = layer.edges.columns[edge] as usize;
            let share = (leaky_relu(source_scores[source] + target.score) - highest).exp();
            sum += share;
            add_scaled(row, share * layer.dropout_factors(node, source), layer.values.row(source));
        }
        let scale = sum.map(f32::recip);
        for (value, &bias) in row.iter_mut().zip(layer.weights.bias) {
            *value = *value * scale + bias;
        }
        target.highest = highest;
        target.scale = scale;
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn set_mean_gradients(layer: Layer, output: Matrix, gradient: Matrix, first: usize, targets: &mut [TargetTerms]) {
    for (node, target) in (first..).zip(targets) {
        let gradient = gradient.row(node);
        target.mean_gradient =
            layer.dot_by_head(output.row(node), gradient) - layer.dot_by_head(layer.weights.bias, gradient);
    }
}

/// The gradients of each node's two scores.
struct ScoreGradients {
    sources: Vec<Lanes>,
    /// A node's gradient is its sum over the parts.
    targets_by_part: Vec<Vec<Lanes>>,
}

/// Writes the gradient that reaches the values as messages, and returns the gradients of the scores.
fn backward_to_scores(
    layer: Layer,
    targets: &[TargetTerms],
    gradient: Matrix,
    source_scores: Vec<Lanes>,
    value_gradients: &mut Output,
) -> ScoreGradients {
    // Each part adds to target sums of its own, and the parts are fixed, so a run repeats exactly.
    let node_count = targets.len();
    let part_rows = node_count.div_ceil(thread_count()).max(ROWS_PER_CHUNK);
    let mut targets_by_part = vec![vec![Lanes::default(); node_count]; node_count.div_ceil(part_rows)];
    let mut sources = source_scores;
    let parts = value_gradients.chunks(part_rows * layer.values.width).zip(sources.chunks_mut(part_rows));
    in_parallel(
        parts.zip(&mut targets_by_part).enumerate(),
        |(part, ((value_gradients, sources), target_gradients))| {
            backward_along_edges(
                layer,
                targets,
                gradient,
                part * part_rows,
                value_gradients,
                sources,
                target_gradients,
            );
        },
    );
    ScoreGradients { sources, targets_by_part }
}

/// From each source along its edges. Each of `sources` comes as a score, and is replaced by its gradient.
#[multiversion(targets("x86_64+avx2"))]
fn backward_along_edges(
    layer: Layer,
    targets: &[TargetTerms],
    gradient: Matrix,
    first: usize,
    mut value_gradients: Chunk<'_>,
    sources: &mut [Lanes],
    target_gradients: &mut [Lanes],
) {
    for (node, source) in (first..).zip(sources) {
        let row = layer.values.row(node);
        let row_gradient = value_gradients.next_zeroed(layer.values.width);
        let mut source_gradient = Lanes::default();
        for edge in layer.edges.entries(node) {
            if let Some(&ahead) = layer.edges.columns.get(edge + EDGES_AHEAD) {
                prefetch(gradient.row(ahead as usize));
                prefetch(&targets[ahead as usize..][..1]);
                prefetch(&target_gradients[ahead as usize..][..1]);
            }
            let neighbour = layer.edges.columns[edge] as usize;
            let target = targets[neighbour];
            let kept = layer.dropout_factors(neighbour, node);
            let score = *source + target.score;
            let share = (leaky_relu(score) - target.highest).exp() * target.scale;
            let slope = score.map(|score| if score > 0.0 { 1.0 } else { AdditiveAttention::NEGATIVE_SLOPE });
            let share_gradient = kept * layer.dot_by_head(row, gradient.row(neighbour));
            let score_gradient = share * slope * (share_gradient - target.mean_gradient);
            source_gradient += score_gradient;
            target_gradients[neighbour] += score_gradient;
            add_scaled(row_gradient, share * kept, gradient.row(neighbour));
        }
        *source = source_gradient;
    }
}

/// Adds the gradient that reaches the values through their scores. Returns a row with the source vector's gradient, and
/// one with the target vector's.
fn backward_to_vectors(layer: Layer, scores: &ScoreGradients, value_gradients: &mut [Lanes]) -> Tensor {
    let width = layer.values.width;
    let chunk_count = scores.sources.len().div_ceil(ROWS_PER_CHUNK);
    let mut by_chunk = Output::new(&[chunk_count as i64, 2, (width * LANES) as i64]);
    let chunks = value_gradients.chunks_mut(ROWS_PER_CHUNK * width).zip(by_chunk.chunks(2 * width));
    in_parallel(chunks.enumerate(), |(index, (value_gradients, vector_gradients))| {
        backward_through_scores(layer, scores, index * ROWS_PER_CHUNK, value_gradients, vector_gradients);
    });
    by_chunk.finish().sum_dim_intlist(0, false, None)
}

#[multiversion(targets("x86_64+avx2"))]
fn backward_through_scores(
    layer: Layer,
    scores: &ScoreGradients,
    first: usize,
    value_gradients: &mut [Lanes],
    mut vector_gradients: Chunk<'_>,
) {
    let source_vector_gradient = vector_gradients.next_zeroed(layer.values.width);
    let target_vector_gradient = vector_gradients.next_zeroed(layer.values.width);
    for (node, row_gradient) in (first..).zip(value_gradients.chunks_exact_mut(layer.values.width)) {
        let source_gradient = scores.sources[node];
        let mut target_gradient = Lanes::default();
        for part in &scores.targets_by_part {
            target_gradient += part[node];
        }
        add_scaled(row_gradient, source_gradient, layer.weights.source);
        add_scaled(row_gradient, target_gradient, layer.weights.target);
        add_scaled(source_vector_gradient, source_gradient, layer.values.row(node));
        add_scaled(target_vector_gradient, target_gradient, layer.values.row(node));
    }
}
