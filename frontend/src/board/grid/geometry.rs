//! Where a grid's headings and cells lie on its square canvas, in the canvas's pixels.

use std::ops::Range;

use graphmoot_core::learn::FrameNode;

use super::cells::{Cells, MAX_WHOLE_SIZE};
use crate::browser::is_presenting;

/// There is room for one of these numbers of columns, so that most added nodes move no cell.
const COLUMN_STEPS: [usize; 8] = [6, 8, 10, 12, 15, 18, 22, MAX_WHOLE_SIZE];
/// The width of a letter of the monospaced font, as a share of its size.
pub const LETTER_WIDTH: f64 = 0.61;
pub const MAX_HEADING_LETTERS: usize = 9;
/// Longer column headings run upwards.
const MAX_LEVEL_LETTERS: usize = 3;
/// Leaves room for an old number beside a new one.
const MIN_HEADING_LETTERS: usize = 4;
/// In CSS pixels.
const FONT_SIZES: [f64; 2] = [9.0, 22.0];

pub fn columns_with_room(shown: usize) -> usize {
    COLUMN_STEPS.into_iter().find(|&columns| columns >= shown).unwrap_or(MAX_WHOLE_SIZE)
}

/// All that stays the same for as long as cells keep their size.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Metrics {
    pub side: f64,
    /// How many of the canvas's pixels one CSS pixel covers.
    pub pixel_ratio: f64,
    pub font_size: f64,
    pub cell: f64,
    /// The first cell's top left corner.
    pub corner: [f64; 2],
    pub has_upright_headings: bool,
}

impl Metrics {
    pub fn new(headings: &[FrameNode], shown: usize, side: f64, pixel_ratio: f64) -> Self {
        let letters_of = |node: &FrameNode| node.label.chars().count().min(MAX_HEADING_LETTERS);
        let longest = headings.iter().map(letters_of).max().unwrap_or(0);
        let has_upright_headings = longest > MAX_LEVEL_LETTERS;
        let letters = if has_upright_headings { longest } else { (2 * longest).max(MIN_HEADING_LETTERS) };
        let columns = columns_with_room(shown) as f64;
        let [least, most] = FONT_SIZES.map(|size| size * pixel_ratio);
        let share_of_cell = if is_presenting() { 0.68 } else { 0.52 };
        let font_size = (side / (columns + 1.0 + letters as f64 / 3.0) * share_of_cell).clamp(least, most).round();
        let left = ((letters as f64 * LETTER_WIDTH + 0.6) * font_size).ceil();
        let top = if has_upright_headings { left } else { (2.3 * font_size).ceil() };
        let cell = ((side - left - 2.0 * pixel_ratio) / columns).floor().max(1.0);
        Self { side, pixel_ratio, font_size, cell, corner: [left, top], has_upright_headings }
    }

    pub fn line_width(&self) -> f64 {
        self.pixel_ratio.floor().max(1.0)
    }
}

/// A row or a column that is shown.
#[derive(Clone, Copy, PartialEq)]
pub struct Track {
    pub index: usize,
    pub start: f64,
    pub size: f64,
}

#[derive(Clone, Default, PartialEq)]
pub struct Geometry {
    pub metrics: Metrics,
    pub rows: Vec<Track>,
    pub columns: Vec<Track>,
}

impl Geometry {
    /// A removed node's row and column have closed up by the share `closed`, from 0 to 1.
    pub fn new(cells: &Cells, [rows, columns]: [Range<usize>; 2], metrics: Metrics, closed: f64) -> Self {
        let tracks = |indices: Range<usize>, mut start: f64| {
            let mut tracks = Vec::new();
            for index in indices {
                let size = if cells.is_present(index) { metrics.cell } else { (metrics.cell * (1.0 - closed)).round() };
                if size > 0.0 {
                    tracks.push(Track { index, start, size });
                }
                start += size;
            }
            tracks
        };
        let [left, top] = metrics.corner;
        Self { metrics, rows: tracks(rows, top), columns: tracks(columns, left) }
    }

    pub fn cell_at(&self, [x, y]: [f64; 2]) -> Option<[usize; 2]> {
        let index_at = |tracks: &[Track], offset: f64| {
            tracks
                .iter()
                .find(|track| (track.start..track.start + track.size).contains(&offset))
                .map(|track| track.index)
        };
        Some([index_at(&self.rows, y)?, index_at(&self.columns, x)?])
    }

    /// Whether every row and column of `earlier` still lies where it did.
    pub fn extends(&self, earlier: &Self) -> bool {
        let extends = |tracks: &[Track], earlier: &[Track]| {
            tracks.len() >= earlier.len() && tracks.iter().zip(earlier).all(|(track, old)| track.size == old.size)
        };
        self.metrics == earlier.metrics
            && extends(&self.rows, &earlier.rows)
            && extends(&self.columns, &earlier.columns)
    }
}
