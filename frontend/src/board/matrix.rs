//! The board's graph as an adjacency matrix.

use graphmoot_core::learn::{Change, Diff, Frame};
use leptos::prelude::*;

use super::grid::{Cell, Cells, Grid, GridEdits};
use super::state::Board;

fn rows_of(frame: &Frame) -> Vec<Vec<Cell>> {
    let size = frame.nodes.len();
    let mut rows = vec![vec![Cell::default(); size]; size];
    for edge in &frame.edges {
        let [u, v] = edge.rows;
        let loses_a_node = edge.rows.iter().any(|&end| frame.nodes[end].diff == Diff::Removed);
        let cell = match edge.diff {
            Diff::Added | Diff::Changed => Cell { value: 1, class: "edited" },
            Diff::Removed if !loses_a_node => Cell { value: 0, class: "cleared" },
            Diff::Kept | Diff::Removed => Cell { value: 1, class: "" },
        };
        rows[u][v] = cell;
        rows[v][u] = cell;
    }
    rows
}

pub fn matrix(board: Board) -> AnyView {
    let cells = Memo::new(move |_| {
        let frame = board.frame.read();
        let is_odd_step = board.scene.read().step % 2 == 1;
        Cells { headings: frame.nodes.clone(), rows: rows_of(&frame), is_odd_step }
    });
    let highlighted = Signal::derive(move || {
        let [u, v] = board.highlighted.get()?;
        let frame = board.frame.read();
        Some([frame.row(u)?, frame.row(v)?])
    });
    let key_of = move |row: usize| board.frame.read_untracked().nodes.get(row).map(|node| node.key);
    let pair_of = move |[row, column]: [usize; 2]| Some([key_of(row)?, key_of(column)?]);
    let on_point = Callback::new(move |cell: Option<[usize; 2]>| board.highlight(cell.and_then(pair_of)));
    let on_flip = Callback::new(move |cell| {
        if let Some(pair) = pair_of(cell) {
            board.toggle_edge(pair);
        }
    });
    let on_delete = Callback::new(move |row| {
        if let Some(key) = key_of(row) {
            board.apply(Change::RemoveNode(key));
        }
    });
    let edits = board.is_editable.then_some(GridEdits { on_flip, on_delete });
    Grid { name: "Adjacency matrix", cells, highlighted, on_point, edits }.view()
}
