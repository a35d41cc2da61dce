//! A sparse matrix times a dense one, with each row's sums held in registers.

use multiversion::multiversion;
use tch::Tensor;

use super::rows::{EDGES_AHEAD, Matrix, Pattern, ROWS_PER_CHUNK};
use crate::cpu::borrow;
use crate::cpu::lanes::{Lanes, add_scaled};
use crate::cpu::memory::prefetch;
use crate::cpu::output::Output;
use crate::cpu::threads::in_parallel;
use crate::sparse::Rows;

/// As many sums as the registers hold.
const MAX_REGISTERS: usize = 8;

#[derive(Clone, Copy)]
struct Product<'a> {
    pattern: Pattern<'a>,
    values: &'a [f32],
    dense: Matrix<'a>,
    bias: Option<&'a [Lanes]>,
    adds_to_result: bool,
}

/// `rows` × `dense` + `bias`, written into a new tensor or added in place to `onto`.
/// Panics if `onto` shares memory with another argument.
pub(crate) fn sparse_product(rows: &Rows, dense: &Tensor, bias: Option<&Tensor>, onto: Option<Tensor>) -> Tensor {
    // SAFETY: while the slices live, only a new output is written, or `onto` once it is known to lie apart from them.
    let product = unsafe {
        Product {
            pattern: Pattern::borrow(rows),
            values: borrow::floats(&rows.values),
            dense: Matrix::borrow(dense),
            bias: bias.map(|bias| borrow::lanes(bias)),
            adds_to_result: onto.is_some(),
        }
    };
    let chunk_lanes = ROWS_PER_CHUNK * product.dense.width;
    let Some(mut onto) = onto else {
        let mut output = Output::new(&[rows.count(), dense.size()[1]]);
        let chunks = output.chunks(chunk_lanes).enumerate();
        in_parallel(chunks, |(index, chunk)| multiply(product, index * ROWS_PER_CHUNK, chunk.zeroed()));
        return output.finish();
    };
    let mut inputs = vec![&rows.starts, &rows.columns, &rows.values, dense];
    inputs.extend(bias);
    // SAFETY: `inputs` are all the other tensors in use.
    let result = unsafe { borrow::lanes_mut(&mut onto, &inputs) };
    let chunks = result.chunks_mut(chunk_lanes).enumerate();
    in_parallel(chunks, |(index, chunk)| multiply(product, index * ROWS_PER_CHUNK, chunk));
    onto
}

#[multiversion(targets("x86_64+avx2"))]
fn multiply(product: Product, first_row: usize, result: &mut [Lanes]) {
    let width = product.dense.width;
    for offset in (0..width).step_by(MAX_REGISTERS) {
        match width - offset {
            1 => multiply_columns::<1>(product, first_row, offset, result),
            2 => multiply_columns::<2>(product, first_row, offset, result),
            3 => multiply_columns::<3>(product, first_row, offset, result),
            4 => multiply_columns::<4>(product, first_row, offset, result),
            5 => multiply_columns::<5>(product, first_row, offset, result),
            6 => multiply_columns::<6>(product, first_row, offset, result),
            7 => multiply_columns::<7>(product, first_row, offset, result),
            _ => multiply_columns::<MAX_REGISTERS>(product, first_row, offset, result),
        }
    }
}

/// Works out `REGISTERS` lanes of each row, from `offset` on.
#[inline(always)]
fn multiply_columns<const REGISTERS: usize>(product: Product, first_row: usize, offset: usize, result: &mut [Lanes]) {
    let Product { pattern, values, dense, bias, adds_to_result } = product;
    let dense_row = |column: u32| dense.part_of_row(column as usize, offset, REGISTERS);
    for (row, result) in (first_row..).zip(result.chunks_exact_mut(dense.width)) {
        let result = &mut result[offset..][..REGISTERS];
        let mut sums = [Lanes::default(); REGISTERS];
        for entry in pattern.entries(row) {
            if let Some(&ahead) = pattern.columns.get(entry + EDGES_AHEAD) {
                prefetch(dense_row(ahead));
            }
            add_scaled(&mut sums, Lanes::all(values[entry]), dense_row(pattern.columns[entry]));
        }
        if let Some(bias) = bias {
            add_scaled(&mut sums, Lanes::all(1.0), &bias[offset..][..REGISTERS]);
        }
        if adds_to_result {
            add_scaled(&mut sums, Lanes::all(1.0), result);
        }
        result.copy_from_slice(&sums);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sparse::SparseMatrix;

    #[test]
    #[should_panic(expected = "shares memory")]
    fn a_product_is_not_added_onto_a_view_of_its_own_input() {
        let matrix = SparseMatrix::new([2, 2], [(0, 1, 1.0)].into_iter(), tch::Device::Cpu);
        let memory = Tensor::ones([3, 8], tch::kind::FLOAT_CPU);
        let _ = sparse_product(&matrix.rows, &memory.narrow(0, 0, 2), None, Some(memory.narrow(0, 1, 2)));
    }
}
