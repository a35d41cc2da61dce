//! New tensors for the results of kernels.
//!
//! Nothing else refers to such a tensor until it is finished, so it cannot be aliased. Its memory starts unwritten,
//! which saves a pass over it, and no part of it can be read before that part has been written.

use std::mem::MaybeUninit;
use std::sync::atomic::{AtomicUsize, Ordering};

use bytemuck::Pod;
use tch::{Kind, Tensor};

use super::borrow::raw_slice;
use super::lanes::Lanes;
use super::memory::ask_for_huge_pages;
use super::threads::in_parallel;

/// A float tensor that no other tensor shares memory with. The field never leaves this file before it is written.
struct Unwritten(Tensor);

impl Unwritten {
    fn new(shape: &[i64]) -> Self {
        let mut unwritten = Self(Tensor::empty(shape, tch::kind::FLOAT_CPU));
        ask_for_huge_pages(unwritten.memory::<f32>());
        unwritten
    }

    fn memory<T: Pod>(&mut self) -> &mut [MaybeUninit<T>] {
        let memory = raw_slice::<T>(&self.0, Kind::Float) as *mut [MaybeUninit<T>];
        // SAFETY: `raw_slice` has checked the layout, and the only way to this memory is through `self`.
        unsafe { &mut *memory }
    }
}

/// A tensor that threads write in [`Chunk`]s.
pub(super) struct Output {
    tensor: Unwritten,
    written_lanes: AtomicUsize,
}

impl Output {
    pub fn new(shape: &[i64]) -> Self {
        Self { tensor: Unwritten::new(shape), written_lanes: AtomicUsize::new(0) }
    }

    /// Splits the tensor into chunks of `lanes`, all of which must then be written in full.
    pub fn chunks(&mut self, lanes: usize) -> impl Iterator<Item = Chunk<'_>> + Send {
        *self.written_lanes.get_mut() = 0;
        let total = &self.written_lanes;
        self.tensor.memory().chunks_mut(lanes).map(move |unwritten| Chunk { unwritten, written: 0, total })
    }

    /// For a second pass. Panics unless all has been written.
    pub fn written(&mut self) -> &mut [Lanes] {
        self.assert_written();
        // SAFETY: chunks do not overlap and count each lane as they write it, so every lane has been written.
        unsafe { self.tensor.memory().assume_init_mut() }
    }

    /// Panics unless all has been written.
    pub fn finish(mut self) -> Tensor {
        self.assert_written();
        self.tensor.0
    }

    fn assert_written(&mut self) {
        let lanes = self.tensor.memory::<Lanes>().len();
        assert_eq!(*self.written_lanes.get_mut(), lanes, "a kernel left part of its output unwritten");
    }
}

/// A part of an [`Output`], which is written from its start to its end.
pub(super) struct Chunk<'a> {
    unwritten: &'a mut [MaybeUninit<Lanes>],
    written: usize,
    total: &'a AtomicUsize,
}

impl<'a> Chunk<'a> {
    /// How many lanes are still to be written.
    #[inline(always)]
    pub fn remaining(&self) -> usize {
        self.unwritten.len()
    }

    /// Writes the next lanes.
    #[inline(always)]
    pub fn push(&mut self, value: Lanes) {
        self.unwritten[0].write(value);
        self.advance(1);
    }

    /// The next `count` lanes, set to zero, for a kernel to add to.
    #[inline(always)]
    pub fn next_zeroed(&mut self, count: usize) -> &'a mut [Lanes] {
        self.unwritten[..count].fill(MaybeUninit::zeroed());
        let lanes = self.advance(count);
        // SAFETY: they have just been written, and zero bits are floats.
        unsafe { lanes.assume_init_mut() }
    }

    /// All that is left, set to zero.
    #[inline(always)]
    pub fn zeroed(mut self) -> &'a mut [Lanes] {
        self.next_zeroed(self.remaining())
    }

    /// Splits off lanes that have been written.
    #[inline(always)]
    fn advance(&mut self, count: usize) -> &'a mut [MaybeUninit<Lanes>] {
        let (written, rest) = std::mem::take(&mut self.unwritten).split_at_mut(count);
        self.unwritten = rest;
        self.written += count;
        written
    }
}

impl Drop for Chunk<'_> {
    fn drop(&mut self) {
        self.total.fetch_add(self.written, Ordering::Relaxed);
    }
}

/// A matrix whose columns are worked out in parallel. A `Cell` is an array of floats, and `compute` is given a
/// column's index and returns its cell in each row.
pub(super) fn from_columns<Cell: Pod + Send>(
    row_count: usize,
    column_count: usize,
    compute: impl Fn(usize) -> Vec<Cell> + Sync,
) -> Tensor {
    let floats_per_cell = size_of::<Cell>() / size_of::<f32>();
    let mut matrix = Unwritten::new(&[row_count as i64, column_count as i64, floats_per_cell as i64]);
    let mut rows: Vec<_> = matrix.memory::<Cell>().chunks_mut(column_count).map(<[_]>::iter_mut).collect();
    let next_column = |column| (column, rows.iter_mut().filter_map(Iterator::next).collect::<Vec<_>>());
    in_parallel((0..column_count).map(next_column), |(column, slots)| {
        let cells = compute(column);
        assert_eq!(cells.len(), slots.len(), "a kernel left part of its output unwritten");
        for (slot, cell) in slots.into_iter().zip(cells) {
            slot.write(cell);
        }
    });
    matrix.0.flatten(1, 2)
}

/// libtorch's matrix product, written into huge pages.
pub(crate) fn dense_product(left: &Tensor, right: &Tensor) -> Tensor {
    let result = Unwritten::new(&[left.size()[0], right.size()[1]]);
    left.mm_out(&result.0, right)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn chunks_are_written_in_order() {
        let mut output = Output::new(&[3, 8]);
        for (index, mut chunk) in output.chunks(2).enumerate() {
            chunk.push(Lanes::all(index as f32 + 1.0));
            chunk.zeroed();
        }
        assert_eq!(Vec::<f32>::try_from(output.finish().select(1, 7)).unwrap(), [1.0, 0.0, 2.0]);
    }

    #[test]
    #[should_panic(expected = "unwritten")]
    fn writing_one_half_twice_does_not_finish_an_output() {
        let mut output = Output::new(&[2, 8]);
        for _ in 0..2 {
            output.chunks(1).next().unwrap().zeroed();
        }
        let _ = output.finish();
    }

    #[test]
    #[should_panic(expected = "unwritten")]
    fn a_column_that_is_too_short_is_refused() {
        let _ = from_columns(2, 3, |_| vec![Lanes::default()]);
    }
}
