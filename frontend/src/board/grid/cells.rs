//! What a grid shows.

use std::ops::Range;

use graphmoot_core::learn::{Diff, FrameNode};

/// Of a matrix with more rows than this, the table shows a window.
pub const MAX_WHOLE_SIZE: usize = 26;
pub const WINDOW_SIZE: usize = 12;

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Cell {
    pub value: u32,
    /// A class of `graphs.css`.
    pub class: &'static str,
}

#[derive(Clone, PartialEq)]
pub struct Cells {
    /// For rows and columns alike, and as many as the longer of the two.
    pub headings: Vec<FrameNode>,
    pub rows: Vec<Vec<Cell>>,
    /// A CSS animation restarts only under a new name, so odd and even steps use different ones.
    pub is_odd_step: bool,
}

impl Cells {
    pub(super) fn is_present(&self, index: usize) -> bool {
        self.headings.get(index).is_some_and(|node| node.diff != Diff::Removed)
    }

    /// The row at `index`, or if its node was removed the next one, or else the previous one.
    pub(super) fn present_at_or_after(&self, index: usize) -> usize {
        let index = index.min(self.headings.len().saturating_sub(1));
        self.first_present([index, index + 1, index.wrapping_sub(1)])
    }

    /// The row at `index`, or if its node was removed the previous one, or else the next one.
    pub(super) fn present_at_or_before(&self, index: usize) -> usize {
        let index = index.min(self.headings.len().saturating_sub(1));
        self.first_present([index, index.wrapping_sub(1), index + 1])
    }

    fn first_present(&self, candidates: [usize; 3]) -> usize {
        candidates.into_iter().find(|&index| self.is_present(index)).unwrap_or(0)
    }

    /// The rows or columns that the table shows when it is scrolled to `origin`.
    pub(super) fn window(&self, origin: usize) -> Range<usize> {
        let size = self.headings.len();
        if size <= MAX_WHOLE_SIZE {
            return 0..size;
        }
        let start = origin.min(size - WINDOW_SIZE);
        start..start + WINDOW_SIZE
    }
}
