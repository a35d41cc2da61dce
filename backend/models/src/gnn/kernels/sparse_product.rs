//! A sparse matrix times a dense one, with each row's sums held in registers.

use multiversion::multiversion;
use tch::Tensor;

use crate::cpu::lanes::{EDGES_AHEAD, LANES, Lanes, ROWS_A_TURN, add_scaled};
use crate::cpu::raw::{floats, in_parallel, indices, lanes, lanes_mut, prefetch, unwritten};
use crate::gnn::sparse::Rows;

/// As many sums as the registers hold.
const MAX_GROUPS: usize = 8;

#[derive(Clone, Copy)]
struct Product<'a> {
    starts: &'a [u32],
    columns: &'a [u32],
    values: &'a [f32],
    dense: &'a [Lanes],
    /// Lanes in a row.
    width: usize,
    bias: Option<&'a [Lanes]>,
    adds: bool,
}

/// `rows` × `dense` + `bias`, written into a new tensor or added to `onto`.
pub(in crate::gnn) fn sparse_product(
    rows: &Rows,
    dense: &Tensor,
    bias: Option<&Tensor>,
    onto: Option<Tensor>,
) -> Tensor {
    let adds = onto.is_some();
    let width = dense.size()[1];
    let mut result = onto.unwrap_or_else(|| unwritten(&[rows.count(), width]));
    let product = Product {
        starts: indices(&rows.starts),
        columns: indices(&rows.columns),
        values: floats(&rows.values),
        dense: lanes(dense),
        width: width as usize / LANES,
        bias: bias.map(lanes),
        adds,
    };
    let turns = lanes_mut(&mut result).chunks_mut(ROWS_A_TURN * product.width).enumerate();
    in_parallel(turns, |(turn, result)| multiply(product, turn * ROWS_A_TURN, result));
    result
}

#[multiversion(targets("x86_64+avx2"))]
fn multiply(product: Product, first_row: usize, result: &mut [Lanes]) {
    for offset in (0..product.width).step_by(MAX_GROUPS) {
        match product.width - offset {
            1 => multiply_columns::<1>(product, first_row, offset, result),
            2 => multiply_columns::<2>(product, first_row, offset, result),
            3 => multiply_columns::<3>(product, first_row, offset, result),
            4 => multiply_columns::<4>(product, first_row, offset, result),
            5 => multiply_columns::<5>(product, first_row, offset, result),
            6 => multiply_columns::<6>(product, first_row, offset, result),
            7 => multiply_columns::<7>(product, first_row, offset, result),
            _ => multiply_columns::<MAX_GROUPS>(product, first_row, offset, result),
        }
    }
}

#[inline(always)]
fn multiply_columns<const GROUPS: usize>(product: Product, first_row: usize, offset: usize, result: &mut [Lanes]) {
    let Product { starts, columns, values, dense, width, bias, adds } = product;
    let dense_row = |column: u32| &dense[column as usize * width + offset..][..GROUPS];
    for (row, result) in (first_row..).zip(result.chunks_exact_mut(width)) {
        let result = &mut result[offset..][..GROUPS];
        let mut sums = [Lanes::default(); GROUPS];
        for entry in starts[row] as usize..starts[row + 1] as usize {
            if let Some(&ahead) = columns.get(entry + EDGES_AHEAD) {
                prefetch(dense_row(ahead));
            }
            add_scaled(&mut sums, Lanes::all(values[entry]), dense_row(columns[entry]));
        }
        if let Some(bias) = bias {
            add_scaled(&mut sums, Lanes::all(1.0), &bias[offset..][..GROUPS]);
        }
        if adds {
            add_scaled(&mut sums, Lanes::all(1.0), result);
        }
        result.copy_from_slice(&sums);
    }
}
