//! HGT's attention: each target's query against its neighbours' keys, with a lane for each of eight heads.

use multiversion::multiversion;
use tch::Tensor;

use super::rows::{Matrix, Pattern, ROWS_PER_CHUNK};
use crate::cpu::lanes::{Lanes, add_scaled, dot};
use crate::cpu::output::{Chunk, Output};
use crate::cpu::threads::in_parallel;
use crate::sparse::SparseMatrix;

/// The softmax over one target's edges.
#[derive(Clone, Copy, Default)]
struct Softmax {
    highest: Lanes,
    /// One over the denominator.
    scale: Lanes,
    /// The output times its gradient, which is the mean gradient of the shares. The backward pass sets it.
    mean_gradient: Lanes,
}

/// A forward pass, kept for the backward one.
pub(crate) struct DotAttention {
    edges: SparseMatrix,
    /// Queries, keys and values.
    inputs: [Tensor; 3],
    softmaxes: Vec<Softmax>,
    output: Tensor,
}

#[derive(Clone, Copy)]
struct Layer<'a> {
    sources_by_target: Pattern<'a>,
    targets_by_source: Pattern<'a>,
    queries: Matrix<'a>,
    keys: Matrix<'a>,
    values: Matrix<'a>,
}

impl<'a> Layer<'a> {
    /// # Safety
    /// As for [`Matrix::borrow`].
    unsafe fn borrow(edges: &'a SparseMatrix, [queries, keys, values]: &'a [Tensor; 3]) -> Self {
        // SAFETY: the caller's promise.
        unsafe {
            Self {
                sources_by_target: Pattern::borrow(&edges.rows),
                targets_by_source: Pattern::borrow(&edges.transposed),
                queries: Matrix::borrow(queries),
                keys: Matrix::borrow(keys),
                values: Matrix::borrow(values),
            }
        }
    }

    #[inline(always)]
    fn width(self) -> usize {
        self.queries.width
    }

    #[inline(always)]
    fn score(self, target: usize, source: usize) -> Lanes {
        dot(self.queries.row(target), self.keys.row(source))
    }

    /// An edge's share of the attention, and the gradient of its score.
    #[inline(always)]
    fn edge(self, softmax: Softmax, gradient: Matrix, target: usize, source: usize) -> (Lanes, Lanes) {
        let share = (self.score(target, source) - softmax.highest).exp() * softmax.scale;
        let share_gradient = dot(gradient.row(target), self.values.row(source));
        (share, share * (share_gradient - softmax.mean_gradient))
    }
}

impl DotAttention {
    /// `inputs` are the queries, keys and values. `edges` has a row for each query and a column for each key.
    pub fn forward(edges: SparseMatrix, inputs: [Tensor; 3]) -> Self {
        let mut output = Output::new(&inputs[0].size());
        let mut softmaxes = vec![Softmax::default(); edges.rows.count() as usize];
        // SAFETY: only the new output is written while the slices live.
        let layer = unsafe { Layer::borrow(&edges, &inputs) };
        let chunks = output.chunks(ROWS_PER_CHUNK * layer.width()).zip(softmaxes.chunks_mut(ROWS_PER_CHUNK));
        in_parallel(chunks.enumerate(), |(index, (output, softmaxes))| {
            attend(layer, index * ROWS_PER_CHUNK, softmaxes, output);
        });
        Self { edges, inputs, softmaxes, output: output.finish() }
    }

    pub fn output(&self) -> Tensor {
        self.output.shallow_clone()
    }

    /// The gradients of the queries, keys and values.
    pub fn backward(mut self, gradient: &Tensor) -> [Tensor; 3] {
        let mut results = self.inputs.each_ref().map(|input| Output::new(&input.size()));
        let [query_gradients, key_gradients, value_gradients] = &mut results;
        // SAFETY: only the new results are written while the slices live.
        let (layer, output, gradient) = unsafe {
            (Layer::borrow(&self.edges, &self.inputs), Matrix::borrow(&self.output), Matrix::borrow(gradient))
        };
        let chunk_lanes = ROWS_PER_CHUNK * layer.width();

        let chunks = query_gradients.chunks(chunk_lanes).zip(self.softmaxes.chunks_mut(ROWS_PER_CHUNK));
        in_parallel(chunks.enumerate(), |(index, (query_gradients, softmaxes))| {
            backward_to_targets(layer, output, gradient, index * ROWS_PER_CHUNK, softmaxes, query_gradients);
        });

        let softmaxes = &self.softmaxes;
        let chunks = key_gradients.chunks(chunk_lanes).zip(value_gradients.chunks(chunk_lanes));
        in_parallel(chunks.enumerate(), |(index, (key_gradients, value_gradients))| {
            backward_to_sources(layer, gradient, softmaxes, index * ROWS_PER_CHUNK, key_gradients, value_gradients);
        });
        results.map(Output::finish)
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn attend(layer: Layer, first: usize, softmaxes: &mut [Softmax], mut output: Chunk<'_>) {
    let mut shares = Vec::new();
    for (target, softmax) in (first..).zip(softmaxes) {
        shares.clear();
        softmax.highest = Lanes::all(f32::MIN);
        for source in layer.sources_by_target.columns_of(target) {
            let score = layer.score(target, source);
            softmax.highest = softmax.highest.max(score);
            shares.push(score);
        }
        let mut sum = Lanes::default();
        for share in &mut shares {
            *share = (*share - softmax.highest).exp();
            sum += *share;
        }
        softmax.scale = sum.map(f32::recip);
        let row = output.next_zeroed(layer.width());
        for (source, &share) in layer.sources_by_target.columns_of(target).zip(&shares) {
            add_scaled(row, share * softmax.scale, layer.values.row(source));
        }
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn backward_to_targets(
    layer: Layer,
    output: Matrix,
    gradient: Matrix,
    first: usize,
    softmaxes: &mut [Softmax],
    mut query_gradients: Chunk<'_>,
) {
    for (target, softmax) in (first..).zip(softmaxes) {
        softmax.mean_gradient = dot(output.row(target), gradient.row(target));
        let query_gradient = query_gradients.next_zeroed(layer.width());
        for source in layer.sources_by_target.columns_of(target) {
            let (_, score_gradient) = layer.edge(*softmax, gradient, target, source);
            add_scaled(query_gradient, score_gradient, layer.keys.row(source));
        }
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn backward_to_sources(
    layer: Layer,
    gradient: Matrix,
    softmaxes: &[Softmax],
    first: usize,
    mut key_gradients: Chunk<'_>,
    mut value_gradients: Chunk<'_>,
) {
    let row_count = key_gradients.remaining() / layer.width();
    for source in first..first + row_count {
        let key_gradient = key_gradients.next_zeroed(layer.width());
        let value_gradient = value_gradients.next_zeroed(layer.width());
        for target in layer.targets_by_source.columns_of(source) {
            let (share, score_gradient) = layer.edge(softmaxes[target], gradient, target, source);
            add_scaled(key_gradient, score_gradient, layer.queries.row(target));
            add_scaled(value_gradient, share, gradient.row(target));
        }
    }
}
