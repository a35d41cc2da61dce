//! HGT's attention: each target's query against its neighbours' keys, with a lane for each of eight heads.

use multiversion::multiversion;
use tch::Tensor;

use crate::cpu::lanes::{LANES, Lanes, ROWS_A_TURN, add_scaled, dot};
use crate::cpu::raw::{in_parallel, indices, lanes, lanes_mut, unwritten};
use crate::gnn::sparse::{Rows, SparseMatrix};

/// The softmax over one target's edges.
#[derive(Clone, Copy, Default)]
struct Softmax {
    highest: Lanes,
    /// One over the denominator.
    scale: Lanes,
    mean_gradient: Lanes,
}

/// A forward pass, kept for the backward one.
pub(in crate::gnn) struct DotAttention {
    /// Queries, keys and values.
    inputs: [Tensor; 3],
    softmaxes: Vec<Softmax>,
    pub output: Tensor,
}

#[derive(Clone, Copy)]
struct Layer<'a> {
    starts: &'a [u32],
    columns: &'a [u32],
    inputs: [&'a [Lanes]; 3],
    width: usize,
}

impl<'a> Layer<'a> {
    fn new(rows: &'a Rows, inputs: &'a [Tensor; 3]) -> Self {
        let width = inputs[0].size()[1] as usize / LANES;
        Self {
            starts: indices(&rows.starts),
            columns: indices(&rows.columns),
            inputs: inputs.each_ref().map(lanes),
            width,
        }
    }

    #[inline(always)]
    fn others(self, row: usize) -> impl Iterator<Item = usize> + 'a {
        self.columns[self.starts[row] as usize..self.starts[row + 1] as usize].iter().map(|&column| column as usize)
    }

    #[inline(always)]
    fn row(self, matrix: &[Lanes], row: usize) -> &[Lanes] {
        &matrix[row * self.width..][..self.width]
    }

    #[inline(always)]
    fn score(self, target: usize, source: usize) -> Lanes {
        dot(self.row(self.inputs[0], target), self.row(self.inputs[1], source))
    }

    /// An edge's share of the attention, and the gradient of its score.
    #[inline(always)]
    fn edge(self, softmax: Softmax, gradient: &[Lanes], target: usize, source: usize) -> (Lanes, Lanes) {
        let share = (self.score(target, source) - softmax.highest).exp() * softmax.scale;
        (share, share * (dot(self.row(gradient, target), self.row(self.inputs[2], source)) - softmax.mean_gradient))
    }
}

impl DotAttention {
    /// `edges` has a row for each query and a column for each key.
    pub fn forward(edges: &SparseMatrix, inputs: [Tensor; 3]) -> Self {
        let layer = Layer::new(&edges.rows, &inputs);
        let mut output = unwritten(&inputs[0].size());
        let mut softmaxes = vec![Softmax::default(); edges.rows.count() as usize];
        let turns = lanes_mut(&mut output).chunks_mut(ROWS_A_TURN * layer.width).zip(softmaxes.chunks_mut(ROWS_A_TURN));
        in_parallel(turns.enumerate(), |(turn, (output, softmaxes))| {
            attend(layer, turn * ROWS_A_TURN, softmaxes, output)
        });
        Self { inputs, softmaxes, output }
    }

    pub fn backward(mut self, edges: &SparseMatrix, gradient: &Tensor) -> [Tensor; 3] {
        let [mut of_queries, mut of_keys, mut of_values] = self.inputs.each_ref().map(|input| unwritten(&input.size()));
        let layer = Layer::new(&edges.rows, &self.inputs);
        let given = [lanes(&self.output), lanes(gradient)];
        let turn_lanes = ROWS_A_TURN * layer.width;
        let turns = lanes_mut(&mut of_queries).chunks_mut(turn_lanes).zip(self.softmaxes.chunks_mut(ROWS_A_TURN));
        in_parallel(turns.enumerate(), |(turn, (result, softmaxes))| {
            to_targets(layer, given, turn * ROWS_A_TURN, softmaxes, result)
        });
        let layer = Layer::new(&edges.transposed, &self.inputs);
        let softmaxes = &self.softmaxes;
        let turns =
            lanes_mut(&mut of_keys).chunks_mut(turn_lanes).zip(lanes_mut(&mut of_values).chunks_mut(turn_lanes));
        in_parallel(turns.enumerate(), |(turn, results)| {
            to_sources(layer, given[1], softmaxes, turn * ROWS_A_TURN, results)
        });
        [of_queries, of_keys, of_values]
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn attend(layer: Layer, first: usize, softmaxes: &mut [Softmax], output: &mut [Lanes]) {
    let mut shares = Vec::new();
    for (target, (softmax, output)) in (first..).zip(softmaxes.iter_mut().zip(output.chunks_exact_mut(layer.width))) {
        let mut highest = Lanes::all(f32::MIN);
        let mut sum = Lanes::default();
        shares.clear();
        for source in layer.others(target) {
            highest = highest.max(*shares.push_mut(layer.score(target, source)));
        }
        for share in &mut shares {
            *share = (*share - highest).exp();
            sum += *share;
        }
        (softmax.highest, softmax.scale) = (highest, sum.map(f32::recip));
        output.fill(Lanes::default());
        for (source, &share) in layer.others(target).zip(&shares) {
            add_scaled(output, share * softmax.scale, layer.row(layer.inputs[2], source));
        }
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn to_targets(layer: Layer, given: [&[Lanes]; 2], first: usize, softmaxes: &mut [Softmax], of_queries: &mut [Lanes]) {
    let [output, gradient] = given;
    for (target, (softmax, of_query)) in
        (first..).zip(softmaxes.iter_mut().zip(of_queries.chunks_exact_mut(layer.width)))
    {
        softmax.mean_gradient = dot(layer.row(output, target), layer.row(gradient, target));
        of_query.fill(Lanes::default());
        for source in layer.others(target) {
            add_scaled(of_query, layer.edge(*softmax, gradient, target, source).1, layer.row(layer.inputs[1], source));
        }
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn to_sources(
    layer: Layer,
    gradient: &[Lanes],
    softmaxes: &[Softmax],
    first: usize,
    results: (&mut [Lanes], &mut [Lanes]),
) {
    for (source, (of_key, of_value)) in
        (first..).zip(results.0.chunks_exact_mut(layer.width).zip(results.1.chunks_exact_mut(layer.width)))
    {
        of_key.fill(Lanes::default());
        of_value.fill(Lanes::default());
        for target in layer.others(source) {
            let (share, of_score) = layer.edge(softmaxes[target], gradient, target, source);
            add_scaled(of_key, of_score, layer.row(layer.inputs[0], target));
            add_scaled(of_value, share, layer.row(gradient, target));
        }
    }
}
