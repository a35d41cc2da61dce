//! The grid's table, and what the pointer and the keyboard do in it.

use std::ops::Range;

use graphmoot_core::learn::FrameNode;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Element, KeyboardEvent, MouseEvent};

use super::cells::{Cells, MAX_WHOLE_SIZE, WINDOW_SIZE};
use super::elements::{MAX_ROW_LETTERS, TableContent};
use super::minimap::minimap;
use crate::board::cursor_id::new_cursor_id;
use crate::browser::render_children;

/// Cells are sized for one of these numbers of columns, so that most added nodes resize none of them.
const COLUMN_STEPS: [usize; 6] = [6, 8, 12, 16, 22, MAX_WHOLE_SIZE];
/// Leaves room for an old number beside a new one.
const MIN_HEADING_LETTERS: usize = 4;
const EDITING_KEYS: &str = ". Arrows move, Enter flips a cell, and Delete removes its row's node.";

#[derive(Clone, Copy)]
pub struct GridEdits {
    pub on_flip: Callback<[usize; 2]>,
    /// Deletes a row with its column.
    pub on_delete: Callback<usize>,
}

#[derive(Clone, Copy)]
pub struct Grid {
    pub name: &'static str,
    pub cells: Memo<Cells>,
    pub highlighted: Signal<Option<[usize; 2]>>,
    pub on_point: Callback<Option<[usize; 2]>>,
    pub edits: Option<GridEdits>,
}

/// The keyboard's cursor, and the part of the matrix that is shown.
#[derive(Clone, Copy)]
struct Viewport {
    grid: Grid,
    /// Where the cursor was last moved to. That row or column may have been removed since.
    target: RwSignal<[usize; 2]>,
    cursor: Memo<[usize; 2]>,
    origin: RwSignal<[usize; 2]>,
}

impl Viewport {
    fn new(grid: Grid) -> Self {
        let target = RwSignal::new([0, 1]);
        let cursor = Memo::new(move |_| target.get().map(|index| grid.cells.read().present_at_or_after(index)));
        Self { grid, target, cursor, origin: RwSignal::new([0, 0]) }
    }

    /// The rows and the columns that are shown.
    fn windows(self) -> [Range<usize>; 2] {
        self.origin.get().map(|origin| self.grid.cells.read().window(origin))
    }

    /// Scrolls only as far as is needed to show the cell.
    fn move_to(self, [row, column]: [usize; 2]) {
        let scrolled = |origin: usize, index: usize| origin.clamp(index.saturating_sub(WINDOW_SIZE - 1), index);
        let [top, left] = self.origin.get();
        self.target.set([row, column]);
        self.origin.set([scrolled(top, row), scrolled(left, column)]);
    }

    fn centre_on(self, cell: [usize; 2]) {
        self.target.set(cell);
        self.origin.set(cell.map(|index| index.saturating_sub(WINDOW_SIZE / 2)));
    }

    fn flip(self, cell: [usize; 2]) {
        self.move_to(cell);
        let is_present = cell.iter().all(|&index| self.grid.cells.read().is_present(index));
        if is_present && let Some(edits) = self.grid.edits {
            edits.on_flip.run(cell);
        }
    }

    fn on_key(self, event: KeyboardEvent) {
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
        self.grid.on_point.run(Some(self.cursor.get()));
    }
}

fn cell_under(event: &MouseEvent) -> Option<[usize; 2]> {
    let position = event.target()?.dyn_into::<Element>().ok()?.get_attribute("data-cell")?;
    let (row, column) = position.split_once(',')?;
    Some([row.parse().ok()?, column.parse().ok()?])
}

fn heading_letters(node: &FrameNode) -> usize {
    let letters = node.label.len().min(MAX_ROW_LETTERS);
    if node.was.is_some() { 2 * letters } else { letters }
}

impl Grid {
    pub fn view(self) -> AnyView {
        let Self { name, cells, highlighted, on_point, edits } = self;
        let viewport = Viewport::new(self);
        let cursor_id = new_cursor_id();
        let table = NodeRef::<leptos::html::Table>::new();
        let content = move || {
            let windows = viewport.windows();
            let cursor = viewport.cursor.get();
            let highlighted = highlighted.get();
            TableContent { cells: &cells.read(), highlighted, cursor, cursor_id: &cursor_id.read_value() }
                .elements(windows)
        };
        render_children(move || table.get().map(Element::from), content);

        let letters =
            Memo::new(move |_| cells.read().headings.iter().map(heading_letters).fold(MIN_HEADING_LETTERS, usize::max));
        let columns = Memo::new(move |_| {
            let [_, shown] = viewport.windows();
            COLUMN_STEPS.into_iter().find(|&columns| columns >= shown.len()).unwrap_or(WINDOW_SIZE)
        });
        let is_large = Memo::new(move |_| cells.read().headings.len() > MAX_WHOLE_SIZE);
        let windows = Signal::derive(move || viewport.windows());
        let map = move || minimap(cells, highlighted, windows, move |cell| viewport.centre_on(cell));
        let click = move |event| {
            if let Some(cell) = cell_under(&event) {
                viewport.flip(cell);
            }
        };
        let keys = if edits.is_some() { EDITING_KEYS } else { "" };
        view! {
            <div class="grid-box">
                {move || is_large.get().then(map)}
                <table
                    class="matrix live"
                    class:editable=edits.is_some()
                    node_ref=table
                    style=("--columns", move || columns.get().to_string())
                    style=("--letters", move || letters.get().to_string())
                    role="grid"
                    tabindex="0"
                    aria-label=format!("{name}{keys}")
                    aria-activedescendant=cursor_id.get_value()
                    on:click=click
                    on:mouseover=move |event| on_point.run(cell_under(&event))
                    on:mouseleave=move |_| on_point.run(None)
                    on:blur=move |_| on_point.run(None)
                    on:keydown=move |event| viewport.on_key(event)
                />
            </div>
        }
        .into_any()
    }
}
