//! The board's graph as an adjacency matrix.

use graphmoot_core::graph::Weight;
use graphmoot_core::learn::{Change, Diff, Frame};
use leptos::prelude::*;

use super::edge_keys::on_edge_key;
use super::grid::{Cell, CellMark, Cells, Grid, GridEdits};
use super::state::{Board, Field};

fn cells_of(frame: &Frame) -> Cells {
    let size = frame.nodes.len();
    let mut rows = vec![vec![Cell::default(); size]; size];
    for edge in &frame.edges {
        let [u, v] = edge.rows;
        let value = edge.weight.unwrap_or(Weight::ONE);
        let loses_a_node = || edge.rows.iter().any(|&end| frame.nodes[end].diff == Diff::Removed);
        let cell = match edge.diff {
            Diff::Added | Diff::Changed => Cell { value, mark: Some(CellMark::Edited) },
            Diff::Removed if !loses_a_node() => Cell { value: Weight::ZERO, mark: Some(CellMark::Cleared) },
            Diff::Kept | Diff::Removed => Cell { value, mark: None },
        };
        rows[u][v] = cell;
        if !frame.kind.directed {
            rows[v][u] = cell;
        }
    }
    Cells { headings: frame.nodes.clone(), rows, is_mirrored: !frame.kind.directed }
}

pub fn matrix(board: Board) -> AnyView {
    let cells = Memo::new(move |_| cells_of(&board.frame.read()));
    let highlighted = Signal::derive(move || {
        let [u, v] = board.highlighted.get()?;
        let frame = board.frame.read();
        Some([frame.row(u)?, frame.row(v)?])
    });
    let key_of = move |row: usize| board.frame.read_untracked().nodes.get(row).map(|node| node.key);
    let pair_of = move |[row, column]: [usize; 2]| Some([key_of(row)?, key_of(column)?]);
    let on_point = Callback::new(move |cell: Option<[usize; 2]>| board.highlight(cell.and_then(pair_of)));
    let on_flip = Callback::new(move |cell| {
        let Some(pair) = pair_of(cell) else { return };
        board.select(pair);
        let has_weight = board.frame.read_untracked().weight(pair).is_some();
        if has_weight { board.ask_for(Field::Weight) } else { board.toggle_edge(pair) }
    });
    let on_delete = Callback::new(move |row| {
        if let Some(key) = key_of(row) {
            board.apply(Change::RemoveNode(key));
        }
    });
    let edits = board.is_editable.then_some(GridEdits { on_flip, on_delete });
    let grid = Grid { name: "Adjacency matrix", cells, highlighted, on_point, edits }.view();
    view! { <div on:keydown=move |event| on_edge_key(board, &event)>{grid}</div> }.into_any()
}
