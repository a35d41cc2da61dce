//! What a grid shows.

use std::ops::Range;

use graphmoot_core::graph::Weight;
use graphmoot_core::learn::{Diff, FrameNode};

/// Of a matrix with more rows than this, the grid shows a window.
pub const MAX_WHOLE_SIZE: usize = 26;
/// The same for a matrix that has values of more than two characters.
const MAX_WHOLE_SIZE_OF_LONG_VALUES: usize = 16;
pub const WINDOW_SIZE: usize = 12;

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Cell {
    pub value: Weight,
    pub mark: Option<CellMark>,
}

#[derive(Clone, Copy, PartialEq, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum CellMark {
    /// The step gave it an edge, or another weight.
    Edited,
    /// The step took its edge away.
    Cleared,
    Wrong,
}

#[derive(Clone, PartialEq)]
pub struct Cells {
    /// For rows and columns alike, and as many as the longer of the two.
    pub headings: Vec<FrameNode>,
    pub rows: Vec<Vec<Cell>>,
    /// Whether a highlighted cell's mirror image is highlighted too, as it is for an undirected edge.
    pub is_mirrored: bool,
}

impl Cells {
    /// A learner's matrix may have short rows.
    pub(super) fn get(&self, [row, column]: [usize; 2]) -> Option<Cell> {
        self.rows.get(row)?.get(column).copied()
    }

    pub(super) fn is_highlighted(&self, [row, column]: [usize; 2], highlighted: Option<[usize; 2]>) -> bool {
        highlighted.is_some_and(|[u, v]| (u == row && v == column) || (self.is_mirrored && u == column && v == row))
    }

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

    pub(super) fn is_shown_whole(&self) -> bool {
        let is_short = |cell: &Cell| cell.value.to_whole().is_some_and(|whole| (-9..=99).contains(&whole));
        let size = self.headings.len();
        size <= MAX_WHOLE_SIZE_OF_LONG_VALUES || (size <= MAX_WHOLE_SIZE && self.rows.iter().flatten().all(is_short))
    }

    /// The rows and the columns that are shown when the grid is scrolled to `origin`.
    pub(super) fn windows(&self, origin: [usize; 2]) -> [Range<usize>; 2] {
        let size = self.headings.len();
        let shown = if self.is_shown_whole() { size } else { WINDOW_SIZE };
        origin.map(|first| first.min(size - shown)).map(|first| first..first + shown)
    }
}
