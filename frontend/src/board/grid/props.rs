//! What a page gives a grid.

use leptos::prelude::*;

use super::cells::Cells;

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
