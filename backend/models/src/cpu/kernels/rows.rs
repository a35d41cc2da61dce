//! What the kernels that work row by row have in common.

use std::ops::Range;

use tch::Tensor;

use crate::cpu::borrow;
use crate::cpu::lanes::{LANES, Lanes};
use crate::sparse::Rows;

/// How many rows a thread takes at a time.
pub(super) const ROWS_PER_CHUNK: usize = 256;
/// How many lanes a thread takes at a time, where rows do not matter.
pub(super) const LANES_PER_CHUNK: usize = 2048;
/// How many edges ahead a neighbour's row is prefetched. On a large graph most of the time goes on waiting for memory.
pub(super) const EDGES_AHEAD: usize = 8;

/// A dense matrix.
#[derive(Clone, Copy)]
pub(super) struct Matrix<'a> {
    lanes: &'a [Lanes],
    /// Lanes in a row.
    pub width: usize,
}

impl<'a> Matrix<'a> {
    /// # Safety
    /// As for [`borrow::lanes`].
    pub unsafe fn borrow(tensor: &'a Tensor) -> Self {
        let columns = tensor.size()[1] as usize;
        assert_eq!(columns % LANES, 0, "a row of {columns} floats does not fill whole lanes");
        // SAFETY: the caller's promise.
        let lanes = unsafe { borrow::lanes(tensor) };
        Self { lanes, width: columns / LANES }
    }

    #[inline(always)]
    pub fn row(self, row: usize) -> &'a [Lanes] {
        self.part_of_row(row, 0, self.width)
    }

    #[inline(always)]
    pub fn part_of_row(self, row: usize, offset: usize, length: usize) -> &'a [Lanes] {
        &self.lanes[row * self.width + offset..][..length]
    }
}

/// Where a sparse matrix has entries.
#[derive(Clone, Copy)]
pub(super) struct Pattern<'a> {
    starts: &'a [u32],
    /// Each entry's column.
    pub columns: &'a [u32],
}

impl<'a> Pattern<'a> {
    /// # Safety
    /// As for [`borrow::indices`].
    pub unsafe fn borrow(rows: &'a Rows) -> Self {
        // SAFETY: the caller's promise.
        unsafe { Self { starts: borrow::indices(&rows.starts), columns: borrow::indices(&rows.columns) } }
    }

    #[inline(always)]
    pub fn entries(self, row: usize) -> Range<usize> {
        self.starts[row] as usize..self.starts[row + 1] as usize
    }

    #[inline(always)]
    pub fn columns_of(self, row: usize) -> impl Iterator<Item = usize> + 'a {
        self.columns[self.entries(row)].iter().map(|&column| column as usize)
    }
}
