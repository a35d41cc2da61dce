//! Which part of a grid is shown, and what the keyboard does in it.

use std::ops::Range;

use leptos::prelude::*;
use web_sys::KeyboardEvent;

use super::cells::WINDOW_SIZE;
use super::props::Grid;

/// The keyboard's cursor, and the part of the matrix that is shown.
#[derive(Clone, Copy)]
pub struct Viewport {
    pub grid: Grid,
    /// Where the cursor was last moved to. That row or column may have been removed since.
    target: RwSignal<[usize; 2]>,
    pub cursor: Memo<[usize; 2]>,
    pub shows_cursor: RwSignal<bool>,
    origin: RwSignal<[usize; 2]>,
    /// The rows and the columns that are shown.
    pub windows: Memo<[Range<usize>; 2]>,
}

impl Viewport {
    pub fn new(grid: Grid) -> Self {
        let target = RwSignal::new([0, 1]);
        let cursor = Memo::new(move |_| target.get().map(|index| grid.cells.read().present_at_or_after(index)));
        let origin = RwSignal::new([0, 0]);
        let windows = Memo::new(move |_| grid.cells.read().windows(origin.get()));
        Self { grid, target, cursor, shows_cursor: RwSignal::new(false), origin, windows }
    }

    /// Scrolls only as far as is needed to show the cell.
    fn move_to(self, [row, column]: [usize; 2]) {
        let scrolled = |origin: usize, index: usize| origin.clamp(index.saturating_sub(WINDOW_SIZE - 1), index);
        let [top, left] = self.origin.get();
        self.target.set([row, column]);
        self.origin.set([scrolled(top, row), scrolled(left, column)]);
    }

    pub fn centre_on(self, cell: [usize; 2]) {
        self.target.set(cell);
        self.origin.set(cell.map(|index| index.saturating_sub(WINDOW_SIZE / 2)));
    }

    pub fn flip(self, cell: [usize; 2]) {
        self.move_to(cell);
        let is_present = cell.iter().all(|&index| self.grid.cells.read().is_present(index));
        if is_present && let Some(edits) = self.grid.edits {
            edits.on_flip.run(cell);
        }
    }

    pub fn on_key(self, event: KeyboardEvent) {
        let cells = self.grid.cells;
        let [row, column] = self.cursor.get();
        let previous = |index: usize| cells.read().present_at_or_before(index.saturating_sub(1));
        let next = |index: usize| cells.read().present_at_or_after(index + 1);
        match (event.key().as_str(), self.grid.edits) {
            ("ArrowUp", _) => self.move_to([previous(row), column]),
            ("ArrowDown", _) => self.move_to([next(row), column]),
            ("ArrowLeft", _) => self.move_to([row, previous(column)]),
            ("ArrowRight", _) => self.move_to([row, next(column)]),
            ("Home", _) => self.move_to([row, cells.read().present_at_or_after(0)]),
            ("End", _) => self.move_to([row, cells.read().present_at_or_before(usize::MAX)]),
            ("Enter" | " ", Some(_)) => self.flip([row, column]),
            ("Delete" | "Backspace", Some(edits)) => edits.on_delete.run(row),
            _ => return,
        }
        event.prevent_default();
        self.shows_cursor.set(true);
        self.grid.on_point.run(Some(self.cursor.get()));
    }
}
